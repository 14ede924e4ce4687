"""One module for each kind of exercise, and the shapes and checks that they share."""
