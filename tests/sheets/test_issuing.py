"""Problems that are issued without a `seed` depend on a secret, and concurrent runs lose no record."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from grader import load_sheet
from tests.support.cli import GRADER_COMMAND, invoke_cli


def test_issued_problems_cannot_be_computed_from_sheet(course):
    predicted = course.solve_sheet("s1")
    assert course.solve_sheet("s1") == predicted
    assert not course.variants_path.exists()
    course.run_handout("s1")
    first = course.solve_sheet("s1")
    course.variants_path.unlink()
    course.run_handout("s1")
    assert len({predicted, first, course.solve_sheet("s1")}) == 3


def test_sheet_with_seed_issues_predicted_problems(course):
    course.edit_sheet("id: w", "id: w\nseed: x")
    predicted = course.solve_sheet("s1")
    course.run_handout("s1")
    assert course.solve_sheet("s1") == predicted
    assert "secret" not in course.read_records()[0]


def test_answers_to_problems_shown_before_first_issue_require_review(course):
    answers = course.solve_sheet("s1")
    assert course.grade_answers("s1", answers)["score"] == 3
    course.run_handout("s1")
    assert course.grade_answers("s1", answers)["score"] is None


def test_problems_shown_after_first_issue_are_issued_later(course):
    course.run_handout("s1")
    answers = course.solve_sheet("late")
    course.run_handout("late")
    assert course.grade_answers("late", answers)["score"] == 3


def test_file_without_variant_requires_review_if_variants_file_is_lost(course):
    course.run_handout("s1")
    answers = re.sub(r"(?m)^variant:.*", "", course.solve_sheet("s1"))
    assert course.grade_answers("s1", answers)["score"] == 3
    course.variants_path.unlink()
    assert course.grade_answers("s1", answers)["score"] is None


def test_format_1_file_is_kept_and_additions_use_secret(course):
    predicted = course.solve_sheet("late")
    course.run_handout("s1")
    [record] = course.read_records()
    line = json.dumps(
        {"format": 1} | {key: record[key] for key in ("sheet", "student", "variant", "problems")}
    )
    course.variants_path.write_bytes(b"\xef\xbb\xbf" + line.encode() + b"\r\n")
    answers = course.solve_sheet("s1")
    course.run_handout("s1", "late")
    assert course.variants_path.read_text("utf-8-sig").splitlines()[0] == line
    assert course.solve_sheet("s1") == answers
    assert course.solve_sheet("late") != predicted


@pytest.mark.parametrize("student", [None, "practice 1"])
def test_sample_and_practice_problems_ignore_secret(course, student):
    before = load_sheet(course.path).get_instance(student).variant_ids
    course.run_handout("s1")
    assert load_sheet(course.path).get_instance(student).variant_ids == before


@pytest.mark.usefixtures("posix")
def test_variants_file_is_private_until_owner_shares_it(course):
    course.run_handout("s1")
    assert course.variants_path.stat().st_mode & 0o777 == 0o600
    course.variants_path.chmod(0o640)
    course.run_handout("s2")
    assert course.variants_path.stat().st_mode & 0o777 == 0o640


def test_student_files_do_not_contain_secret(course):
    course.run_handout("s1", "s2")
    secret = course.read_records()[0]["secret"].encode()
    result = invoke_cli(
        "bundle", "github", course.path, "-o", "out/repository", "--practice", "--student", "s1"
    )
    assert result.exit_code == 0, result.output
    assert not any(secret in path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    expected = {student: course.solve_sheet(student) for student in ("s1", "s2")}
    course.path = Path("out/repository/sheet/w.yaml")
    assert course.solve_sheet("s1") == expected["s1"]
    assert course.solve_sheet("s2") != expected["s2"]


def test_shared_practice_repository_omits_seed_and_grades_its_own_sample(course):
    course.edit_sheet("id: w", "id: w\nseed: CANARY")
    assert invoke_cli("bundle", "github", course.path, "-o", "repository", "--practice").exit_code == 0
    assert "CANARY" not in Path("repository/sheet/w.yaml").read_text("utf-8")
    result = invoke_cli("check", "repository/sheet/w.yaml", "repository/answers.yaml", "--format", "json")
    assert {exercise["status"] for exercise in json.loads(result.stdout)["exercises"]} == {"blank"}


def test_gradescope_bundle_before_first_issue_is_rejected(course):
    assert invoke_cli("bundle", "gradescope", course.path, "-o", "a.zip").exit_code == 2
    assert not Path("a.zip").exists()


def test_concurrent_handouts_keep_every_record_and_one_secret(course):
    groups = [["shared", *(f"s{run}-{index}" for index in range(15))] for run in range(4)]
    processes = [
        subprocess.Popen(
            [
                *GRADER_COMMAND,
                "handout",
                course.path,
                "-o",
                f"out{run}",
                *(f"--student={name}" for name in group),
            ]
        )
        for run, group in enumerate(groups)
    ]
    assert [process.wait(timeout=120) for process in processes] == [0] * len(groups)
    records = course.read_records()
    assert sorted(record["student"] for record in records) == sorted(set().union(*groups))
    assert sum("secret" in record for record in records) == 1
    for record in records:
        templates = [path.read_text("utf-8") for path in Path().glob(f"out*/{record['student']}/*.yaml")]
        assert templates
        assert all(record["variant"] in template for template in templates)
