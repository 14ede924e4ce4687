"""Generators of problem variants."""
