from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Choice, Column, Number, Table, Unreadable
from grader.api.shapes.base import ParseContext
from grader.parsing.nodes import ErrorNode, ScalarNode, text_tree_to_node
from grader.testing import pose

TABLE = Table(
    Column("example", Choice("a", "b", "c"), "example"),
    Column("w0", Number(), "w0", ["bias"]),
    Column("w1", Number(), "w1"),
    Column("sum", Number(), "Weighted sum"),
    caption_labels=["epoch"],
    initial_labels=["start", "init"],
)
WEIGHTS = Table(Column("w0", Number(), "w0"), Column("w1", Number(), "w1"))
ROWS = [("a", Fraction(-1, 2), 1, 2), ("b", Fraction(3, 2), 0, -3), ("c", 4, 5, 6)]


def parse_table(text, table=TABLE):
    context = ParseContext()
    node = ScalarNode(text, 10) if isinstance(text, str) else text
    return list(table.read(node, context)), context.errors, context.row_lines[node]


LAYOUTS = {
    "spaces": "example w0 w1 sum\na -0.5 1 2\nb 1.5 0 -3\nc 4 5 6\n",
    "heading of two words": "Example W_0 w₁ weighted  SUM\na -0.5 1 2\nb 1.5 0 -3\nc 4 5 6",
    "another order": "sum w1 bias example\n2 1 -1/2 A\n−3 0 1½ B\n6 5 4 C",
    "tabs": "example\tw0\tw1\tsum\tnote\na\t-0,5\t1\t2\t\nb\t1,5\t0\t-3\tso so\nc\t4\t5\t6",
    "tabs for alignment": "example\tw0\t\tw1\tsum\na\t\t-0.5\t1\t2\nb\t\t1.5\t\t0\t-3\nc 4\t5 6",
    "commas": 'example,w0,w1,sum\n"a","-0,5",1,2\n,,,\nb, 1.5, 0, -3\nc,4,5,6,,',
    "semicolons": "example;w0;w1;sum\na;-0,5;1;2\nb; 1,5; 0; -3\nc;4;5;6\r\n",
    "decimal commas": "example w0 w1 sum\na -0,5 1 2\nb 1,5 0 -3\nc 4 5 6",
    "markdown": "| example | $w_0$ | **w1** | sum |\n|:--|--:|---|---|\n"
    "| a | **-0.5** | 1 | 2 |\n| b | 1.5 | 0 | `-3` |\nc | 4 | 5 | 6",
    "latex": "\\hline\nexample & $w_{0}$ & $w_1$ & sum \\\\\n\\hline\n"
    "a & -0.5 & 1 & 2 \\\\\nb & 1.5 & 0 & $-3$ \\\\ \\hline\nc & 4 & 5 & 6\n\\end{tabular}",
    "pasted under the template": "example w0 w1 sum\na,-0.5,1,2\nb\t1.5\t0\t-3\n| c | 4 | 5 | 6 |",
    "commas with spaces": "example w0 w1 sum\na, -0.5, 1, 2\nb (1.5, 0) -3\nc; 4; 5; 6",
    "title": "|\nMy example, w0 and all\n\nexample w0 w1 sum\n\na -0.5 1 2\nb 1.5 0 -3\nc 4 5 6",
    "captions": "example w0 w1 sum\nEpoch 1\na -0.5 1 2\nb 1.5 0 -3\nexample w0 w1 sum\nc 4 5 "
    "6\nNow it is done.",
    "comments": "example w0 w1 sum\na -0.5 1 2  # 1 + 1 = 2\n# b 7 7 7\nb 1.5 0 -3 #ok\nc 4 5 6",
    "comments after commas": "example,w0,w1,sum\na,-0.5,1,2 # 1, 2\nb,1.5,0,-3\nc,4,5,6",
    "comment on the header": "example w0 w1 sum  # my table\na -0.5 1 2 # one\nb 1.5 0 -3\nc 4 5 6",
    "column #": "# example w0 w1 sum\n#1 a -0.5 1 2\n2 b 1.5 0 -3 # it is 2\n3 c 4 5 6",
    "epoch on some rows": "epoch example w0 w1 sum\n1 a -0.5 1 2\nb 1.5 0 -3\n2 c 4 5 6",
    "remarks": "example w0 w1 sum remark\na -0.5 1 2\nb 1.5 0 -3 one of 2 errors\nc 4 5 6 ok",
    "extra heading of two words": "Training example w0 w1 sum\na -0.5 1 2\nb 1.5 0 -3\nc 4 5 6",
    "extra vector": "example x w0 w1 sum\na (0, 1) -0.5 1 2\nb (2, 0) 1.5 0 -3\nc (1,1) 4 5 6",
    "unlabelled row numbers": "example w0 w1 sum\n1. a -0.5 1 2\n2. b 1.5 0 -3\n3. c 4 5 6",
    "detached sign": "example w0 w1 sum\na - 0.5 1 2\nb 1.5 0 - 3\nc 4 5 6",
    "no-break spaces": "example\xa0w0\xa0w1\xa0sum\na\xa0-0.5 1 2\nb 1.5 0 -3\nc 4 5 6",
    "gaps": "example  w0  w1  sum  Desired sum\na  -0.5  1  2  9\nb  1.5  0  -3  9\nc  4  5  6  9",
}


