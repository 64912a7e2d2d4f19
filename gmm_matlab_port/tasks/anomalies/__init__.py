"""What `isanomaly` is built from: normal rows, their thresholds, and far groups."""
