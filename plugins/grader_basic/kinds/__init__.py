"""The kinds, and the shapes of their problems and answers."""
