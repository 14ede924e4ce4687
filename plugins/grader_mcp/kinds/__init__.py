"""One module for each kind of exercise, and the notations and diagnoses that they share."""
