"""Reads Moodle's download, and what its grading worksheet says about each submission."""
