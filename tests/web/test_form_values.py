"""Between forms and files: no text is changed, lost, or taken for another answer."""

import re
from pathlib import Path
from random import Random

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from grader.api import Unreadable
from grader.grading.answer_files import parse_answer_file
from grader.parsing.yaml_text.normalization import normalize_text
from grader.services.check import grade_answer_file
from grader.sheets.loading import load_sheet
from grader.sheets.registry import Registry
from grader.sheets.shape_json import serialize_shape
from grader.testing.factories import build_sheet
from grader.web.auth.principal import Principal, Role
from grader.web.forms.form_import import build_form_value
from grader.web.forms.form_values import serialize_form_value
from grader.web.tasks.answer_files import IMPORT_ANSWERS, FileRequest
from tests.web.course import make_record, make_unit

EXERCISES = Path(__file__).parents[2] / "exercises"
TUTORIAL = load_sheet(EXERCISES / "tutorial.yaml")
FRAGMENTS = [
    "a",
    "q1a:",
    "q2a: ",
    "sheet: x",
    "\n",
    "\n  ",
    " ",
    "\t",
    "#",
    " #",
    "---",
    "...",
    "```",
    "- ",
    "é",
    "\x00",
]
texts = st.lists(st.sampled_from([*FRAGMENTS, *"[]{}'\"!&*|>?,:\\%@~"]), max_size=12).map("".join)


def serialize_entry(sheet, exercise_id, value):
    return serialize_form_value(sheet, exercise_id, value)[0]


def grade_text(sheet, text):
    return [
        (result.status, result.score) for result in grade_answer_file(sheet, text.encode(), None).exercises
    ]


def import_text(sheet, text):
    entries = parse_answer_file(text.encode(), sheet.exercise_ids).entries
    return {
        instance.id: build_form_value(instance, entries.get(instance.id, ()))
        for instance in sheet.get_instance().exercises
    }


@given(texts.filter(lambda text: text.strip() and normalize_text(text) == text))
@example("and so on...")
def test_field_text_is_parsed_as_typed(text):
    sheet = build_sheet("manual")
    entry = serialize_entry(sheet, "q", text)
    assert yaml.load(entry, yaml.BaseLoader) == {"q": text.strip()}
    assert grade_answer_file(sheet, entry.encode(), None).exercises[0].answer.value == text.strip()


@pytest.mark.parametrize("text", ["w1 +\n... + wn", "a b\n---\n```\nc", "... and so on", "---"])
def test_line_like_yaml_marker_is_kept(text):
    sheet = build_sheet("manual")
    assert (
        grade_answer_file(sheet, serialize_entry(sheet, "q", text).encode(), None).exercises[0].answer.value
        == text
    )


@given(
    st.one_of(texts.map(lambda text: {"yaml": text}), texts.map(lambda text: make_record(table=text)), texts)
)
def test_entry_does_not_affect_adjacent_entries(value):
    before = serialize_entry(TUTORIAL, "q1a", make_unit(2, 4, -5))
    after = serialize_entry(TUTORIAL, "q2b", make_record(weight="1", threshold="n"))
    try:
        own = serialize_entry(TUTORIAL, "q1b", value)
    except Unreadable:
        assert "yaml" in value
        return
    expected = grade_text(TUTORIAL, before + after)
    expected[1] = grade_text(TUTORIAL, own)[1]
    assert grade_text(TUTORIAL, before + own + after) == expected


@pytest.mark.parametrize(
    "value",
    [
        make_unit("2.", " 4 ", "−5"),
        make_unit("0,5", "1", "–1,25"),
        make_unit("½", "1e0", "-\xa05/4"),
        make_unit("\u200b2", "4\r\n", "- 5"),
        {"pairs": [["Weights", {"pairs": [[" x2", "4"], ["x1\xa0", "2"]]}], ["threshold", "+5"]]},
    ],
)
def test_typed_number_notations_are_accepted(value):
    assert grade_text(TUTORIAL, serialize_entry(TUTORIAL, "q1a", value))[0] == ("correct", 2)


@pytest.mark.parametrize("number", ["1,000", "1e100000000", "2 4", "", "\ud800"])
def test_ambiguous_number_is_rejected_at_its_field(number):
    text = serialize_entry(TUTORIAL, "q1a", make_unit(2, number, -5))
    result = grade_answer_file(TUTORIAL, text.encode(), None).exercises[0]
    assert (result.status, result.read_errors[-1].path) == ("invalid", ("weights", 1))


