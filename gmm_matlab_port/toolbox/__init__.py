"""MATLAB's functions, with its names, shapes, defaults and 1-based labels."""
