"""A script beside its translation."""