def upload_text(sheet, text):
    request = FileRequest(Principal(Role.PRACTICE, "practice", ""), text.encode())
    return IMPORT_ANSWERS.run(sheet, request, None)


@pytest.mark.parametrize("path", sorted((EXERCISES / "submissions").iterdir()), ids=lambda path: path.stem)
def test_file_has_same_score_after_import_and_export(path):
    text = path.read_text("utf-8")
    values = import_text(TUTORIAL, text)
    exported = grade_text(TUTORIAL, "".join(serialize_entry(TUTORIAL, *item) for item in values.items()))
    for actual, expected in zip(exported, grade_text(TUTORIAL, text), strict=True):
        assert actual == expected or expected[0] == "invalid"


@pytest.mark.parametrize(
    "text",
    [
        "q1a: {weights: [1, kept], bias: 0}",
        "q1b:\n  table: |\n    example Prediction Rounded action w0 w1 w2\n    a kept 1 none 0 0 0",
        "q1b:\n  table: |\n    example Prediction Rounded action w0 w1 w2\n    a 1 1 add 0 0 0\n    b kept 1",
        "q3a:\n  lgg: f(kept",
    ],
)
def test_unreadable_value_is_imported_into_its_field(text):
    values = str(upload_text(TUTORIAL, text).answers)
    assert ("kept" in values, "yaml" in values) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "q1a: {weights: [1, 2, lost], bias: 0}",
        "q1a: {weights: [1, 2], bais: lost}",
        "q1a: {weights: [1, 2], bias: 0, bias: lost}",
        "q1a: {weights: [1, 2], bias: 0}\nq1a: {weights: [1, 2], bias: lost}",
        "q1a: {weights: [1, 2], bias: 0}\nq1a: {weights: [1, 2], bias: 1}",
        "q1a: lost",
        "q1b:\n  table: |\n    example lost\n    a 1",
        "q3a: {lgg: f(X), substitution: 'X/{a, b}', note: lost}",
    ],
)
def test_text_without_a_field_is_reported_with_its_line(text):
    response = upload_text(TUTORIAL, text)
    assert '<li data-code="incomplete-import"><p><span class="line">' in response.findings
    assert not re.search("lost|yaml", str(response.answers))


def test_unchosen_alternative_is_not_graded():
    sheet = build_sheet("perceptron/separable", given="formula: A xor B")
    value = {"choice": "unit", "value": "", "others": [["conflict", make_record(conflict="001")]]}
    assert grade_text(sheet, serialize_entry(sheet, "q", value)) == [("blank", 0)]


TYPED_TEXTS = ["0,5 w1 ≥ 0,5 θ", "1o", "0,5", "1/2", "a, b", "f(X, [a|Y]", "1 + 1 = 2", "[x]", "a: b", "no"]


def draw_form_value(shape, random):
    """Return what a student could type into every field of `shape`."""
    match shape["shape"]:
        case "part" | "refined":
            return draw_form_value(shape["inner"], random)
        case "record":
            return make_record(
                **{field["name"]: draw_form_value(field["value"], random) for field in shape["fields"]}
            )
        case "one_of":
            chosen = shape["alternatives"][0] if shape["spellings"] else random.choice(shape["alternatives"])
            return {"choice": chosen["name"], "value": draw_form_value(chosen["value"], random)}
        case "map":
            return {"pairs": [[name, draw_form_value(shape["value"], random)] for name in ("h1", "x2", "h1")]}
        case "row":
            return [draw_form_value(shape["item"], random) for _ in shape["names"]]
        case "table":
            return [
                {"pairs": [[column["heading"], random.choice(TYPED_TEXTS)] for column in shape["columns"]]}
            ]
        case "list" if shape["item"]["shape"] == "choice":
            return shape["item"]["options"][:2]
        case "flag":
            return "yes"
    return random.choice(TYPED_TEXTS)


@pytest.mark.parametrize("kind", Registry().load_all_kinds(), ids=lambda kind: kind.name)
def test_download_and_upload_change_no_text(kind):
    sheet, random = build_sheet(kind.name, given=kind.example), Random(1)
    shape = serialize_shape(sheet.get_instance().exercises[0].shape)
    for _ in range(20):
        value = draw_form_value(shape, random)
        response = upload_text(sheet, serialize_entry(sheet, "q", value))
        assert (response.answers, response.findings) == ({"q": value}, "")
