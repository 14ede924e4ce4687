"""Tables of working, in which each cell follows from the student's own earlier cells.

- `alignment`: the row aligner, which decides whether a row is wrong, repeated or follows missing rows.
- `calculation`: `Calculation`, a table that is defined by a formula for each cell.
- `follow_through`: checks the cells of a `Calculation`. `grading`: `grade_table`, its credit and findings.
- `findings`: findings about cells, with an excerpt of the student's table.
- `points`: the field `points`, which gives a table its rows.
- `tolerance`: when a rounded number is right, and the field `decimals`.
"""
