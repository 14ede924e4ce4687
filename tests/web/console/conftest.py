import pytest

from tests.web.console.client import ConsoleClient
from tests.web.course import read_instructor_token


@pytest.fixture
def start_console(app):
    """Starts the application, submits each student's essay to `why`, and returns the instructor's client."""

    def start(exercises, essays=(), settings=""):
        app.start(settings, exercises)
        for index, essay in enumerate(essays, 1):
            assert app.get_client(f"s{index}").submit("why", essay)["code"] == 200
        return ConsoleClient(app, read_instructor_token(app.directory))

    return start
