"""Renders results, questions and blocks in each output format. Renderers apply no policy."""
