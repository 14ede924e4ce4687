"""Grades a whole class from downloads into a results directory, and exports that to gradebooks."""
