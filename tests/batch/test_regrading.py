import errno
import subprocess
from pathlib import Path

import pytest

from grader.storage.results_directory import ResultsDirectory
from tests.support.cli import GRADER_COMMAND
from tests.support.course import RIGHT, SHEET, WRONG, CourseFixture, invoke_cli, snapshot_directory


@pytest.fixture
def course(tmp_path):
    """A graded course. `snapshot` has its results."""
    course = CourseFixture(tmp_path)
    course.source = course.write_directory({"z1.yaml": RIGHT, "z2.yaml": WRONG, "z3.yaml": "q2: Because.\n"})
    course.grade(course.source)
    course.snapshot = snapshot_directory(course.results)
    return course


def edit_sheet(course, old, new):
    course.write("week9.yaml", course.sheet.read_text().replace(old, new))


def test_identical_run_changes_no_byte(course):
    assert "No mark changed." in course.grade(course.source).stdout
    assert snapshot_directory(course.results) == course.snapshot


def test_dry_run_lists_the_same_changes_and_writes_nothing(course):
    edit_sheet(course, "A and B", "A or B")
    course.write_directory({"z3.yaml": WRONG, "z4.yaml": WRONG})
    dry_run_output = course.grade(course.source, "--dry-run").stdout
    assert snapshot_directory(course.results) == course.snapshot
    for output in (dry_run_output, course.grade(course.source).stdout):
        assert "z1: 2 / 5 → 0 / 5 (q1 2 → 0: the sheet or the grader changed)" in output
        assert "z3: no total → 2 / 5 (q1 0 → 2 and q2 pending → 0: the answer changed)" in output
        assert "z4: new, 2 / 5" in output


def test_unchanged_answer_in_changed_file_is_not_given_as_the_cause(course):
    edit_sheet(course, "A and B", "A or B")
    course.write_directory({"z1.yaml": f"# resubmitted\n{RIGHT}"})
    assert (
        "z1: 2 / 5 → 0 / 5 (q1 2 → 0: the sheet or the grader changed)" in course.grade(course.source).stdout
    )


def test_withheld_total_is_explained_by_its_review(course):
    course.write_directory({"z1.yaml": f"{RIGHT}Question 2: Because.\n"})
    assert "z1: 2 / 5 → no total (Line 2: `Question 2`" in course.grade(course.source).stdout


def test_first_dry_run_creates_no_directory(course):
    invoke_cli("grade", course.sheet, course.source, "-o", course.root / "new", "--dry-run")
    assert not (course.root / "new").exists()


def test_default_output_directory_has_the_sheet_name(course, monkeypatch):
    monkeypatch.chdir(course.source)
    invoke_cli("grade", course.sheet, ".")
    assert (course.source / "results/week9/grades.csv").read_bytes() == course.snapshot["grades.csv"]


def delete_submission(course):
    (course.source / "z2.yaml").unlink()
    return "Graded before, but in none of these sources: `z2`"


def change_sheet_id(course):
    edit_sheet(course, "week9", "week10")
    return "the sheet `week9`, not of `week10`"


def fill_to_mark_in_results(course):
    course.write("results/to-mark.csv", course.read("to-mark.csv").replace("z3,q2,,", "z3,q2,3,"))
    return "to-mark.csv has been filled in (line 2)"


def write_foreign_page(course):
    course.write_directory({"z4.yaml": RIGHT})
    course.write("results/feedback/z4.html", "my own")
    return "did not write `feedback/z4.html`"


def truncate_records(course):
    course.write("results/results.jsonl", course.read("results.jsonl")[:-20])
    return "results.jsonl:3:"


def open_grades_in_spreadsheet(course):
    course.write_directory({"z2.yaml": RIGHT})
    course.write("results/.~lock.grades.csv#", "")
    return "grades.csv is open in a spreadsheet"


@pytest.mark.parametrize(
    "create_conflict",
    [
        delete_submission,
        change_sheet_id,
        fill_to_mark_in_results,
        write_foreign_page,
        truncate_records,
        open_grades_in_spreadsheet,
    ],
)
def test_overwrite_conflict_requires_force(course, create_conflict):
    message = create_conflict(course)
    snapshot = snapshot_directory(course.results)
    process = course.grade(course.source)
    assert process.exit_code == 2 and message in process.stderr
    assert snapshot_directory(course.results) == snapshot
    assert course.grade(course.source, "--force").exit_code == 1
    assert snapshot_directory(course.results) != snapshot


def test_student_who_becomes_missing_is_a_conflict(course):
    message = delete_submission(course)
    assert (
        message in course.grade(course.source, "--roster", course.write("r.csv", "id\nz1\nz2\nz3\n")).stderr
    )


def test_student_who_left_the_roster_is_named_as_such(course):
    process = course.grade(course.source, "--roster", course.write("r.csv", "id\nz1\nz3\n"))
    assert "`z2`. Their files now match nobody on the roster" in process.stderr


def test_foreign_files_are_neither_replaced_nor_deleted(course):
    foreign_files = {"notes.txt": b"my own", "feedback/general.html": b"my own"}
    course.write_directory(foreign_files, "results")
    course.grade(course.source, "--no-pages")
    assert snapshot_directory(course.results).items() >= foreign_files.items()
    assert not (course.results / "feedback/z1.html").exists()
    other_directory = course.write_directory({"grades.csv": "my own"}, "other")
    assert invoke_cli("grade", course.sheet, course.source, "-o", other_directory).exit_code == 2
    assert snapshot_directory(other_directory) == {"grades.csv": b"my own"}


