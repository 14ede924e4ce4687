"""The Gradescope zip, built and run in a scratch root that is laid out as /autograder is."""

import json
import os
import re
import shutil
import subprocess
from zipfile import ZipFile

import msgspec
import pytest
from openpyxl import Workbook

from grader.integrations.gradescope.run import run_autograder
from grader.storage.errors import SheetError
from tests.integrations.samples import (
    CORRECT,
    ESSAY_SHEET,
    GENERATED_SHEET,
    MALFORMED,
    NOT_YAML,
    SHEET,
    WRONG,
    write_file,
)
from tests.integrations.schemas import GRADESCOPE, get_visible_text, parse_validated
from tests.support.course import invoke_cli

DUE = "2027-03-05T17:00:00.000000-08:00"
ON_TIME, A_DAY_LATE = "2027-03-06T00:59:59.365935Z", "2027-03-05T17:00:01.000000-08:00"
LATE = "late: {per_day: 10%}\n" + SHEET
# Made-up students.
ANN = {"email": "ann@example.edu", "id": 1, "name": "Ann Example", "sid": "007"}
BOB = {"email": "bob@example.edu", "id": 2, "name": "Bob Example", "sid": None}


def extract_bundle(root, sheet, *options):
    assert invoke_cli("bundle", "gradescope", sheet, "-o", root / "autograder.zip", *options).exit_code == 0
    with ZipFile(root / "autograder.zip") as archive:
        for member in archive.infolist():
            os.chmod(archive.extract(member, root / "source"), member.external_attr >> 16)


def write_submission(root, files, users=(ANN,), created_at=ON_TIME, late_due_date=None, previous=()):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        write_file(root / "submission" / name, text)
    assignment = {"due_date": DUE, "late_due_date": late_due_date, "total_points": "3.0"}
    metadata = {
        "created_at": created_at,
        "assignment": assignment,
        "users": users,
        "previous_submissions": previous,
    }
    write_file(root / "submission_metadata.json", json.dumps(metadata))


def read_results(root):
    return parse_validated((root / "results" / "results.json").read_bytes(), GRADESCOPE)


def list_packages(python):
    return subprocess.check_output([python, "-m", "pip", "freeze", "--all"])


@pytest.fixture(scope="module")
def image_environment(posix, tmp_path_factory, system_python, clean_environment):
    """Environment variables with a PATH on which the only Python is 3.10."""
    directory = tmp_path_factory.mktemp("bin")
    write_file(directory / "python3", f'#!/bin/sh\nexec "{system_python}" "$@"\n').chmod(0o755)
    for program in ("bash", "dirname", "mktemp", "rm"):
        (directory / program).symlink_to(shutil.which(program))
    return clean_environment | {"PATH": str(directory)}


@pytest.fixture(scope="module")
def image(tmp_path_factory, system_python, image_environment):
    """The root directory after `setup.sh`, which must leave the system's Python unchanged."""
    root, course = map(tmp_path_factory.mktemp, ["auto grader", "course"])
    extract_bundle(root, write_file(course / "week 9.yaml", SHEET))
    shutil.rmtree(course)
    system_packages = list_packages(system_python)
    subprocess.run(["bash", root / "source" / "setup.sh"], cwd="/", env=image_environment, check=True)
    assert list_packages(system_python) == system_packages
    assert (root / "source/python/lib/python3.15/site-packages/grader_mcp").is_dir()
    shutil.copy(root / "source" / "run_autograder", root)
    return root


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "score", "receipt"),
    [
        ({"answers.yaml": CORRECT}, 3, "2 of 2 answers could be read"),
        ({"answers.yaml": WRONG}, 1, "2 of 2 answers could be read"),
        ({}, 0, "Not graded"),
        ({"hw/My Answers (1).yml.txt": CORRECT, "__MACOSX/._a.yaml": "", "notes.txt": "Hello"}, 3, "2 of 2"),
        ({"answers.yaml": MALFORMED}, 1, "answers.yaml:2: A `[` is not closed"),
        ({"answers.pdf": NOT_YAML}, 0, "The file is a PDF"),
    ],
    ids=["right", "wrong", "missing", "renamed", "broken", "pdf"],
)
def test_bundle_grades_on_image_with_only_python_310(image, image_environment, files, score, receipt):
    write_submission(image, files)
    subprocess.run([image / "run_autograder"], cwd=image, env=image_environment, check=True)
    assert read_results(image)["score"] == score
    assert receipt in get_visible_text(read_results(image))
    assert json.loads(get_visible_text(read_results(image)))[1:] == [[], None]


