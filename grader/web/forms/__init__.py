"""Converts between the values of forms and the text of an answer file."""
