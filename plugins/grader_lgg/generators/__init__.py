"""A different problem for each student."""
