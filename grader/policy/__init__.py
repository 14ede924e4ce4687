"""The course's rules as pure functions, without I/O, clock or text. Every interface maps their results."""
