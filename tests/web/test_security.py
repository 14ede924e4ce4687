"""Authentication, origin checks, limits and the options of `grader serve`."""

import json
import os
import socket
import stat

import pytest
from werkzeug.exceptions import TooManyRequests

from grader.web.rate_limits import RateLimiter
from tests.support.cli import run_cli
from tests.web.api_client import ApiClient
from tests.web.course import (
    make_record,
    make_unit,
    read_attempts,
    read_instructor_token,
    read_results,
    read_tokens,
    write_course,
)
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: own, kind: perceptron/weights, generate: {}}
- {id: why, kind: manual, given: {solution: The model answer}}
"""
STUDENTS = {"007": "=Made+Up", "zoë": "Made-up Zoë", "s3": "", "s4": "", "s5": ""}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("security")
    arguments = write_course(directory, STUDENTS, EXERCISES, week="seed: the-seed")
    with ServerProcess(directory, *arguments, "--url", "https://grader.example/ai") as server:
        yield server


@pytest.mark.parametrize("token", [None, "0" * 48, "é"])
@pytest.mark.parametrize(
    "endpoint", ["home", "sheet", "console/report", "preview", "submit", "download", "upload"]
)
def test_request_without_valid_token_is_refused(server, token, endpoint):
    body = None if endpoint in ("home", "sheet", "console/report") else {}
    response = ApiClient(server, "week", token).request_json(endpoint, body)
    assert (response["code"], response.keys()) == (401, {"code", "error"})


def test_student_sees_only_their_own_data(server):
    server.get_client("007").submit("why", "Private words")
    other = ApiClient(server, "week", read_tokens(server.directory)["zoë"], student="007", variant="007")
    page = json.dumps(other.get_page())
    assert not [text for text in ("Private words", "The model answer", "the-seed") if text in page]
    assert other.get_page() == server.get_client("zoë").get_page()
    assert other.request_json("console/report")["code"] == 403
    assert (
        ApiClient(server, "week", read_instructor_token(server.directory)).submit("why", "Text")["code"]
        == 403
    )
    assert "Private words" in json.dumps(server.get_client("007").get_page())


def test_issued_variant_is_graded_as_shown(server):
    lines = (server.directory / "week.variants.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["student"] for line in lines] == list(STUDENTS)
    solved = run_cli("solve", "week.yaml", "--student", "s3", cwd=server.directory).stdout.encode()
    client = server.get_client("s3")
    assert (
        client.submit("own", client.request_json("upload", solved)["answers"]["own"])["status"] == "correct"
    )
    run_cli("grade", "week.yaml", "attempts.sqlite", "--no-pages", cwd=server.directory)
    assert read_results(server.directory / "results" / "week")["s3"]["exercises"][0]["status"] == "correct"
    assert "Nothing was uploaded" in server.get_client("s4").request_json("upload", solved)["error"]


def test_tokens_are_only_in_private_files(server):
    tokens = [*read_tokens(server.directory).values(), read_instructor_token(server.directory)]
    assert len(set(tokens)) == 6
    for token in tokens:
        ApiClient(server, "missing", token).get_page()
    private = {"attempts.links.csv", "attempts.instructor.txt"}
    files = [path for path in server.directory.iterdir() if path.is_file()]
    assert {
        path.name for path in files if any(token.encode() in path.read_bytes() for token in tokens)
    } == private
    assert not any(token in server.stdout for token in tokens)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in files if path.name.startswith("attempts.")}
    assert modes == {0o600 if os.name == "posix" else 0o666}
    links = (server.directory / "attempts.links.csv").read_text("utf-8")
    assert "007,'=Made+Up,,https://grader.example/ai/#key=" in links
    assert read_instructor_token(server.directory) not in links


def test_link_is_revoked_while_server_runs(server):
    old = server.get_client("s5")
    old.submit("why", "Kept")
    process = run_cli("serve", "week.yaml", "--roster", "roster.csv", "--revoke", "S5", cwd=server.directory)
    assert "attempts.links-2.csv" in process.stdout
    assert old.get_page()["code"] == 401
    (token,) = read_tokens(server.directory, "attempts.links-2.csv").values()
    assert ApiClient(server, "week", token).get_standing("why")["about"] == '"Kept"'


@pytest.mark.parametrize(
    ("host", "code"),
    [("grader.example", 200), ("LOCALHOST:1", 200), ("other.example", 421), ("192.0.2.1", 421), ("[", 400)],
)
def test_foreign_host_header_is_refused(server, host, code):
    assert server.send_request("GET", "/", headers={"Host": host})[0] == code


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Origin": "https://grader.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://grader.example", "Host": "grader.example"}, 200),
    ],
)
def test_cross_site_post_is_refused(server, headers, code):
    assert (
        server.get_client("s4").request_json("preview", "Text", {"exercise": "why"}, **headers)["code"]
        == code
    )


def test_every_response_has_security_headers_and_no_course_file_is_served(server):
    for path in ("/", "/api/home", "/static/main.js", "/week.yaml", "/static/../app.py", "/attempts.sqlite"):
        code, headers, _ = server.send_request("GET", path)
        assert code == {"/": 200, "/api/home": 401, "/static/main.js": 200}.get(path, 404)
        assert headers["Referrer-Policy"] == "no-referrer"
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert server.send_request("GET", "/api/home")[1]["Cache-Control"] == "no-store"


def test_large_body_is_refused(server):
    client = server.get_client("s4")
    assert "limit of 1,365 KiB" in client.submit("why", "x" * 1_400_000)["error"]
    assert server.send_request("POST", "/api/upload", headers={"Content-Length": str(5 << 20)})[0] == 413
    assert not read_attempts(server.directory, student="s4")


@pytest.mark.parametrize("size", [400_000, 1_200_000])
def test_large_response_is_complete(server, size):
    response = server.get_client("s4").request_json("upload", f"why: {'é' * size}".encode())
    assert "é" * size in str(response["answers"]["why"])


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[" * 100_000,
        b"[" * 200 + b"]" * 200,
        b"",
        5,
        {"yaml": 5},
        {"pairs": [["a"]]},
        {"yaml": "[\nown: {weights: [1, 1], bias: 0}"},
    ],
    ids=lambda body: str(body)[:40],
)
def test_malformed_form_value_is_refused(server, body):
    assert server.get_client("s4").submit("why", body)["code"] == 422
    assert "Traceback" not in server.log_path.read_text()


def test_flood_is_refused_without_affecting_other_students(server):
    client = server.get_client("zoë")
    assert any(client.request_json("home")["code"] == 429 for _ in range(2000))
    assert server.get_client("007").preview("own", make_unit(1, 1, 1))["code"] == 200


def test_rate_limit_refills_with_time():
    clock = [0]
    limiter = RateLimiter(rate=1, burst=2, max_running=2, max_waiting=0, timer=lambda: clock[0])
    with limiter.acquire("a"), limiter.acquire("a"), limiter.acquire("b"):
        clock[0] = 100
        with pytest.raises(TooManyRequests), limiter.acquire("a"):
            pass
    for _ in range(2):
        with limiter.acquire("a"):
            pass
    with pytest.raises(TooManyRequests), limiter.acquire("a"):
        pass


def test_duplicate_name_in_form_is_reported(server):
    weights = {"pairs": [["x1", "1"], ["x1", "2"], ["x1", "3"]]}
    response = server.get_client("007").preview("own", make_record(weights=weights, bias="0"))
    assert "<code>x1</code> is given twice" in response["findings"][0]["html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--revoke", "s3"], "need --roster"),
        (["--roster", "roster.csv", "--revoke", "s33"], "`s33` is not on the roster"),
        (["--url", "grader.example"], "is not an address"),
        (["week.yaml"], "are both named"),
        (["--roster", "roster.csv", "--database", "roster.csv", "--port", "0"], "roster.csv: The database"),
    ],
)
def test_invalid_options_are_refused(server, arguments, message):
    process = run_cli("serve", "week.yaml", *arguments, cwd=server.directory)
    assert process.returncode == 2
    assert message in process.stderr


def test_port_in_use_is_reported(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = run_cli(
            "serve", "week.yaml", "--port", str(listener.getsockname()[1]), cwd=server.directory
        )
    assert process.returncode == 2
    assert "Cannot listen" in process.stderr
