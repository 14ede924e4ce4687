"""Exams on paper: their copies, keys and PDF files."""
