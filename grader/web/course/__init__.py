"""A served course: its students, its sheets, their current results, and what staff may do with them."""
