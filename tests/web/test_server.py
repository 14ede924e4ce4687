"""The options of the WSGI server."""

import socket
from contextlib import ExitStack

import pytest

from grader.web.server import ServerAddress, build_server_options
from tests.support.cli import GRADER_COMMAND
from tests.web.course import write_course
from tests.web.server_process import ServerProcess

CADDY_IDLE_TIMEOUT_SECONDS = 120


def test_idle_connection_behind_proxy_outlasts_that_of_caddy():
    options = build_server_options(ServerAddress("127.0.0.1", 8000, "https://grader.example"))
    assert options["channel_timeout"] > CADDY_IDLE_TIMEOUT_SECONDS


@pytest.mark.usefixtures("posix")
@pytest.mark.parametrize("ulimit_flags", ["-Sn", "-n"])
def test_server_with_file_limit_256_survives_300_connections(tmp_path, ulimit_flags):
    command = ("sh", "-c", f'ulimit {ulimit_flags} 256 && exec "$@"', "sh", *GRADER_COMMAND)
    with ServerProcess(tmp_path, *write_course(tmp_path, week=""), command=command) as server:
        with ExitStack() as stack:
            connections = [
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30))
                for _ in range(300)
            ]
            for connection in connections:
                connection.sendall(b"GET /static/main.js HTTP/1.1\r\nHost: localhost\r\n")
            for connection in connections:
                connection.sendall(b"Connection: close\r\n\r\n")
            assert {connection.recv(12) for connection in connections} == {b"HTTP/1.1 200"}
        assert server.get_client("s1").submit("failing", "right")["status"] == "correct"
    assert "Too many open files" not in server.log_path.read_text()
