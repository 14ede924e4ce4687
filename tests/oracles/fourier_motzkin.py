"""An oracle for linear inequalities (a, c, strict), each a·x + c > 0 or ≥ 0."""


def is_satisfiable(system):
    """Fourier-Motzkin elimination."""
    rows = [([*a, c], strict) for a, c, strict in system]
    while rows and len(rows[0][0]) > 1:
        rows = [(row[1:], strict) for row, strict in rows if row[0] == 0] + [
            (
                [x * -upper[0] + y * lower[0] for x, y in zip(lower[1:], upper[1:], strict=True)],
                is_lower_strict or is_upper_strict,
            )
            for lower, is_lower_strict in rows
            for upper, is_upper_strict in rows
            if lower[0] > 0 > upper[0]
        ]
    return all(c > 0 if strict else c >= 0 for (c,), strict in rows)