@pytest.fixture
def grade_upload(tmp_path):
    """Bundles a sheet and runs it in this process."""

    def grade_upload(sheet, answers, overrides=None, **metadata):
        path = write_file(tmp_path / "course" / "sheet.yaml", sheet)
        if overrides:
            write_file(path.with_name("sheet.overrides.csv"), overrides)
        extract_bundle(tmp_path, path)
        write_submission(
            tmp_path, answers if isinstance(answers, dict) else {"answers.yaml": answers}, **metadata
        )
        run_autograder(tmp_path)
        return read_results(tmp_path)

    return grade_upload


@pytest.fixture
def issue_variants(tmp_path):
    """Issues problems, and gives each student's solutions."""

    def issue_variants(*students):
        sheet = write_file(tmp_path / "course" / "sheet.yaml", GENERATED_SHEET)
        roster = write_file(tmp_path / "roster.csv", "\n".join(["id", *students]))
        assert (
            invoke_cli("bundle", "gradescope", sheet, "-o", tmp_path / "a.zip", "--roster", roster).exit_code
            == 0
        )
        return [invoke_cli("solve", sheet, "--student", student).stdout for student in students]

    return issue_variants


def get_visibilities(record):
    return {test["visibility"] for test in record["tests"]}


def strip_header(answers):
    return answers[answers.index("unit:") :]


def test_lateness_comes_from_the_metadata(grade_upload):
    assert grade_upload(LATE, CORRECT)["score"] == 3
    late = grade_upload(
        LATE, CORRECT, created_at=A_DAY_LATE, late_due_date="2027-03-09T17:00:00.000000-08:00"
    )
    assert (late["score"], get_visibilities(late)) == (2.7, {"after_due_date"})
    assert "1 day late" in late["output"]


def test_extension_removes_penalty_and_delays_release(grade_upload):
    on_gradescope = ANN | {"assignment": {"due_date": "2027-03-08T17:00:00.000000-08:00"}}
    first = grade_upload(LATE, CORRECT, created_at=A_DAY_LATE, users=[on_gradescope])
    overrides = "student,due\n007,2027-03-08 17:00 -08:00\n"
    second = grade_upload(LATE, CORRECT, overrides, created_at=A_DAY_LATE)
    for record in (first, second):
        assert (record["score"], get_visibilities(record)) == (3, {"after_published"})
    other = grade_upload(LATE, CORRECT, overrides, created_at=A_DAY_LATE, users=[BOB])
    assert (other["score"], get_visibilities(other)) == (2.7, {"after_due_date"})


def test_later_sheet_due_date_delays_release(grade_upload):
    assert get_visibilities(grade_upload("due: 2027-04-01 17:00 UTC\n" + SHEET, CORRECT)) == {
        "after_published"
    }


def test_solutions_wait_until_published_even_with_release_at_once(grade_upload):
    record = grade_upload("release: at_once\nfeedback: solution\n" + SHEET, WRONG)
    assert {test["visibility"] for test in record["tests"] if "full marks" in test["output"]} == {
        "after_published"
    }


