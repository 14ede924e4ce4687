"""Generators of a different problem for each student."""
