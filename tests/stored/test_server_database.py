"""The stored attempts, drafts and links, through the server's API and `grade`."""

import json
import re
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.stored.records import read_csv, read_marks
from tests.support.cli import GRADER_COMMAND, run_cli
from tests.support.waiting import wait_until
from tests.web.console.client import ConsoleClient
from tests.web.course import read_instructor_token, read_results
from tests.web.server_process import ServerProcess

DIRECTORY = Path(__file__).with_name("format-1") / "every-kind"
EXPECTED_PAGES = json.loads((DIRECTORY / "expected-pages.json").read_bytes())
LINKS = {row["student"]: row["link"] for row in read_csv(DIRECTORY / "attempts.links.csv")}


@pytest.fixture(scope="module")
def server_directory(tmp_path_factory):
    return shutil.copytree(DIRECTORY, tmp_path_factory.mktemp("server") / "every-kind")


@pytest.fixture(scope="module")
def send_request(server_directory):
    """A function that sends a request with a link's key, and returns the HTTP status and the JSON."""
    log_path = server_directory / "server.log"
    command = [*GRADER_COMMAND, "serve", "kinds.yaml", "--roster", "roster.csv", "--port", "0"]

    def find_port():
        output = log_path.read_text("utf-8")
        assert process.poll() is None, output
        return re.search(r"http://127\.0\.0\.1:(\d+)/", output)

    def send(link, path, body=None):
        key = link.strip().partition("#key=")[2]
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("POST" if body else "GET", path, body and body.encode(), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    with (
        open(log_path, "wb") as log,
        subprocess.Popen(command, cwd=server_directory, stdout=log, stderr=log) as process,
    ):
        try:
            port = int(wait_until(find_port, "the server prints its address")[1])
            yield send
        finally:
            process.terminate()


def fetch_questions(send_request, student):
    status, page = send_request(LINKS[student], "/api/sheet?sheet=kinds")
    assert status == 200, page
    return {question["id"]: question for question in page["questions"]}


def get_attempts_left(standing):
    return int(re.search(r"\d+", standing["attempts"])[0])


@pytest.mark.parametrize("student", EXPECTED_PAGES)
def test_stored_link_opens_stored_drafts_and_attempts(send_request, student):
    actual = {
        exercise_id: {
            "draft": question["draft"],
            "status": question["standing"].get("status"),
            "attempts_left": get_attempts_left(question["standing"]),
        }
        for exercise_id, question in fetch_questions(send_request, student).items()
    }
    assert actual == EXPECTED_PAGES[student]


def test_stored_draft_of_every_kind_is_recognized_as_the_submitted_answer(send_request):
    for exercise_id, question in fetch_questions(send_request, "s1").items():
        expected = EXPECTED_PAGES["s1"][exercise_id]
        assert question["standing"]["about"] == expected["draft"], exercise_id
        path = f"/api/submit?sheet=kinds&exercise={exercise_id}"
        status, reply = send_request(LINKS["s1"], path, expected["draft"])
        assert status == 200, reply
        assert get_attempts_left(reply) == expected["attempts_left"], exercise_id


def test_stored_revoked_link_is_refused_and_its_replacement_is_accepted(send_request):
    [replacement] = read_csv(DIRECTORY / "attempts.links-2.csv")
    assert send_request(LINKS["s4"], "/api/sheet?sheet=kinds")[0] == 401
    assert send_request(replacement["link"], "/api/sheet?sheet=kinds")[0] == 200


def test_stored_instructor_link_alone_opens_the_report(send_request):
    link = (DIRECTORY / "attempts.instructor.txt").read_text()
    status, report = send_request(link, "/api/console/report?sheet=kinds")
    assert status == 200
    assert "Made-up student 4" in json.dumps(report)
    assert send_request(LINKS["s1"], "/api/console/report?sheet=kinds")[0] == 403


@pytest.mark.usefixtures("send_request")
def test_server_on_stored_database_issues_no_new_links_or_variants(server_directory):
    for pattern in ("attempts.links*.csv", "*.variants.jsonl"):
        actual, expected = (
            {path.name: path.read_bytes() for path in directory.glob(pattern)}
            for directory in (server_directory, DIRECTORY)
        )
        assert actual == expected


def test_grade_of_stored_database_gives_the_stored_marks(format_1):
    directory = format_1 / "every-kind"
    arguments = ("kinds.yaml", "attempts.sqlite", "--roster", "roster.csv", "-o", "graded", "--no-pages")
    run_cli("grade", *arguments, cwd=directory, exit_codes=[0])
    assert read_marks(directory / "graded/results.jsonl") == read_marks(DIRECTORY / "expected-results.jsonl")


def test_migrated_database_keeps_its_marks_and_takes_a_history(format_1):
    directory, expected = format_1 / "every-kind", read_marks(DIRECTORY / "expected-results.jsonl")
    arguments = ("kinds.yaml", "attempts.sqlite", "--roster", "roster.csv", "-o", "graded", "--no-pages")
    with ServerProcess(directory, "kinds.yaml", "--roster", "roster.csv") as server:
        run_cli("grade", *arguments, cwd=directory, exit_codes=[0])
        assert read_marks(directory / "graded/results.jsonl") == expected
        console = ConsoleClient(server, read_instructor_token(directory))
        assert console.post("excuse-student", sheet="kinds", student="s1")["code"] == 200
    run_cli("grade", *arguments, cwd=directory, exit_codes=[0])
    assert read_results(directory / "graded")["s1"]["status"] == "excused"


@pytest.mark.parametrize("is_generated", [True, False])
def test_stored_attempt_at_changed_problem_alone_requires_review(
    format_1, server_directory, send_request, is_generated
):
    """A fixed problem is known only once the server has opened the database. A variant names its problems."""
    directory = format_1 / "every-kind"
    if is_generated:
        exercise_id, database_path = "generated", directory / "attempts.sqlite"
        run_cli(
            "handout",
            "kinds.yaml",
            "--student",
            "s1",
            "-o",
            "out",
            "--reissue",
            exercise_id,
            cwd=directory,
            exit_codes=[0],
        )
    else:
        exercise_id, database_path = "cnf-convert", server_directory / "attempts.sqlite"
        sheet_path = directory / "kinds.yaml"
        sheet_path.write_bytes(sheet_path.read_bytes().replace(b"P -> (Q and not R)", b"P -> (Q and R)"))
    run_cli("grade", "kinds.yaml", database_path, "-o", "graded", "--no-pages", cwd=directory, exit_codes=[1])
    exercises = read_marks(directory / "graded/results.jsonl")["s1"]["exercises"]
    assert [exercise["id"] for exercise in exercises if exercise["status"] != "correct"] == [exercise_id]
