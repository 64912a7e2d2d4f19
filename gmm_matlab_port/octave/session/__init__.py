"""Octave as a process, and the bridge that carries calls in both directions."""
