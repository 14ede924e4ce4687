"""The pages of `grader serve`: a form for every shape, for practice or for real submissions."""
