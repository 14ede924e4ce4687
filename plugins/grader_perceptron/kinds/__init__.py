"""The exercise kinds: their shapes, validation and grading."""
