"""Generators that complete the `given` of a sheet for each student."""
