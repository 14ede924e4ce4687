"""The problems and their mathematics. They return data, not text."""
