"""Runs the learning rule, and follows a student's table of it.

- `learning`: the rule and its state. `problem`: the question and its reference trace.
- `conflicts`: settings that have no meaning together.
- `rows`: converts between cells and scaled rows. `approximations`: compares rounded numbers.
- `cell_checks`: the errors in one row. `row_checker`: its interpretations. `scoring`: the credit of a table.
- `misconceptions`: the mistakes that explain wrong weights.
"""
