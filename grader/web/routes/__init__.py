"""The blueprints. They authenticate, call a service or a task, and encode its response."""
