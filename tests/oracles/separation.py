"""Brute force and SciPy, as oracles for single units."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st
from scipy.optimize import linprog

AT_ZERO_RULES = st.sampled_from(["positive", "negative", "mistake"])
ENCODINGS = st.sampled_from([[0, 1], [-1, 1]])
HALVES = st.integers(-6, 6).map(lambda n: Fraction(n, 2))


def is_output_correct(total, positive, at_zero):
    """Return True if a unit with the sum `total` gives the class `positive`."""
    if total == 0:
        return at_zero == ("positive" if positive else "negative")
    return (total > 0) == positive


def list_misclassified(rows, weights, bias, at_zero):
    """Return the names of the misclassified `rows`, which map a name to a point and its class."""
    return [
        name
        for name, (x, positive) in rows.items()
        if not is_output_correct(
            sum(w * v for w, v in zip(weights, x, strict=True)) + bias, positive, at_zero
        )
    ]


def is_separable(rows):
    matrix = [[float(-v if positive else v) for v in (*x, 1)] for x, positive in rows]
    return (
        not matrix or linprog([0] * len(matrix[0]), matrix, [-1] * len(matrix), bounds=(None, None)).success
    )


def parse_table_rows(table, values=(0, 1)):
    bits = product((0, 1), repeat=len(table).bit_length() - 1)
    return {
        "".join(map(str, row)): ([values[b] for b in row], output == "1")
        for row, output in zip(bits, table, strict=True)
        if output != "-"
    }


def build_examples(rows):
    return [{"name": name, "x": list(x), "class": int(positive)} for name, (x, positive) in rows.items()]


def get_witness_name(witness):
    return witness.get("example") or "".join(map(str, witness["inputs"].values()))


@st.composite
def separable_targets(draw):
    """Draw a `given`, its rows, and the weights and bias that labeled them."""
    input_count, at_zero = draw(st.integers(1, 3)), draw(AT_ZERO_RULES)
    weights, bias = [draw(HALVES) for _ in range(input_count)], draw(HALVES) + Fraction(1, 8)

    def fires(x):
        return sum(w * v for w, v in zip(weights, x, strict=True)) + bias > 0

    if draw(st.booleans()):
        points = draw(st.lists(st.tuples(*[HALVES] * input_count), min_size=1, max_size=6))
        rows = {f"e{index}": (x, fires(x)) for index, x in enumerate(points)}
        return {"examples": build_examples(rows), "at_zero": at_zero}, rows, weights, bias
    values = draw(ENCODINGS)
    table = "".join("01"[fires(x)] for x in product(values, repeat=input_count))
    return (
        {"table": table, "values": values, "at_zero": at_zero},
        parse_table_rows(table, values),
        weights,
        bias,
    )
