"""The mathematics. It returns data, which `messages` words."""
