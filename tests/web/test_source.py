"""`grader serve --source`: marking a download in the console."""

import re
from base64 import b64decode
from pathlib import Path

import pytest

from grader.storage.archives import build_zip
from tests.support.cli import invoke_cli
from tests.support.course import parse_csv_rows
from tests.web.app_fixture import DUE, LATE
from tests.web.console.client import ConsoleClient
from tests.web.course import read_instructor_token, read_results, write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: essay, kind: manual, prompt: Why, points: 4}
"""
CANVAS_ROSTER = 'Student,ID,SIS Login ID,Section\n"One, Made-up",11,s1,odd\n"Two, Made-up",12,s2,even\n'
ANSWERS = b"and: {weights: [1, 1], bias: -2}\nessay: Because.\n"


def record_mark(console, student, score):
    page = console.get_page("answer", exercise="essay", student=student)
    fields = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page))
    return console.post("answer", fields | {"score": score}, exercise="essay", student=student)


def list_scores():
    invoke_cli("grade", "week.yaml", "download.zip", "--roster", "roster.csv", "--no-pages", "-j", "1")
    return [record["score"] for record in read_results(Path("results/week")).values()]


def test_download_is_marked_in_the_console_and_followed_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = [*write_course(tmp_path, exercises=EXERCISES, week=""), "--staff", "staff.csv"]
    (tmp_path / "roster.csv").write_text(CANVAS_ROSTER)
    files = {"onemadeup_11_901_answers.yaml": ANSWERS, "unknown_99_902_answers.yaml": ANSWERS + b"# Mine\n"}
    (tmp_path / "download.zip").write_bytes(build_zip(files))
    with ServerProcess(tmp_path, *arguments, "--source", "download.zip") as server:
        console = ConsoleClient(server, read_instructor_token(tmp_path))
        assert not list(tmp_path.glob("attempts.links*"))
        assert "unknown_99_902" in console.get_page("marking")
        assert record_mark(console, "s1", "3")["code"] == 200
        assert list_scores() == [5, None]

        (tmp_path / "week.overrides.csv").write_text("student,file\ns2,unknown_99_902_answers.yaml\n")
        assert "unknown_99_902" not in console.get_page("marking")
        assert record_mark(console, "s2", "1")["code"] == 200
        assert list_scores() == [5, 3]

        (tmp_path / "download.zip").write_bytes(b"PK")
        assert "stay in force" in console.get_page("marking")
        files["onemadeup_11_903_answers.yaml"] = ANSWERS.replace(b"Because", b"Since")
        del files["onemadeup_11_901_answers.yaml"]
        (tmp_path / "download.zip").write_bytes(build_zip(files))
        assert "Since." in console.get_page("answer", exercise="essay", student="s1")
        assert list_scores() == [None, 3]


def write_moodle_download(directory, status, time):
    (directory / "roster.csv").write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission)\n"
        f'Participant 7,Made-up One,s1@example.edu,"Submitted for grading - {status}",,6,"{time}"\n'
    )
    files = {"Made-up One_7_assignsubmission_file/answers.yaml": ANSWERS + f"# {time}\n".encode()}
    (directory / "download.zip").write_bytes(build_zip(files))


def download_grades(console):
    """Return the console's grades, after checking that they are those of `grade`."""
    list_scores()
    data = b64decode(console.post("download-marks")["download"]["content"])
    assert data == Path("results/week/grades.csv").read_bytes()
    return [float(row["score"]) for row in parse_csv_rows(data)]


def test_moodle_download_follows_the_times_in_its_worksheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = write_course(tmp_path, exercises=EXERCISES, week=f"{DUE}\n{LATE}")
    write_moodle_download(tmp_path, "", "Wednesday, 5 March 2025, 4:00 PM")
    with ServerProcess(tmp_path, *arguments, "--source", "download.zip") as server:
        console = ConsoleClient(server, read_instructor_token(tmp_path))
        record_mark(console, "s1@example.edu", "4")
        assert download_grades(console) == [6]
        write_moodle_download(tmp_path, "1 hour late", "Wednesday, 5 March 2025, 6:00 PM")
        assert download_grades(console) == [5.4]
        extension = "Extension granted until: Friday, 7 March 2025, 5:00 PM"
        write_moodle_download(tmp_path, extension, "Wednesday, 5 March 2025, 6:00 PM")
        assert download_grades(console) == [6]
        assert "7 Mar 2025, 17:00 UTC (extension)" in console.get_page("student", student="s1@example.edu")


def test_blackboard_download_takes_an_extension_from_the_console(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = write_course(tmp_path, {"j_smith": "Made-up"}, EXERCISES, week=f"{DUE}\n{LATE}")
    files = {"Week_9_j_smith_attempt_2025-03-05-18-00-00_answers.yaml": ANSWERS}
    (tmp_path / "download.zip").write_bytes(build_zip(files))
    with ServerProcess(tmp_path, *arguments, "--source", "download.zip") as server:
        console = ConsoleClient(server, read_instructor_token(tmp_path))
        record_mark(console, "j_smith", "4")
        assert download_grades(console) == [5.4]
        console.post("grant-extension", {"due": "2025-03-06T12:00"}, student="j_smith")
        assert download_grades(console) == [6]
        assert "submit elsewhere" in console.get_page("overview")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--source", "files"], "need --roster"),
        (["--roster", "roster.csv", "--source", "absent.zip"], "absent.zip"),
        (["other.yaml", "--roster", "roster.csv", "--source", "files"], "one sheet"),
    ],
)
def test_unusable_source_stops_the_server(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path, exercises=EXERCISES, week="", other="")
    with pytest.raises(RuntimeError, match=cause):
        ServerProcess(tmp_path, "week.yaml", *arguments)
