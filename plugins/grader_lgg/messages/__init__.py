"""The text of questions, findings and worked solutions. A hint never contains a part of the solution."""
