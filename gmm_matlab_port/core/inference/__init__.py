"""What a given mixture says: densities, posteriors, conditionals and clusters."""
