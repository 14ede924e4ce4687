"""Pasted text is split as the table parser of answer files splits it."""

import json
from random import Random
from textwrap import indent

import pytest

from grader.api import Choice, Column, Number, Table
from grader.render.shapes import unwrap_shape
from grader.services.check import grade_answer_file
from grader.sheets.registry import Registry
from grader.sheets.shape_json import serialize_shape
from grader.testing.factories import build_sheet
from grader.web.forms.form_values import serialize_form_value
from grader.web.forms.pasted_tables import handle_paste_request
from grader.web.responses import encode_response

KINDS = {kind.name: kind for kind in Registry().load_all_kinds()}
TABLE = Table(
    Column("example", Choice("a", "b"), "example"), Column("w0", Number(), "w0"), Column("w1", Number(), "w1")
)


def post_paste(body):
    return json.loads(encode_response(handle_paste_request(body)))


def paste_text(text, start_column=0):
    request = {"text": text, "columns": serialize_shape(TABLE)["columns"], "start_column": start_column}
    return post_paste(json.dumps(request).encode())


@pytest.mark.parametrize(
    ("text", "start_column", "expected_rows"),
    [
        ('example,w0,w1\na,"0,5",', 0, [["a", "0,5", ""]]),
        ('a,"0,5",\nb,1,2', 0, [["a", "0,5", ""], ["b", "1", "2"]]),
        ("example w 0 w 1\na 1 2", 2, [["a", "1", "2"]]),
        ("example w0 w1\n1 a 5 6\n2 b 5 6\n3 a 5 6", 0, [["a", "5", "6"], ["b", "5", "6"], ["a", "5", "6"]]),
        ("w1\tw0\r\n1\t2\r\n", 0, [[None, "2", "1"]]),
        ("example\tw0\tw1\na\t1o\t2", 0, [["a", "1o", "2"]]),
        ("w1\n3\n4", 2, [[None, None, "3"], [None, None, "4"]]),
        ("0,5\n\n-0,5\n", 1, [[None, "0,5", None], [None, "", None], [None, "-0,5", None]]),
        ("|--|--|", 0, []),
    ],
)
def test_pasted_text_is_assigned_to_columns(text, start_column, expected_rows):
    assert paste_text(text, start_column)["rows"] == expected_rows


@pytest.mark.parametrize(
    ("text", "expected_cause"),
    [("1\t2\n" * 1003, "1,000 rows"), ("1\t" * 60_000, "100,000 characters"), ("a\t1\t2\t3", "4 columns")],
    ids=["rows", "characters", "columns"],
)
def test_oversized_paste_is_rejected_with_cause(text, expected_cause):
    assert expected_cause in paste_text(text)["refusal"]


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"text": "a", "columns": [], "start_column": 0}'])
def test_malformed_request_returns_error(body):
    assert post_paste(body).keys() == {"error"}


def test_paste_uses_versions_symbols_and_captions_of_the_table():
    columns = [Column(name, Number(), name, symbols={"-": "-"}, version="new") for name in ("w0", "w1")]
    text = "w0 w1 new w0 new w1\nEpoch 1\n1 2 3 4\n3 4 - -"
    request = serialize_shape(Table(*columns, caption_labels=["epoch"])) | {"text": text, "start_column": 0}
    assert post_paste(json.dumps(request).encode())["rows"] == [["3", "4"], ["-", "-"]]


@pytest.mark.parametrize(
    ("text", "key", "expected_name"),
    [
        ("example\tw0\tweight\na\t1\t2", "refusal", "`weight`"),
        ("example\tw0\tw1\texample\na\t0\t-1\tb", "refusal", "`example`"),
        ("step\texample\tw0\tw1\n1\ta\t1\t2", "note", "`step`"),
        ("example w0 w1\na 1 2\nDone after one update", "note", "`Done after one update`"),
        ("example\tw0\tw1\na\t5\t1\t0", "note", "4 cells"),
    ],
)
def test_column_or_line_that_is_not_taken_is_named(text, key, expected_name):
    assert expected_name in paste_text(text)[key]


def test_captions_are_skipped_in_a_table_without_headings():
    request = serialize_shape(Table(*TABLE.columns, caption_labels=["epoch"]))
    request |= {"text": "Epoch 1\t\t\na\t1\t2\nEpoch 2\t\t\nb\t3\t4", "start_column": 0}
    assert post_paste(json.dumps(request).encode())["rows"] == [["a", "1", "2"], ["b", "3", "4"]]


def draw_table_text(solution, random):
    """Return `solution` with the captions, repeated headings, start rows and errors of students' tables."""
    header, *rows = [line.split() for line in solution.splitlines()]
    for _ in range(random.randrange(3)):
        row = random.choice(rows)
        row[random.randrange(len(row))] = random.choice(["7", "1o", "-", "", '"', "0,5", "1 + 1 = 2"])
    start_row = ["start", *[""] * (len(header) - 4), "0", "0", "0"]
    for extra in random.sample([["Epoch 2"], header, [""], ["Done after some updates"], rows[0][:-1]], 2):
        rows.insert(random.randrange(len(rows) + 1), extra)
    rows[:0] = random.choice([[], [start_row], [["start", "0", "0"]]])
    delimiter = random.choice(["\t", " | ", ";", "  "])
    return "\n".join(delimiter.join(row) for row in [header, *rows])


@pytest.mark.parametrize("kind", ["perceptron/trace", "perceptron/multiclass", "mlp/forward", "mlp/descent"])
def test_pasted_table_is_graded_as_the_same_text_in_a_file(kind):
    sheet, random = build_sheet(kind, given=KINDS[kind].example), Random(1)
    instance = sheet.get_instance().exercises[0]
    table = serialize_shape(unwrap_shape(instance.shape.fields["table"].shape))
    headings = [column["heading"] for column in table["columns"]]
    scores = set()
    for _ in range(150):
        text = draw_table_text(instance.solution["table"], random)
        rows = post_paste(json.dumps(table | {"text": text, "start_column": 0}).encode())["rows"]
        grid = [{"pairs": list(map(list, zip(headings, row, strict=True)))} for row in rows]
        entries = (
            serialize_form_value(sheet, "q", {"pairs": [["table", grid]]})[0],
            f"q:\n  table: |\n{indent(text, '    ')}",
        )
        pasted, saved = (grade_answer_file(sheet, entry.encode(), None).exercises[0] for entry in entries)
        assert pasted.score == saved.score, text
        scores.add(saved.score)
    assert len(scores) > 3
