"""What `grader bundle` writes: everything that a platform needs to run the grader."""