def test_workbook_overrides_are_bundled(grade_upload, tmp_path):
    workbook = Workbook()
    for row in (["student", "exercise", "score"], ["ann@example.edu", "unit", 1.5]):
        workbook.active.append(row)
    (tmp_path / "course").mkdir()
    workbook.save(tmp_path / "course/sheet.overrides.xlsx")
    assert grade_upload(SHEET, WRONG)["score"] == 2.5


def test_later_sheet_due_date_removes_penalty(grade_upload):
    assert grade_upload("due: 2027-04-01 17:00 UTC\n" + LATE, CORRECT, created_at=A_DAY_LATE)["score"] == 3


def test_overrides_under_all_ids_of_a_group_form_one_history(grade_upload):
    rows = "student,exercise,score\nbob@example.edu,unit,0\n007,unit,1\nann@example.edu,gate,0.5\n"
    assert grade_upload(SHEET, CORRECT, rows, users=[ANN, BOB])["score"] == 1.5


@pytest.mark.parametrize("name", ["007", "ann", "Bob@example.edu"])
def test_file_may_name_any_id_of_its_submitters(grade_upload, name):
    with_name, without_name = (
        grade_upload(SHEET, f"{CORRECT}{header}", users=[ANN, BOB]) for header in (f"student: {name}\n", "")
    )
    assert with_name == without_name


def test_release_at_once_shows_everything(grade_upload):
    assert "The sum is" in get_visible_text(grade_upload("release: at_once\n" + SHEET, WRONG))


def test_manual_marks_are_included_in_gradescope_score(grade_upload):
    answers = CORRECT + "why: Because.\n"
    waiting = grade_upload(ESSAY_SHEET, answers)
    assert (waiting["score"], waiting["extra_data"]["complete"]) == (3, False)
    marked = grade_upload(
        ESSAY_SHEET, answers, "student,exercise,score,comment\nann@example.edu,why,2,Too short\n"
    )
    assert (marked["score"], marked["extra_data"]["complete"]) == (5, True)
    assert "Too short" in marked["tests"][2]["output"]
    assert "Too short" not in get_visible_text(marked)
    with_total = grade_upload(
        ESSAY_SHEET, NOT_YAML, "student,exercise,score,comment\nann@example.edu,total,4,Neat work\n"
    )
    assert with_total["score"] == 4
    assert "Neat work" in with_total["tests"][-1]["output"]
    assert "Neat work" not in get_visible_text(with_total)


@pytest.mark.parametrize("name", ["Ann@Example.edu", "007"])
def test_upload_is_graded_against_submitters_issued_variant(grade_upload, issue_variants, name):
    anns, bobs = issue_variants(name, "bob@example.edu")
    reseeded = GENERATED_SHEET.replace("hush-hush", "as if the generator had changed")
    assert grade_upload(reseeded, anns)["score"] == grade_upload(reseeded, strip_header(anns))["score"] == 1
    assert grade_upload(reseeded, bobs)["output"].startswith("Not graded")
    assert grade_upload(reseeded, bobs, users=[ANN, BOB])["score"] == 1
    assert grade_upload(reseeded, bobs, users=[])["score"] == 1


def test_student_without_issued_variant_is_not_graded(grade_upload, issue_variants):
    [answers] = issue_variants("z1234567")
    assert (
        "No problems were issued to `ann@example.edu`"
        in grade_upload(GENERATED_SHEET, strip_header(answers))["output"]
    )


def test_student_id_selects_variant_if_none_is_issued(grade_upload, tmp_path):
    sheet = "student_id: SID\n" + GENERATED_SHEET
    answers = invoke_cli("solve", write_file(tmp_path / "s.yaml", sheet), "--student", "007").stdout
    assert grade_upload(sheet, strip_header(answers))["score"] == 1


def test_upload_of_several_files_grades_the_one_with_answers(grade_upload):
    template = "unit:\n  weights:\n  bias:\ngate:\n"
    assert (
        grade_upload(SHEET, {"answers.yaml": template, "mine.yaml": CORRECT, "copy.yaml": CORRECT})["score"]
        == 3
    )
    assert grade_upload(SHEET, {"a.yaml": WRONG, "b.yaml": CORRECT})["output"].startswith("Not graded")


