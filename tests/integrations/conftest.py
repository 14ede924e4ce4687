"""Clean virtual environments, and stand-ins for the platforms' machines."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def clean_environment():
    """This process's variables, without those that would let a bundle use the checkout or a real CI."""
    excluded_prefixes = ("PYTHON", "VIRTUAL_ENV", "GITHUB_", "PYTEST_")
    return {name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)}


@pytest.fixture(scope="session")
def system_python():
    """The Python version of Gradescope's stock image."""
    # A version manager's shim may be on PATH without the version behind it.
    candidates = [shutil.which("python3.10", path=directory) for directory in os.get_exec_path()]
    for python in filter(None, candidates):
        probe = [python, "-c", "import ensurepip, sys; print(sys.executable)"]
        if (run := subprocess.run(probe, capture_output=True, text=True)).returncode == 0:
            return os.path.realpath(run.stdout.strip())
    pytest.skip("python3.10 is not on PATH")


@pytest.fixture(scope="session")
def run_actionlint():
    program = shutil.which("actionlint") or pytest.skip("actionlint is not on PATH")

    def run_actionlint(workflow):
        run = subprocess.run([program, "-"], input=workflow, capture_output=True, text=True)
        return run.returncode, run.stdout + run.stderr

    return run_actionlint
