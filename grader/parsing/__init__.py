"""Parsers for typed text: YAML with local error recovery, tables, numbers and times."""
