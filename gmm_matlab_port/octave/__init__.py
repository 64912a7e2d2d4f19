"""The bridge to Octave, and the comparison of the two languages."""