def test_failed_run_removes_previous_results(grade_upload, tmp_path):
    grade_upload(SHEET, CORRECT)
    write_file(tmp_path / "submission_metadata.json", "{")
    with pytest.raises(msgspec.DecodeError):
        run_autograder(tmp_path)
    assert not (tmp_path / "results" / "results.json").exists()


AT_ONCE = "release: at_once\n"
ESSAY = "why: Because.\n"
EARLIER = "2027-03-01T10:00:00.000000-08:00"
EARLIEST = "2027-02-01T10:00:00.000000-08:00"


def as_previous(results, time=EARLIER):
    return {"submission_time": time, "score": results["score"], "autograder_error": False, "results": results}


def is_total_visible(results):
    return json.loads(get_visible_text(results))[2] is not None


def list_review_outputs(results):
    return [test["output"] for test in results["tests"] if test["name"] == "Requires manual review"]


@pytest.mark.parametrize(
    "upload",
    [
        {},
        {"answers.pdf": NOT_YAML},
        {"a.yaml": WRONG, "b.yaml": CORRECT},
        "sheet: week8\n" + CORRECT,
        "unit:\ngate:\n",
        "unit: [\ngate: [\n",
    ],
    ids=["missing", "pdf", "several", "other-sheet", "blank", "unparsable"],
)
def test_ungradable_uploads_keep_last_gradable_score(grade_upload, upload):
    results = grade_upload(SHEET, WRONG)
    for _ in range(2):
        results = grade_upload(SHEET, upload, previous=[as_previous(results)])
        assert results["score"] == 1
        assert [test.get("score") for test in results["tests"]] == [0, 1, None]
        assert json.loads(get_visible_text(results))[1:] == [[], None]


def test_gradable_upload_replaces_higher_score(grade_upload):
    assert grade_upload(SHEET, MALFORMED, previous=[as_previous(grade_upload(SHEET, CORRECT))])["score"] == 1


def test_gradable_zero_is_kept_over_earlier_higher_score(grade_upload):
    zero = grade_upload(SHEET, "unit: {weights: [1, 1], bias: 5}\n")
    previous = [as_previous(zero), {"submission_time": EARLIEST, "score": 3.0}]
    assert grade_upload(SHEET, NOT_YAML, previous=previous)["score"] == 0


@pytest.mark.parametrize(
    "latest",
    [
        {"score": 0.0, "autograder_error": True, "results": None},
        {"score": None, "results": {}},
        {"score": 0.0, "results": {"output": "Timed out."}},
        {"score": 0.0, "results": {"extra_data": {"complete": False}, "tests": [{"name": "unit"}]}},
        {"score": 1.0, "submission_time": "2027-04-01T10:00:00Z"},
    ],
    ids=["error", "no-score", "timeout", "format-1-ungraded", "later-in-regrade"],
)
def test_previous_submission_without_gradable_score_is_skipped(grade_upload, latest):
    previous = [{"submission_time": EARLIER} | latest, {"submission_time": EARLIEST, "score": "2.5"}]
    assert grade_upload(SHEET, NOT_YAML, previous=previous)["score"] == 2.5


def test_upload_past_late_limit_keeps_earlier_score(grade_upload):
    sheet = "late: {per_day: 10%, max_days: 1}\n" + SHEET
    previous = [as_previous(grade_upload(sheet, WRONG))]
    assert grade_upload(sheet, CORRECT, created_at="2027-03-09T00:00:00Z", previous=previous)["score"] == 1


def test_kept_tests_respect_later_extension(grade_upload):
    extended = ANN | {"assignment": {"due_date": "2027-03-08T17:00:00.000000-08:00"}}
    results = grade_upload(
        SHEET, NOT_YAML, users=[extended], previous=[as_previous(grade_upload(SHEET, WRONG))]
    )
    assert get_visibilities(results) == {"after_published"}


