"""All text that students read."""
