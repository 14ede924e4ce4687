"""Use cases that the command line, the class run, the integrations and the server share."""
