"""What `isanomaly` is built from: normal rows, and their thresholds."""
