"""`validate`, its measures and its report."""
