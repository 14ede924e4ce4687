"""Versions of an exam: how they are drawn and stored, and how their marks are graded."""

import json
import os
from itertools import pairwise
from pathlib import Path

import pytest

from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from grader.sheets.papers import issue_papers
from grader.storage.variant_store import get_version_owner
from tests.support.cli import invoke_cli

OWNERS = [get_version_owner(version) for version in "ABCDEF"]


def issue_versions(directory, exercise, seed=1):
    path = directory / f"exam{seed}.yaml"
    path.write_text(f"id: exam{seed}\nseed: {seed}\nexercises:\n- {{id: q, {exercise}}}\n", encoding="utf-8")
    warnings = issue_papers(load_sheet(path), OWNERS)
    return [load_sheet(path).get_instance(owner).exercises[0] for owner in OWNERS], warnings


def hand_out(*options):
    return invoke_cli("handout", "exam.yaml", "-o", "papers", "--paper", *options)


def grade_marks(table, *options):
    Path("exam.overrides.csv").write_text(table, encoding="utf-8")
    outcome = invoke_cli("grade", "exam.yaml", "-o", "out", "--jobs", 1, *options)
    lines = Path("out/results.jsonl").read_text("utf-8").splitlines() if outcome.exit_code < 2 else []
    return outcome, {record["student"]: record for record in map(json.loads, lines)}


def read_page(student):
    return Path(f"out/feedback/{student}.html").read_text("utf-8")


def get_first_term(version):
    problems = load_sheet("exam.yaml").get_variant(get_version_owner(version)).problems
    return problems["q2"].given["terms"][0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "summarize_solution"),
    [
        ("perceptron/separable", lambda solution: len(solution.get("conflict", ()))),
        ("lgg/subsumes", lambda solution: solution["subsumes"]),
        (
            "perceptron/trace",
            lambda solution: (solution["table"].count("\n"), solution["table"].count("none")),
        ),
    ],
)
def test_versions_are_alike_in_difficulty_and_all_different(tmp_path, kind, summarize_solution, seed):
    instances, warnings = issue_versions(tmp_path, f"kind: {kind}, generate: {{}}", seed)
    assert len({summarize_solution(instance.solution) for instance in instances}) == 1
    assert len({instance.problem_id for instance in instances}) == len(OWNERS)
    assert not warnings


def test_neighbour_with_few_possible_problems_has_another_answer(tmp_path):
    exercise = "kind: basic/choice, generate: {}, given: {options: [x, y, z], expected: a}"
    instances, warnings = issue_versions(tmp_path, exercise)
    assert all(first.solution != second.solution for first, second in pairwise(instances))
    assert not warnings


def test_generator_with_one_problem_is_reported(tmp_path):
    exercise = "kind: perceptron/line, generate: {}, given: {unit: {weights: [1, 2], bias: 1}}"
    [warning] = issue_versions(tmp_path, exercise)[1]
    assert "same" in warning


def test_versions_are_no_students_and_survive_edits_and_more_versions(exam_path):
    hand_out("--versions", 2)
    page = Path("papers/exam-B.html").read_bytes()
    exam_path.write_text(exam_path.read_text().replace("seed: test", "seed: other"))
    hand_out("--versions", 3)
    assert Path("papers/exam-B.html").read_bytes() == page
    store = load_sheet(exam_path).variant_store
    assert (store.students, store.versions) == ([], ["A", "B", "C"])


def test_marks_are_graded_without_a_source_and_pages_show_the_version(exam_path):
    hand_out("--versions", 2)
    table = "student,version,q1,q2,q3\nz1,b,2,4.5,0\nz2,A,2,,1\nz3,,,,\n"
    outcome, records = grade_marks(table, "--roster", "class.csv")
    assert outcome.exit_code == 1
    assert [record["score"] for record in records.values()] == [6.5, None, None]
    assert [review["exercise"] for review in records["z2"]["reviews"]] == ["q2"]
    assert records["z3"]["status"] == "missing"
    assert "Version B" in read_page("z1")
    assert get_first_term("B") in read_page("z1")
    assert get_first_term("A") not in read_page("z1")
    assert "No file" not in read_page("z1") + read_page("z2")


