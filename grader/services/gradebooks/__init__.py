"""Writes final grades into a gradebook that an LMS exported, in the form that it imports."""