@pytest.mark.parametrize("style", LAYOUTS)
def test_every_layout_gives_same_rows(style):
    assert parse_table(LAYOUTS[style])[:2] == (ROWS, [])


def test_list_of_mappings_or_lists_gives_same_rows():
    mappings = [
        {"Example": "a", "w_0": "-0.5", "w1": "1", "sum": "2", "step": "1"},
        {"sum": "-3", "w1": "0", "W0": "1.5", "example": "b"},
        {"example": "c", "w0": "4", "w1": "5", "sum": "6"},
    ]
    assert parse_table(text_tree_to_node(mappings, 1))[:2] == (ROWS, [])
    assert parse_table(text_tree_to_node([line.split() for line in LAYOUTS["spaces"].splitlines()], 1))[
        :2
    ] == (
        ROWS,
        [],
    )


def test_decimal_comma_in_flow_mapping_is_not_split():
    given = "examples: [{x: [1], class: 1}]\nstart: {w0: -1, w1: 0}\nupdate: sign\nrate: 0.5\n"
    question = pose("perceptron/trace", given + "rows: updates\ncolumns: [weights]")
    assert question.check("table:\n- {w0: -0,5, w1: 0,5}").status == "correct"


def test_invalid_yaml_is_parsed_as_table_text():
    assert parse_table(ErrorNode(LAYOUTS["markdown"], 3, "bad", 3))[0] == ROWS


def test_title_naming_every_column_is_not_header():
    assert parse_table("Trace of w0 and w1\nw0 w1\n1 2", WEIGHTS)[:2] == ([(1, 2)], [])


def test_rows_have_source_lines():
    assert parse_table(LAYOUTS["title"])[2] == [15, 16, 17]
    assert parse_table(LAYOUTS["spaces"])[2] == [11, 12, 13]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("example w0 sum\na 1 2", "missing-column"),
        ("a 1 2 3\nb 1 2 3", "missing-column"),
        ("example w0 w1 W_1 sum\na 1 2 3 4", "repeated-column"),
        ("example w0 w1 sum\n" + "a 1 2 3\n" * 100_001, "limit"),
        ("example w0 w1 sum\n" + "1 " * 20_000, "limit"),
        ("example w0 w1 sum\n" + "".join(f"a{n} 1 2 3\n" for n in range(6000)), "limit"),
    ],
    ids=range(6),
)
def test_invalid_header_or_exceeded_limit_raises_error(text, code):
    with pytest.raises(Unreadable) as raised:
        parse_table(text)
    assert raised.value.finding.code == code


def test_heading_has_priority_over_column_name():
    assert parse_table("example w0 w1 sum weighted sum\na 1 2 3 4")[0] == [("a", 1, 2, 4)]


