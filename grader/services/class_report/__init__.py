"""The staff's report on a class, for `grade` and for the server."""
