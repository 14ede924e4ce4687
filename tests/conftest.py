import multiprocessing
import os
import sys

import pytest
from hypothesis import HealthCheck, settings
lazy from playwright.sync_api import sync_playwright

from grader.services.papers.chromium import BrowserError, find_chromium

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--update-golden", action="store_true", help="rewrite the golden files of the selected tests"
    )
    parser.addoption("--spawn", action="store_true", help="start workers as Windows and macOS do")


def pytest_configure(config):
    if config.getoption("--spawn"):
        multiprocessing.set_start_method("spawn")


def pytest_sessionfinish(session):
    """The Linux job installs every oracle and browser, so a skip there means that something went untested."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and sys.platform == "linux" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test is a failure in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def chromium_path():
    try:
        return find_chromium()
    except BrowserError:
        pytest.skip("Chromium is not installed")


@pytest.fixture(scope="session")
def posix():
    if os.name != "posix":
        pytest.skip("needs the shell, signals or file modes of POSIX")


@pytest.fixture(scope="session")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)
