"""The .mat format: its bytes, MATLAB's values, and saved models."""
