import json
import os
import subprocess
import sys

import pytest

import grader
from grader.parsing.nodes import text_tree_to_node
from grader.render.template import render_solutions
from grader.services.validation import validate_problems
from grader.testing.factories import get_registry
from tests.support.sheets import format_generated_exercise

SHEET = """\
id: week9
exercises:
  - {id: unit, kind: perceptron/weights, generate: {}, given: {at_zero: negative}}
  - {id: terms, kind: lgg/terms, generate: {}}
  - {id: gate, kind: mcp/gate, given: {formula: A and B}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text=SHEET, name="week9.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return grader.load_sheet(tmp_path / name)

    return load


def solve_sheet(sheet, student):
    return render_solutions(sheet, sheet.get_instance(student)).encode()


def test_unissued_problem_depends_only_on_sheet_seed_student_and_exercise(load):
    def draw_problem(text, student="s1", name="week9.yaml"):
        return load(text, name).get_variant(student).problems["terms"]

    expected = draw_problem(SHEET)
    assert draw_problem(SHEET, "S1") == expected
    assert draw_problem(SHEET, name="renamed.yaml") == expected
    assert draw_problem("\n".join(line for line in SHEET.split("\n") if "unit" not in line)) == expected
    assert expected not in (
        draw_problem(SHEET, "s2"),
        draw_problem("seed: x\n" + SHEET),
        draw_problem(SHEET.replace("week9", "week8")),
    )


def test_given_key_of_generated_exercise_stays_fixed(load):
    assert load().get_variant("s1").problems["unit"].given["at_zero"] == "negative"


def test_issued_problems_survive_new_seed_and_late_student(load, tmp_path):
    sheet = load()
    sheet.issue_variants(["s1", "s2"])
    answers, variants_file = solve_sheet(sheet, "s1"), tmp_path / "week9.variants.jsonl"
    before = variants_file.read_bytes()

    changed = load("seed: as if the generator had changed\n" + SHEET)
    changed.issue_variants(["s1", "late"])
    assert variants_file.read_bytes().startswith(before)
    assert [json.loads(line)["student"] for line in variants_file.read_bytes().splitlines()] == [
        "s1",
        "s2",
        "late",
    ]
    assert grader.check(changed, answers, "S1").passed
    assert grader.check(load("seed: y\n" + SHEET, "renamed.yaml"), answers, "s1").passed
    assert not list(validate_problems(changed))


def test_added_exercise_keeps_earlier_answers_graded(load):
    sheet = load()
    sheet.issue_variants(["s1"])
    answers = solve_sheet(sheet, "s1")
    longer = load(SHEET + "  - {id: more, kind: lgg/terms, generate: {}}\n")
    longer.issue_variants(["s1"])
    assert [answer.status for answer in grader.check(longer, answers, "s1").exercises] == ["correct"] * 3 + [
        "blank"
    ]


def test_edit_after_issue_is_reported(load):
    load().issue_variants(["s1"])
    [warning] = load(SHEET.replace("negative", "positive")).find_ignored_edits()
    assert "`at_zero` has changed" in warning.message
    with pytest.raises(grader.SheetError, match="has generated `lgg/terms`"):
        load(SHEET.replace("lgg/terms, generate: {}", "lgg/terms, given: {terms: [a, b]}"))


def test_file_for_other_problems_requires_review(load):
    sheet = load()
    answers = solve_sheet(sheet, "s1")
    without_variant = b"\n".join(line for line in answers.split(b"\n") if not line.startswith(b"variant"))
    assert grader.check(sheet, answers).passed
    assert grader.check(sheet, without_variant, "s1").passed
    for result, code in [
        (grader.check(sheet, answers, "s2"), "other-variant"),
        (grader.check(sheet, without_variant, "s2"), "other-variant"),
        (grader.check(load("seed: new\n" + SHEET), answers, "s1"), "other-variant"),
        (grader.check(sheet, without_variant.replace(b"student: s1", b"")), "no-student"),
    ]:
        assert (result.score, result.findings[0].code) == (None, code)


@pytest.mark.parametrize(
    ("damage", "expected"),
    [(b"{half a line", "damaged"), (b'{"format": 3}', "newer grader"), (b"[1]", "damaged")],
)
def test_damaged_variants_file_stops_loading(load, tmp_path, damage, expected):
    load().issue_variants(["s1"])
    with open(tmp_path / "week9.variants.jsonl", "ab") as variants_file:
        variants_file.write(damage)
    with pytest.raises(grader.SheetError, match=rf"variants\.jsonl:2: .*{expected}"):
        load()


def test_invalid_fixed_key_is_reported(load):
    with pytest.raises(grader.SheetError, match=r"yaml:3: .* Did you mean `at_zero`"):
        load(SHEET.replace("at_zero", "at_zeor"))
    [finding] = validate_problems(load(SHEET.replace("negative", "negativ")))
    assert (finding.line, "Did you mean `negative`?" in finding.message) == (3, True)


def test_term_parsed_as_list_keeps_its_text():
    assert text_tree_to_node(["a", ["X|Y"]], 1).text == "[a, [X|Y]]"


def test_generators_are_independent_of_hash_seed(load, tmp_path):
    kinds = [kind for kind in get_registry().load_all_kinds() if kind.generator]
    load("id: all\nexercises:\n" + "".join(format_generated_exercise(kind.name, kind) for kind in kinds))
    script = (
        "import grader; from grader.render.template import *; sheet = grader.load_sheet('week9.yaml')\n"
        "for n in '12345':\n"
        "    print(ascii([f(sheet, sheet.get_instance(n)) for f in (render_template, render_solutions)]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    )
    assert first == second
