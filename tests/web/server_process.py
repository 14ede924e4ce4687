"""A real `grader serve` on the loopback interface."""

import os
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection

from tests.support.cli import GRADER_COMMAND
from tests.web.api_client import ApiClient
from tests.web.course import PLUGIN_DIRECTORY, read_tokens

PLUGIN_ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join(filter(None, [str(PLUGIN_DIRECTORY), os.environ.get("PYTHONPATH")]))
}


class ServerProcess:
    """Runs in `directory`, which holds the sheets and gets the database and the links."""

    def __init__(self, directory, *arguments, port=0, command=GRADER_COMMAND):
        self.directory, self.log_path = directory, directory / "server.log"
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen(
                [*command, "serve", *map(str, arguments), "--port", str(port)],
                cwd=directory,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | PLUGIN_ENVIRONMENT,
            )
        self.stdout = ""
        for line in self.process.stdout:
            self.stdout += line.decode()
            if match := re.search(r"^Serving .* at (http://127.0.0.1:(\d+)/)", line.decode()):
                self.url, self.port = match[1], int(match[2])
                return
        raise RuntimeError(self.log_path.read_text())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=20)

    def get_client(self, student, sheet="week"):
        return ApiClient(self, sheet, read_tokens(self.directory)[student])

    def get_link(self, student, sheet="week"):
        return f"{self.url}?sheet={sheet}#key={read_tokens(self.directory)[student]}"

    def send_request(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
