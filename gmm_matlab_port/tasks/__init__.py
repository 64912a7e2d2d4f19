"""What people do with a mixture. Each task takes and returns a `gmdistribution`."""
