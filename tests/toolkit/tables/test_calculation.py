"""Follow-through, alignment and credit, on two small calculations."""

from fractions import Fraction

import pytest

from grader.api import Ambiguous, Column, Number, Whole
from grader.toolkit.tables.calculation import Calculation, make_example_column
from grader.toolkit.tables.grading import grade_table


class Reciprocals(Calculation):
    """x ← 100/x + step, from x = 3."""

    def __init__(self):
        label_column, columns = Column("step", Whole(1), "step"), [Column("x", Number(), "x")]
        super().__init__(label_column, range(1, 7), columns, start={"x": Fraction(3)}, decimals=2)

    def compute_cell(self, index, name, row, previous):
        return 100 / previous["x"] + index + 1


class Signs(Calculation):
    """The square of each number less 5, and whether that is positive."""

    def __init__(self, names=("sum", "output")):
        columns = [Column(name, Number(), name) for name in names]
        super().__init__(
            make_example_column("abcd"), "abcd", columns, cell_names=["sum", "output"], exact_names={"output"}
        )

    def compute_cell(self, index, name, row, previous):
        return (index + 1) ** 2 - 5 if name == "sum" else int(row["sum"] > 0)


def simulate_student(*, continues_rounded, mistake_step=None):
    rows, x = [], Fraction(3)
    for step in range(1, 7):
        x = 100 / x + step - (step == mistake_step)
        rows.append((step, round(x, 2)))
        x = round(x, 2) if continues_rounded or step == mistake_step else x
    return rows


def get_credit_and_codes(calculation, rows):
    result = grade_table(calculation, rows)
    return result.credit, [finding.code for finding in result.findings]


ROWS = simulate_student(continues_rounded=False)
SIGN_ROWS = [("a", -4, 0), ("b", -1, 0), ("c", 4, 1), ("d", 11, 1)]


@pytest.mark.parametrize("continues_rounded", [False, True])
def test_rounded_or_exact_continuation_loses_only_the_mistake(continues_rounded):
    assert get_credit_and_codes(Reciprocals(), simulate_student(continues_rounded=continues_rounded)) == (
        1,
        [],
    )
    for step in range(1, 7):
        rows = simulate_student(continues_rounded=continues_rounded, mistake_step=step)
        result = grade_table(Reciprocals(), rows)
        assert result.credit == Fraction(5, 6)
        assert [finding.witness for finding in result.findings] == [
            {"row": step, "column": "x", "step": step}
        ]


@pytest.mark.parametrize("value", [Fraction(99), Fraction(0), None])
def test_miscopied_undefined_or_empty_cell_costs_one_cell(value):
    assert get_credit_and_codes(Reciprocals(), [*ROWS[:2], (3, value), *ROWS[3:]])[0] == Fraction(5, 6)


@pytest.mark.parametrize(
    ("rows", "valid_count", "codes"),
    [
        ([(None, 3), *ROWS], 6, []),
        ([*ROWS[:3], *ROWS[2:]], 6, []),
        ([*ROWS, (7, 0)], 6, []),
        ([ROWS[0], *ROWS[3:]], 4, ["row-left-out"]),
        (ROWS[:4], 4, ["stopped-early"]),
        ([ROWS[0], (5, ROWS[1][1]), *ROWS[2:]], 5, ["wrong-label"]),
        ([(step - 1 or None, x) for step, x in ROWS], 5, ["wrong-label"]),
        ([], 0, ["stopped-early"]),
    ],
)
def test_rows_are_aligned_with_steps(rows, valid_count, codes):
    assert get_credit_and_codes(Reciprocals(), rows) == (Fraction(valid_count, 6), codes)


def test_independent_rows_may_have_any_order():
    assert get_credit_and_codes(Signs(), SIGN_ROWS[::-1]) == (1, [])
    assert get_credit_and_codes(Signs(), SIGN_ROWS[::-3]) == (Fraction(1, 2), ["row-left-out"])


def test_different_rows_with_one_label_are_ambiguous():
    with pytest.raises(Ambiguous):
        get_credit_and_codes(Signs(), [*SIGN_ROWS, ("a", 4, 1)])


def test_guessable_cells_need_calculated_cells():
    assert get_credit_and_codes(Signs(), [("a", 4, 1), *SIGN_ROWS[1:]]) == (Fraction(7, 8), ["wrong-cell"])
    assert get_credit_and_codes(Signs(), [(name, 1, 1) for name in "abcd"]) == (
        0,
        ["wrong-cell", "unsupported-cells"],
    )
    assert get_credit_and_codes(Signs(["output"]), [(name, 1) for name in "abcd"])[0] == 0


def test_finding_marks_the_cell_and_has_its_value_only_in_the_spoiler():
    (finding,) = grade_table(Signs(), [*SIGN_ROWS[:3], ("d", 9, 1)]).findings
    ((row, column),) = finding.blocks[0].marked
    assert finding.blocks[0].rows[row][column] == "9"
    assert finding.spoiler[0].parameters["value"] == "11"
    assert "11" not in finding.message
