import pytest

from grader.storage.errors import SheetError
from grader.testing import pose
from grader.toolkit.boolean.messages import introduce_row


def load_target(given):
    return pose("perceptron/net", given).problem.target


def test_inputs_default_to_natural_order():
    assert load_target("formula: x10 or x2 or a").inputs == ("a", "x2", "x10")


def test_a_formula_may_spell_the_subscripts_of_its_inputs_otherwise():
    assert load_target("formula: x_{1} and not x₂\ninputs: [x1, x₂]").outputs == "0010"


def test_rows_are_named_by_bits_and_coded_by_values():
    table = load_target("table: 01-0\ninputs: [A, B]\nvalues: [-1, 1]")
    assert tuple((row.name, row.x, row.is_positive) for row in table.rows) == (
        ("00", (-1, -1), False),
        ("01", (-1, 1), True),
        ("11", (1, 1), False),
    )
    assert table.make_witness(table.rows[1]) == {"inputs": {"A": 0, "B": 1}}
    assert introduce_row(table, table.rows[1]).parameters == {"row": "A = −1, B = 1"}


def test_examples_get_names_and_values():
    points = load_target("examples: [{x: [0.5], class: +1}, {x: [2], class: -1}]")
    assert (points.inputs, points.values) == (("x1",), (-1, 1))
    assert points.make_witness(points.rows[1]) == {"example": "2"}


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("inputs: [A]", "no-target"),
        ("formula: A\ntable: 01", "no-target"),
        ("formula: A or B\ninputs: [A]", "unknown-name"),
        ("formula: A\ninputs: [A, A]", "repeated-name"),
        ("table: 011\ninputs: [A, B]", "wrong-length"),
        ("table: [-1, -1]\ninputs: [A, B]", "not-a-table"),
        ("formula: A\nvalues: [1, 0]", "out-of-range"),
        ("examples: [{x: [1], class: 0}, {x: [2], class: -1}]", "unknown-class"),
        ("examples: [{x: [1], class: 0}, {x: [2, 3], class: 1}]", "wrong-length"),
        ("examples: [{x: [1], class: 0}, {name: 1, x: [2], class: 1}]", "repeated-name"),
        ("examples: [{x: [0.5], class: 0}, {x: [1/2], class: 1}]", "contradictory-examples"),
    ],
)
def test_invalid_target_has_error_code(given, code):
    with pytest.raises(SheetError) as error:
        load_target(given)
    assert [finding.code for finding in error.value.findings] == [code]
