"""Parses tables: text in any common layout, and YAML lists of rows."""
