"""Identifies the user who sent a request."""
