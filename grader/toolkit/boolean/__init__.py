"""Boolean functions: formulas, truth tables, normal forms and exact equivalence checks.

- `target`, `target_shape`: `TargetFunction` (a formula, a table or examples), and its fields in `given`.
- `formula`, `truth_table_text`: parsers for formulas and for tables such as `01-0`.
- `equivalence`: `find_wrong_row` returns a row on which an answer differs from a target.
- `backend`, `circuit`, `bdd`: code written against `BooleanBackend` runs on truth tables, SAT and BDDs.
- `normal_forms`, `threshold_gates`: CNF, DNF, and the negation normal form.
- `random_formulas`: settings, random draws and fairness checks for generators.
- `typesetting`: `typeset_formula` returns a formula as `Math`.
- `messages`: sentences, tables and plots about a target, a row or a normal form.
"""
