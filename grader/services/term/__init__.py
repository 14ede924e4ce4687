"""The totals of a term, for `grader term` and for the console."""
