"""What a student reads about a trace."""