@pytest.mark.usefixtures("posix")
def test_failed_write_names_its_file_and_leaves_results_unchanged(course):
    course.write_directory({"z2.yaml": RIGHT})
    command = [*GRADER_COMMAND, "grade", course.sheet, course.source, "-o", course.results]
    # The shell's limit on file size makes writing a feedback page fail, as a full disk does.
    process = subprocess.run(
        ["sh", "-c", 'ulimit -f 8; "$@"', "sh", *command], capture_output=True, text=True
    )
    assert process.returncode == 2 and "feedback/z1.html: File too large" in process.stderr
    assert snapshot_directory(course.results) == course.snapshot
    assert not list(course.results.glob(".*"))


def test_file_that_cannot_be_replaced_fails_the_run_before_any_is(course):
    course.write_directory({"z2.yaml": RIGHT})
    (course.results / "report.html").unlink()
    (course.results / "report.html").mkdir()
    process = course.grade(course.source)
    assert process.exit_code == 2 and "report.html" in process.stderr
    assert snapshot_directory(course.results).items() <= course.snapshot.items()


def test_concurrent_runs_wait_and_then_read_the_newest_inputs(course):
    command = [*GRADER_COMMAND, "grade", course.sheet, course.source, "-o", course.results]
    with ResultsDirectory(course.results).lock():
        processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
        with pytest.raises(subprocess.TimeoutExpired):
            processes[0].wait(timeout=2)
        course.write_overrides("student,exercise,score\nz3,q2,3\n")
    outputs = [process.communicate(timeout=120)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sorted("No mark changed." in output for output in outputs) == [False, True, True]
    assert course.scores["z3"] == 3 and not list(course.results.glob(".*"))


@pytest.mark.parametrize("move_count", [0, 1, 5, 7])
def test_interrupted_move_is_finished_by_next_command(course, monkeypatch, move_count):
    course.write_directory({"z2.yaml": RIGHT})
    invoke_cli("grade", course.sheet, course.source, "-o", course.root / "expected")
    # The first move, of the staging directory, commits the results.
    allowed_moves, replace_path = iter(range(1 + move_count)), Path.replace

    def replace_or_fail(path, target):
        if next(allowed_moves, None) is None:
            raise OSError(errno.EIO, "Interrupted")
        return replace_path(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_or_fail)
        assert course.grade(course.source).exit_code == 2
    course.grade(course.source, "--dry-run")
    assert snapshot_directory(course.results) == snapshot_directory(course.root / "expected")


def test_student_dropped_by_force_is_listed_as_a_change(course):
    delete_submission(course)
    assert "z2: 0 / 5 → no longer in the class" in course.grade(course.source, "--force").stdout


def test_reassigned_or_ignored_file_drops_nobody(tmp_path):
    course = CourseFixture(tmp_path)
    source = course.write_zip({"li_11_5_a.yaml": RIGHT, "notes.pdf": "%PDF"})
    course.grade(source)
    course.write_overrides("student,file,comment\n,notes.pdf,My own\n")
    process = course.grade(source, "--roster", course.write("class.csv", "id,canvas id\nz1,11\n"))
    assert process.exit_code == 0 and course.scores == {"z1": 2}


def test_sheets_without_id_are_distinguished_by_title(tmp_path):
    text = SHEET.format(terms="").replace("id: week9", "")
    course = CourseFixture(tmp_path, sheet=text)
    source = course.write_directory({"z1.yaml": RIGHT})
    course.grade(source)
    course.sheet = course.write("other/week9.yaml", text.replace("Week 9", "Resit"))
    assert "results of `Week 9`, not of `Resit`" in course.grade(source).stderr


def rename_essay(course):
    edit_sheet(course, "id: q2", "id: essay")
    edit_sheet(course, "exercises:", "renamed: {q2: essay}\nexercises:")


def test_renamed_exercise_is_not_listed_as_a_change(course):
    rename_essay(course)
    assert "No mark changed." in course.grade(course.source).stdout


def test_mark_without_hash_stays_with_its_answer_when_exercise_is_renamed(course):
    course.write_overrides("student,exercise,score\nz3,q2,3\n")
    course.grade(course.source)
    rename_essay(course)
    course.write("in/z3.yaml", "q2: Another reason.\n")
    course.grade(course.source)
    assert course.list_review_reasons() == {"z3": ["answer-changed"]}


def test_mark_without_hash_stays_with_its_answer_when_sheet_is_renamed(course, monkeypatch):
    monkeypatch.chdir(course.write("elsewhere/empty", "").parent)
    course.write_overrides("student,exercise,score\nz3,q2,3\n")
    assert invoke_cli("grade", course.sheet, course.source).exit_code == 0
    edit_sheet(course, "id: week9", "id: week10\nformer_ids: [week9]")
    course.write("in/z3.yaml", "q2: Another reason.\n")
    assert invoke_cli("grade", course.sheet, course.source).exit_code == 1


def test_indented_answer_keeps_its_mark_when_exercise_is_renamed(course):
    course.write("in/z3.yaml", "q1:\n  weights: [1, 1]\n  bias: -1.5\n  q2: Because.\n")
    course.write_overrides("student,exercise,score\nz3,q2,3\n")
    course.grade(course.source)
    assert course.scores["z3"] == 5
    edit_sheet(course, "id: q1", "id: gate")
    edit_sheet(course, "exercises:", "renamed: {q1: gate}\nexercises:")
    course.grade(course.source)
    assert course.scores["z3"] == 5
