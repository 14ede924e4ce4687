"""Parses answer files, grades each answer, and reduces results to what a student may see."""
