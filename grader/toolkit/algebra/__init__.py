"""Exact algebra. Apart from parse errors the package returns data and notation, so it has no messages.

- `expression`: `parse_expression`, `parse_comparisons`, and `make_expression_shape` for an answer field.
- `formatting`: sums and products as notation, for the parameters of a message.
- `polynomial`, `rational_functions`: the arithmetic behind an `Expression`.
- `roots`: the first positive integer at which a polynomial has a given sign.
- `rounding`, `decimals`: rounded decimals, alone and in a linear inequality.
- `syntax`: the grammar of expressions.
- `terms`, `term_syntax`: expressions with elementary functions, as trees: `parse_term` and `format_term`.
- `evaluation`, `intervals`, `derivatives`: the value of a term, exact or to 50 digits, and its derivative.
"""
