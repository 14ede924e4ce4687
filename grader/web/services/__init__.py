"""What a request does with one sheet: in practice, for marks, or for the class report."""
