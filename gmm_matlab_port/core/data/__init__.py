"""Rows wherever they are kept, what their columns hold, and the sums of a sweep."""
