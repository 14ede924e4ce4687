"""The attempts and drafts in the server's database, for `serve` and `grade`."""
