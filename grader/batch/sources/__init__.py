"""Finds each student's submission in directories, zips, LMS downloads and the server's database."""
