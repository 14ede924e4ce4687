"""What survives a kill, a race, a crashed worker and slow answers."""

import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count

from tests.support.cli import run_cli
from tests.support.waiting import wait_until
from tests.web.api_client import ApiClient
from tests.web.console.client import ConsoleClient
from tests.web.course import (
    STUDENTS,
    make_unit,
    read_attempts,
    read_graded_answers,
    read_instructor_token,
    read_results,
    read_tokens,
    write_course,
)
from tests.web.server_process import PLUGIN_ENVIRONMENT, ServerProcess


def wait_until_graded(directory, answers):
    wait_until(lambda: set(answers) <= set(read_graded_answers(directory)), f"the plugin receives {answers}")


def test_acknowledged_attempts_and_links_survive_a_kill_under_load(tmp_path):
    arguments, acknowledged = write_course(tmp_path, week=""), []

    def submit_until_killed(client, student):
        with suppress(OSError, HTTPException):
            for number in count():
                if client.submit("failing", f"answer {number}")["code"] == 200:
                    acknowledged.append((student, f"failing: answer {number}\n"))

    with ServerProcess(tmp_path, *arguments) as server, ThreadPoolExecutor(len(STUDENTS)) as executor:
        try:
            assert server.get_client("s1").preview("and", make_unit(1, 1, -2))["code"] == 200
            for student in STUDENTS:
                executor.submit(submit_until_killed, server.get_client(student), student)
            wait_until(lambda: len(acknowledged) >= 150, "150 attempts are acknowledged")
        finally:
            server.process.kill()
    run_cli("grade", "week.yaml", "attempts.sqlite", "--no-pages", cwd=tmp_path, env=PLUGIN_ENVIRONMENT)
    results = read_results(tmp_path / "results" / "week")
    assert results.keys() >= {student for student, _ in acknowledged}
    assert results["s1"]["score"] == 2
    assert set(acknowledged) <= {(row["student"], row["answer"]) for row in read_attempts(tmp_path)}
    with closing(sqlite3.connect(tmp_path / "attempts.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    # The exceptions are a student who has left the roster, and an instructor who deleted their link.
    instructor_token = read_instructor_token(tmp_path)
    (tmp_path / "attempts.instructor.txt").unlink()
    (tmp_path / "roster.csv").write_text("id\ns1\nnew\n")
    with ServerProcess(tmp_path, *arguments) as server:
        assert server.get_client("s1").get_standing("failing")["status"] == "wrong"
        assert server.get_client("s2").get_page()["code"] == 401
        assert list(read_tokens(tmp_path, "attempts.links-2.csv")) == ["new"]
        assert ApiClient(server, "week", instructor_token).request_json("home")["code"] == 401


def test_acknowledged_changes_of_staff_survive_a_kill(tmp_path):
    arguments, acknowledged = [*write_course(tmp_path, week="attempts: 1"), "--staff", "staff.csv"], []

    def grant_until_killed(console, student):
        with suppress(OSError, HTTPException):
            while True:
                if console.post("grant-attempts", {"count": "1"}, student=student)["code"] == 200:
                    acknowledged.append(student)

    with ServerProcess(tmp_path, *arguments) as server, ThreadPoolExecutor(2) as executor:
        tokens = read_tokens(tmp_path, "attempts.staff-links.csv")
        instructor = ConsoleClient(server, read_instructor_token(tmp_path))
        try:
            server.get_client("s3").submit("and", make_unit(1, 1, -1))
            for group, student in (("odd", "s1"), ("even", "s2")):
                executor.submit(grant_until_killed, ConsoleClient(server, tokens[f"tutor-{group}"]), student)
            wait_until(lambda: len(acknowledged) >= 40, "40 changes are acknowledged")
            assert instructor.post("set-rule", {"rule": "full-marks"}, exercise="lgg")["code"] == 200
            form = instructor.get_page("answer", exercise="and", student="s3")
            fields = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form)) | {
                "score": "1.5"
            }
            assert instructor.post("answer", fields, exercise="and", student="s3")["code"] == 200
        finally:
            server.process.kill()
    run_cli("grade", "week.yaml", "attempts.sqlite", "--no-pages", cwd=tmp_path, env=PLUGIN_ENVIRONMENT)
    assert read_results(tmp_path / "results" / "week")["s3"]["score"] == 3.5
    with ServerProcess(tmp_path, *arguments) as server:
        for student in ("s1", "s2"):
            limit = int(server.get_client(student).get_standing("and")["attempts"].split()[0])
            # The last request may have been stored but not acknowledged.
            assert limit - 1 - acknowledged.count(student) in (0, 1)


def test_simultaneous_posts_to_two_servers_do_not_exceed_the_attempt_limit(tmp_path):
    arguments = write_course(tmp_path, week="attempts: 1")
    with (
        ServerProcess(tmp_path, *arguments) as first,
        ServerProcess(tmp_path, *arguments) as second,
        ThreadPoolExecutor(8) as executor,
    ):
        futures = [
            executor.submit(server.get_client("s1").submit, "failing", f"wait {number}")
            for number, server in enumerate([first, second])
        ]
        try:
            # Both are being graded before either is counted.
            wait_until_graded(tmp_path, ["wait 0", "wait 1"])
        finally:
            (tmp_path / "resume").touch()
        responses = sorted((future.result() for future in futures), key=lambda response: response["code"])
        assert [response["code"] for response in responses] == [200, 409]
        assert responses[1].keys() == {"code", "error"}

        client = first.get_client("s2")
        responses = executor.map(lambda bias: client.submit("and", make_unit(1, 1, bias)), range(8))
        assert [response["code"] for response in responses].count(200) == 1
    assert [row["student"] for row in read_attempts(tmp_path)] == ["s1", "s2"]


def test_running_backup_blocks_no_attempt_and_the_file_is_checkpointed_afterwards(app):
    def count_attempts_in_file_copy():
        copy_directory = app.directory / "copy"
        copy_directory.mkdir(exist_ok=True)
        (copy_directory / "attempts.sqlite").write_bytes((app.directory / "attempts.sqlite").read_bytes())
        with suppress(sqlite3.Error):
            return len(read_attempts(copy_directory))

    client = app.start()
    with closing(sqlite3.connect(app.directory / "attempts.sqlite")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM attempts").fetchall()
        for number in range(4):
            assert client.submit("failing", f"answer {number}")["code"] == 200
        # The first checkpoint runs during the backup, so it cannot move the attempts.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.join()
    wait_until(lambda: count_attempts_in_file_copy() == 4, "the file has all attempts")


def test_slow_or_crashing_answers_do_not_block_other_students(tmp_path):
    arguments = write_course(tmp_path, week="attempts: 20")
    with ServerProcess(tmp_path, *arguments) as server, ThreadPoolExecutor(12) as executor:
        assert server.get_client("s4").submit("failing", "exit")["attempts"] == "20 of 20 attempts left"
        assert [(row["outcome"], row["answer"]) for row in read_attempts(tmp_path)] == [
            ("fault", "failing: exit\n")
        ]
        futures = [
            executor.submit(server.get_client(student).submit, "failing", f"wait {student}")
            for student in ["s1"] * 10 + ["s2", "s3"]
        ]
        try:
            wait_until_graded(tmp_path, ["wait s1", "wait s2", "wait s3"])
            assert server.get_client("s4").submit("failing", "right")["status"] == "correct"
            assert not futures[-1].done()
        finally:
            (tmp_path / "resume").touch()
        assert {future.result()["code"] for future in futures} == {200, 429}
