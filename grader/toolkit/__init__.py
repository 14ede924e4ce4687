"""Mathematics that plugins share. Each package's docstring lists its modules.

A package imports only those before it: `linear`, `algebra`, `tables`, `boolean`, `threshold`.
`precedence` is the table-driven parser behind formulas and expressions.
"""
