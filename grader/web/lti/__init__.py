"""LTI 1.3: a second way to authenticate, and one more destination of scores."""
