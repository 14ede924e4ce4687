"""Gradescope: the metadata of a submission, its grading, and `results.json`."""
