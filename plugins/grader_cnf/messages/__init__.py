"""The text of questions, findings and worked solutions."""