def test_unreadable_cell_does_not_affect_other_cells():
    rows, errors, _ = parse_table("example w0 w1 sum\na 1 2 3\nb 1 oops 1,000\nc – 2 3")
    assert rows == [("a", 1, 2, 3), ("b", 1, None, None), ("c", None, 2, 3)]
    assert [(error.code, error.path, error.line) for error in errors] == [
        ("not-a-number", (1, "w1"), 12),
        ("ambiguous-number", (1, "sum"), 12),
    ]


@pytest.mark.parametrize(
    "initial_row", ["start -0.5 0 -", "Initial -0.5 0", "0 -0.5 0 -", "- -0.5 0 –", "-0.5 0"]
)
def test_row_of_initial_values_is_not_error(initial_row):
    rows, errors, _ = parse_table(f"example w0 w1 sum\n{initial_row}\na 1 2 3")
    assert (rows[0][0], rows[1], errors) == (None, ("a", 1, 2, 3), [])


@pytest.mark.parametrize("row", ["3 7", "3 7 8 9", "3,7,8,9"])
def test_row_of_wrong_length_is_reported_and_empty(row):
    rows, errors, _ = parse_table(f"step w0 w1\n1 1 2\n2 3 4\n{row}\n4 5 6\n5 7 8", WEIGHTS)
    assert rows[2] == (None, None)
    assert [(error.code, error.line) for error in errors] == [("ragged-row", 13)]


def test_alignment_determines_empty_cell():
    text = "epoch  w0  w1  errors\n1      1   2   3\n       3   4   1\n2          6   0\n3      7   8"
    assert parse_table(text, WEIGHTS)[:2] == ([(1, 2), (3, 4), (None, 6), (7, 8)], [])


def test_error_count_is_limited():
    rows, errors, _ = parse_table("w0 w1\n" + "1 ?\n" * 500, WEIGHTS)
    assert (len(rows), len(errors)) == (500, 10)


@pytest.mark.parametrize(
    ("text", "is_blank"),
    [
        ("", True),
        (TABLE.write([]), True),
        ("|\n| example | w0 | w1 | sum |\n|--|--|--|--|\n| | | | |\n", True),
        ("example w0 w1 sum\na 1 2 3", False),
        ("a 1 2 3\nexample w0 w1 sum", False),
        ("example w0 w1 sum a 1 2 3", False),
    ],
)
def test_header_without_rows_is_blank(text, is_blank):
    assert TABLE.is_blank(ScalarNode(text, 1)) == is_blank


numbers = st.fractions(-50, 50, max_denominator=12)
tables = st.lists(st.tuples(st.sampled_from("abc"), numbers, numbers, st.none() | numbers), min_size=1)


@given(tables)
def test_written_table_round_trips(rows):
    assert parse_table(TABLE.write(rows))[:2] == (rows, [])


def test_cell_with_space_round_trips():
    table = Table(Column("example", Choice("the first", "b"), "example"), Column("w0", Number(), "w0"))
    assert parse_table(table.write([("the first", 1)]), table)[0] == [("the first", 1)]


@given(st.lists(st.tuples(numbers, numbers), min_size=4), st.sampled_from([" ", "\t", ",", " | "]), st.data())
def test_omitted_cell_never_shifts_other_cells(rows, separator, data):
    lines = [["step", "w0", "w1"], *([str(n), *map(str, row)] for n, row in enumerate(rows))]
    del lines[data.draw(st.integers(1, len(rows)))][data.draw(st.integers(0, 2))]
    parsed_rows = parse_table("\n".join(map(separator.join, lines)), WEIGHTS)[0]
    for row, expected in zip(parsed_rows, rows, strict=True):
        assert all(cell in (None, value) for cell, value in zip(row, expected, strict=True))


@given(st.sampled_from(list(LAYOUTS.values())), st.data())
def test_mutated_text_is_parsed_or_raises_unreadable(text, data):
    for _ in range(3):
        index = data.draw(st.integers(0, len(text)))
        text = text[:index] + data.draw(st.text(' \t\n|,;"()&\\-1a²', max_size=3)) + text[index + 2 :]
    try:
        rows, _, lines = parse_table(text)
    except Unreadable as error:
        assert error.finding.message
    else:
        assert [len(row) for row in rows] == [4] * len(lines)
