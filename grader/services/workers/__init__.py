"""Runs plugins in other processes, so that a hang or a crash costs a single answer."""
