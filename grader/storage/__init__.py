"""The stored formats, each with its version and migrations, and the files that staff supply."""
