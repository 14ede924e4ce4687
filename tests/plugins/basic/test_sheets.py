"""Placeholders in prompts, parts, and edits of a sheet after its variants were issued."""

import pytest

from grader import check, load_sheet
from grader.render.template import render_template
from grader.services.validation import validate_problems
from grader.testing import SheetError

SHEET = """\
id: week
exercises:
- id: pick
  kind: basic/choice
  generate: {}
  given: {options: [AND, A lnie, XOR, A circel], expected: a}
- id: sum
  kind: basic/number
  prompt: |
    Let $x = {{x}}$.
    Add {{ w }}.
  generate: {variables: {w: {minimum: 100, maximum: 999}}}
  given: {variables: {x: 7}, expected: w - x}
"""
GROUP = """\
id: week
exercises:
- id: q
  prompt: Let w = {{w}}.
  shared: [variables]
  parts:
  - id: a
    kind: basic/number
    given: {expected: 3 w}
    generate: {variables: {w: {minimum: 100, maximum: 999}}}
  - {id: b, kind: basic/number, given: {expected: w + 1}, prompt: 'Add 1 to {{w}}.'}
  - {id: c, kind: basic/number, given: {expected: 2 v, variables: {v: {from: a}}}, prompt: 'Double {{v}}.'}
"""


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "week.yaml").write_text(text, "utf-8")
        sheet = load_sheet(tmp_path / "week.yaml")
        sheet.issue_variants(["s1"])
        return sheet

    return load_text


def get_labels(sheet):
    return {option.text: option.label for option in sheet.get_instance("s1").exercises[0].problem.options}


def list_statuses(sheet, answers):
    return [result.status for result in check(sheet, answers.encode(), "s1").exercises]


def test_corrected_key_regrades_issued_variant(load):
    sheet = load(SHEET)
    before = sheet.get_instance("s1")
    w = before.exercises[1].problem.variables["w"]
    answers = f"variant: {before.variant_ids[0]}\npick: {get_labels(sheet)['XOR']}\nsum: {w + 7}"
    assert before.exercises[1].prompt == f"Let $x = 7$.\nAdd {w}."
    assert list_statuses(sheet, answers) == ["wrong", "wrong"]
    sheet = load(SHEET.replace("expected: a", "expected: c").replace("w - x", "w + x"))
    after = sheet.get_instance("s1")
    assert list_statuses(sheet, answers) == ["correct", "correct"]
    assert [item.problem_id for item in after.exercises] == [item.problem_id for item in before.exercises]
    assert (after.variant_ids, list(sheet.find_ignored_edits())) == (before.variant_ids, [])


def test_reordered_and_corrected_options_keep_their_issued_labels(load):
    before = get_labels(load(SHEET))
    after = get_labels(load(SHEET.replace("AND, A lnie, XOR, A circel", "A circle, XOR, A line, AND")))
    assert [after[text] for text in ("AND", "A line", "XOR", "A circle")] == [
        before[text] for text in ("AND", "A lnie", "XOR", "A circel")
    ]


@pytest.mark.parametrize("options", ["AND, A lnie, XOR", "AND, OR, A lnie, XOR, A circel", "AND, 1, XOR, 2"])
def test_other_options_are_refused_after_issue(load, options):
    load(SHEET)
    with pytest.raises(SheetError, match="--reissue"):
        load(SHEET.replace("AND, A lnie, XOR, A circel", options)).get_instance("s1")


@pytest.mark.parametrize(
    ("text", "line"), [(SHEET.replace("{{ w }}", "{{v}}"), 11), (GROUP.replace("= {{w}}", "= {{u}}"), 4)]
)
def test_unknown_placeholder_is_reported_on_its_line(load, text, line):
    assert [(error.code, error.line) for error in validate_problems(load(text))] == [("unknown-name", line)]


def test_prompt_of_kind_without_placeholders_is_unchanged(load):
    sheet = load("exercises: [{id: q, kind: manual, prompt: 'Is {{a}} a set?'}]")
    assert (sheet.get_instance().exercises[0].prompt, list(validate_problems(sheet))) == (
        "Is {{a}} a set?",
        [],
    )


def test_parts_share_variables_and_print_no_earlier_solution(load):
    sheet = load(GROUP)
    instance = sheet.get_instance("s1")
    w, template = instance.exercises[0].problem.variables["w"], render_template(sheet, instance)
    assert all(text in template for text in (f"Let w = {w}.", f"Add 1 to {w}.", "Double [qa]."))
    assert list_statuses(sheet, f"qa: 5\nqb: {w + 1}\nqc: 10") == ["wrong", "correct", "correct"]
