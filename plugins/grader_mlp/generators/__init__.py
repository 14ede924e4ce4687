"""Generators of a problem for each student."""
