"""The problems, and exact checks of formulas, hidden units and recipes."""
