"""All that parses an answer or calls a plugin. It runs in workers, and returns what a student may see."""
