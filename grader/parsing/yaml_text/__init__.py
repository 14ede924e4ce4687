"""Parses YAML as people type it into nodes, and writes it."""
