"""Terms, clauses and substitutions as text, in ISO Prolog."""
