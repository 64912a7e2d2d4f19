"""The search for the best fit: starts, moves, screening and the choice among candidates."""
