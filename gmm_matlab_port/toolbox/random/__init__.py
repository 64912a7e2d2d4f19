"""MATLAB's random stream, and the functions that draw from it."""