def test_manual_total_replaces_kept_score(grade_upload):
    previous = [as_previous(grade_upload(SHEET, CORRECT))]
    assert (
        grade_upload(SHEET, NOT_YAML, "student,exercise,score\n007,total,2\n", previous=previous)["score"]
        == 2
    )


def test_crash_keeps_earlier_score(grade_upload, tmp_path):
    write_submission(tmp_path, {"answers.yaml": CORRECT}, previous=[as_previous(grade_upload(SHEET, WRONG))])
    write_file(tmp_path / "source/sheet/sheet.yaml", "exercises: 3")
    with pytest.raises(SheetError):
        run_autograder(tmp_path)
    assert read_results(tmp_path)["score"] == 1
    assert list_review_outputs(read_results(tmp_path))


@pytest.mark.parametrize(
    ("sheet", "answers", "requires_review"),
    [
        (ESSAY_SHEET, CORRECT + ESSAY, False),
        (SHEET, CORRECT + "unit: {weights: [2, 2], bias: -3}\n", True),
        (SHEET, CORRECT.replace("unit:", "unti:"), True),
        (SHEET, NOT_YAML, True),
        (SHEET, {}, True),
    ],
    ids=["essay", "answered-twice", "unknown-key", "pdf", "missing"],
)
def test_incomplete_total_is_hidden(grade_upload, sheet, answers, requires_review):
    results = grade_upload(AT_ONCE + sheet, answers)
    assert "after_published" in get_visibilities(results)
    assert not is_total_visible(results)
    assert not re.search(r"Total|So far", results["output"])
    assert bool(list_review_outputs(results)) == requires_review


def test_complete_total_is_visible(grade_upload):
    assert is_total_visible(grade_upload(AT_ONCE + SHEET, WRONG))


@pytest.mark.parametrize("essay", [ESSAY, ""], ids=["answered", "blank"])
def test_essay_is_outside_autograder_points(grade_upload, essay):
    results = grade_upload(ESSAY_SHEET, CORRECT + essay)
    assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == 3


def test_bundle_prints_autograder_points_and_manual_questions(tmp_path):
    sheet = write_file(tmp_path / "s.yaml", ESSAY_SHEET.replace("points: 3", "points: 4.5"))
    output = invoke_cli("bundle", "gradescope", sheet, "-o", tmp_path / "a.zip").stdout
    assert re.findall(r"points to (\d+)|  (why: .*)", output) == [("3", ""), ("", "why: 4.5")]


def test_penalty_beyond_autograder_score_requires_review(grade_upload):
    results = grade_upload("late: {per_day: 50%}\n" + ESSAY_SHEET, WRONG + ESSAY, created_at=A_DAY_LATE)
    [output] = list_review_outputs(results)
    assert (results["score"], re.findall(r"by (\d+)", output)) == (0, ["2"])


def test_mark_without_hash_does_not_apply_to_changed_answer(grade_upload):
    rows = "student,exercise,score\n007,unit,2\n"
    marked = grade_upload(SHEET, WRONG, rows)
    assert marked["score"] == grade_upload(SHEET, WRONG, rows, previous=[as_previous(marked)])["score"] == 3
    changed = grade_upload(SHEET, WRONG.replace("-1", "7"), rows, previous=[as_previous(marked)])
    assert (changed["score"], changed["extra_data"]["complete"]) == (1, False)


def test_group_file_that_names_no_variant_requires_review(grade_upload, issue_variants):
    _, answers = issue_variants("ann@example.edu", "bob@example.edu")
    assert not list_review_outputs(grade_upload(GENERATED_SHEET, answers, users=[ANN, BOB]))
    assert list_review_outputs(grade_upload(GENERATED_SHEET, strip_header(answers), users=[ANN, BOB]))
