"""Runs the command line as a user does, so that tests depend on no module's location."""

import os
import subprocess
import sys

from click.testing import CliRunner

from grader.cli import main

GRADER_COMMAND = (sys.executable, "-m", "grader")


def run_cli(*arguments, cwd=None, env=None, exit_codes=None, timeout_seconds=300):
    """Run `grader` in a subprocess and return its `CompletedProcess`, with the output as text.

    `env` is added to the environment. If `exit_codes` is given, any other exit code fails the test.
    """
    process = subprocess.run(
        [*GRADER_COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout_seconds,
        check=False,
    )
    assert exit_codes is None or process.returncode in exit_codes, (
        f"`grader {arguments[0]}` exited with {process.returncode}:\n{process.stderr}{process.stdout[-2000:]}"
    )
    return process


def invoke_cli(*arguments):
    """Run `grader` in this process, which is faster, and return Click's `Result`."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
