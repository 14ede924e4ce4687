"""The kinds, with the shapes of their problems and answers."""
