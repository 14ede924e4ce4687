"""A version of the grader in a virtual environment of its own."""

import json
import shutil
import subprocess
import sys
import venv
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.timing import PROJECT_DIRECTORY


@dataclass(frozen=True)
class Installation:
    directory: Path

    @property
    def python(self):
        return self.directory / "bin/python"

    @property
    def grader(self):
        return self.directory / "bin/grader"

    @contextmanager
    def start_api_worker(self):
        """Yield `api_worker.time_api`, as run by a process of this installation."""
        command = [self.python, "-I", Path(__file__).with_name("api_worker.py")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

            def time_api(*paths):
                print(json.dumps(list(map(str, paths))), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield time_api


def install_revision(directory, revision):
    """Install the git `revision`, or the working tree if that is None, with its own dependencies."""
    source = PROJECT_DIRECTORY
    directory.mkdir()
    if revision:
        source, archive = directory / "source", directory / "source.tar"
        subprocess.run(["git", "archive", "-o", archive, revision], cwd=PROJECT_DIRECTORY, check=True)
        shutil.unpack_archive(archive, source)
    installation = Installation(directory / "venv")
    venv.create(installation.directory, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", installation.python]
    subprocess.run([*pip, "install", "--quiet", "--compile", source], check=True)
    return installation
