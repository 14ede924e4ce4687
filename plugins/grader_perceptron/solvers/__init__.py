"""The problems and their mathematics. Solvers return data, which `messages` words."""
