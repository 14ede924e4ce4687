"""What the grader says to people: translatable sentences, findings and content blocks."""
