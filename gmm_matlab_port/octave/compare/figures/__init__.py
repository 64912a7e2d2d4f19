"""Figures by their data: what Octave is told to plot, and what Matplotlib holds."""
