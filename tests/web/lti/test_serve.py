"""`grader serve --lti` as a process."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
import requests

from grader.grading.answer_files import parse_answer_file
from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from grader.storage.database import Database
from grader.web.forms.form_import import build_form_value
from tests.support.cli import invoke_cli
from tests.support.waiting import wait_until
from tests.web.console.client import ConsoleClient
from tests.web.course import CORRECT, read_instructor_token, read_results, write_course
from tests.web.lti.lti_fixture import EXERCISES, write_platforms
from tests.web.lti.mock_platform import MockPlatform
from tests.web.lti.server_process import launch_student, start_lti_server
from tests.web.server_process import ServerProcess


@pytest.fixture
def platform(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    platform = MockPlatform()
    write_course(tmp_path, exercises=EXERCISES, week="")
    write_platforms(tmp_path, platform.build_entry())
    with closing(platform.server):
        yield platform
    assert platform.violations == []


def test_score_survives_an_outage_and_a_kill_and_equals_that_of_grade(tmp_path, platform):
    platform.failures["scores"] = "", 503
    with start_lti_server(tmp_path, platform) as server:
        keys = requests.get(f"{server.url}lti/jwks", timeout=60).json()
        assert launch_student(server, platform).submit("and", CORRECT)["code"] == 200
        wait_until(lambda: "scores" in platform.paths, "the first request")
        server.process.kill()
    assert set(keys["keys"][0]) == {"kty", "n", "e", "kid", "alg", "use"}
    if os.name == "posix":
        assert (tmp_path / "lti.private-key.pem").stat().st_mode & 0o077 == 0
    with start_lti_server(tmp_path, platform) as server:
        platform.failures.clear()
        assert requests.get(f"{server.url}lti/jwks", timeout=60).json() == keys
        assert wait_until(lambda: platform.grades, "the score arrives") == {("c1", "week", "u1"): (2, 5)}
    invoke_cli("grade", "week.yaml", "attempts.sqlite", "--no-pages", "--jobs", "1", "-o", "results")
    assert [(record["name"], record["score"]) for record in read_results(tmp_path / "results").values()] == [
        ("Made-up u1 of c1", 2)
    ]


def test_personal_links_work_beside_lti(tmp_path, platform):
    with start_lti_server(tmp_path, platform, "--roster", "roster.csv") as server:
        for student in (server.get_client("s1"), launch_student(server, platform)):
            assert student.submit("and", CORRECT)["code"] == 200
        assert list(wait_until(lambda: platform.grades, "the score arrives")) == [("c1", "week", "u1")]
    for options in ((), ("--roster", "roster.csv")):
        invoke_cli(
            "grade",
            "week.yaml",
            "attempts.sqlite",
            "--no-pages",
            "--jobs",
            "1",
            "-o",
            "results",
            "--force",
            *options,
        )
        scores = {record["name"]: record["score"] for record in read_results(tmp_path / "results").values()}
        assert scores["Made-up student 1"] == scores["Made-up u1 of c1"] == 2


def test_printed_url_registers_a_platform_with_the_running_server(tmp_path, platform):
    write_platforms(tmp_path)
    with start_lti_server(tmp_path, platform) as server:
        output = invoke_cli(
            "serve", "week.yaml", "--lti", "lti.yaml", "--url", server.url, "--register"
        ).stdout
        query = {
            "openid_configuration": f"{platform.url}/openid-configuration",
            "registration_token": "registration-token",
        }
        url = re.search(r"http\S+", output)[0]
        assert [requests.get(url, query, timeout=60).status_code for _ in range(2)] == [200, 403]
        assert launch_student(server, platform).get_page()["code"] == 200


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["--lti", "lti.yaml", "--url", "http://grader.example.edu"], "https://"),
        (["--lti", "missing.yaml"], "missing.yaml"),
        (["--lti", "week.yaml"], "week.yaml:1"),
        (["--register"], "--lti"),
    ],
)
def test_invalid_options_are_refused_before_anything_is_stored(tmp_path, platform, arguments, expected_text):
    run = invoke_cli("serve", "week.yaml", *arguments)
    assert run.exit_code == 2 and expected_text in run.output
    assert not [*tmp_path.glob("*.sqlite"), *tmp_path.glob("*.pem")]


def test_without_the_extra_only_lti_is_refused(tmp_path, platform):
    hide_extra = (
        "import sys; sys.modules.update(dict.fromkeys(['jwt', 'cryptography', 'requests', 'urllib3']))"
    )
    command = (sys.executable, "-c", f"{hide_extra}; from grader.__main__ import run; run()")
    with pytest.raises(RuntimeError, match=re.escape('pip install "exact-grader[lti]"')):
        ServerProcess(tmp_path, "week.yaml", "--lti", "lti.yaml", command=command)
    with ServerProcess(tmp_path, "week.yaml", "--roster", "roster.csv", command=command) as server:
        console = ConsoleClient(server, read_instructor_token(tmp_path))
        assert (console.get("overview")["code"], console.get("outbox")["code"]) == (200, 404)


def test_students_who_launch_at_once_are_graded_on_the_variants_that_were_issued(tmp_path, platform):
    write_course(tmp_path, exercises="- {id: own, kind: perceptron/weights, generate: {}}", week="")
    users = [f"u{number}" for number in range(12)]
    with start_lti_server(tmp_path, platform) as server, ThreadPoolExecutor(len(users)) as executor:
        students = list(executor.map(partial(launch_student, server, platform), users))
        sheet, problem_ids = load_sheet(tmp_path / "week.yaml"), set()
        with closing(Database(tmp_path / "attempts.sqlite")) as database:
            student_ids = dict(database.query("SELECT user_id, student FROM lti_users"))
        for user, student in zip(users, students, strict=True):
            instance = sheet.get_instance(student_ids[user])
            [exercise] = instance.exercises
            assert student.get_question("own")["problem"] == exercise.problem_id
            entries = parse_answer_file(render_solutions(sheet, instance).encode(), ["own"]).entries
            student.submit("own", build_form_value(exercise, entries["own"]))
            problem_ids.add(exercise.problem_id)
        wait_until(lambda: len(platform.grades) == len(users), "all scores arrive")
    assert set(platform.grades.values()) == {(1, 1)}
    assert len(problem_ids) > 1 and platform.paths.count("jwks") == 1