def test_script_without_version_counts_and_shows_no_questions(exam_path):
    hand_out("--versions", 2)
    outcome, records = grade_marks("student,version,q1,q2,q3\nz1,,1,1,1\nz2,EX,,,\n")
    assert (outcome.exit_code, records["z1"]["score"], records["z2"]["status"]) == (0, 3, "excused")
    assert 'class="question"' not in read_page("z1")


def test_named_copy_needs_no_version(exam_path):
    hand_out("--roster", "class.csv")
    _, records = grade_marks("student,q1,q2,q3\nz2,1,1,\n")
    term = load_sheet(exam_path).get_variant("z2").problems["q2"].given["terms"][0]
    assert term in read_page("z2")
    assert term in Path("papers/exam-z2.html").read_text("utf-8")
    assert records["z2"]["score"] is None


def test_typed_answers_are_graded_against_the_version(exam_path):
    hand_out("--versions", 2)
    sheet = load_sheet(exam_path)
    solutions = render_solutions(sheet, sheet.get_instance(OWNERS[1]))
    Path("typed").mkdir()
    for student in ("z1", "z2"):
        Path(f"typed/{student}.yaml").write_text(solutions[solutions.index("q2:") :], encoding="utf-8")
    _, records = grade_marks("student,version,q1\nz1,B,\nz2,A,1\n", "typed")
    statuses = {key: [item["status"] for item in record["exercises"]] for key, record in records.items()}
    assert statuses["z1"] == ["pending", "correct", "correct"]
    assert statuses["z2"][1] != "correct"


def test_edit_after_the_exam_is_reported_and_not_printed(exam_path):
    hand_out("--versions", 2)
    exam_path.write_text(exam_path.read_text().replace("A -> B", "B -> A"))
    outcome, records = grade_marks("student,version,q1,q2,q3\nz1,B,2,4,1\n")
    assert "q3 changed" in outcome.stderr
    assert [finding["code"] for finding in records["z1"]["findings"]] == ["changed-since-printing"]
    stored = Path("exam.variants.jsonl").read_bytes()
    assert hand_out().exit_code == hand_out("--reissue", "q1").exit_code == 2
    assert Path("exam.variants.jsonl").read_bytes() == stored


def test_grade_without_source_or_marks_is_refused(exam_path):
    assert invoke_cli("grade", "exam.yaml", "--roster", "class.csv").exit_code == 2


def test_workers_hand_out_what_one_process_does(exam_path, monkeypatch):
    def hand_out_files(core_count):
        monkeypatch.setattr(os, "process_cpu_count", lambda: core_count)
        Path("exam.variants.jsonl").unlink(missing_ok=True)
        invoke_cli("handout", exam_path, "-o", core_count, "--roster", "class.csv")
        paths = [*sorted(Path(str(core_count)).glob("*/*")), Path("exam.variants.jsonl")]
        return [path.read_bytes() for path in paths]

    Path("class.csv").write_text("\n".join(["id", *(f"s{number}" for number in range(32))]))
    files = hand_out_files(2)
    assert len(files) == 3 * 32 + 1
    assert files == hand_out_files(1)


def test_typed_part_is_not_wrong_while_the_part_that_it_follows_is_not_typed(exam_path):
    exam_path.write_text(
        "id: exam\nexercises:\n- id: q\n  parts:\n"
        "  - {id: a, kind: perceptron/weights, given: {formula: x1 and x2}}\n"
        "  - {id: b, kind: perceptron/line, given: {unit: {from: a}}}\n"
    )
    hand_out()
    Path("typed").mkdir()
    line = "qb: {fires_when: x2 >= 1.75 - x1}\n"
    Path("typed/z1.yaml").write_text(line)
    Path("typed/z2.yaml").write_text("qa: {weights: [4, 4], bias: -7}\n" + line)
    _, records = grade_marks("student,version,qa\nz1,A,1\nz2,A,\n", "typed")
    assert [record["score"] for record in records.values()] == [None, 2]
