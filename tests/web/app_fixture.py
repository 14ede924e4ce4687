"""The application in this process, with a clock that the test sets."""

import pickle
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

from grader.services.workers.monitor import PluginCallMonitor
from grader.sheets.loading import load_sheet
from grader.storage.database import Database
from grader.web.app import build_practice_context, build_submission_context, create_app
from grader.web.auth.links import write_instructor_link
from grader.web.auth.principal import Principal, Role
from grader.web.course.course import Course
from grader.web.course.people import PeopleFiles
from grader.web.course.staff_view import StaffView
from tests.support.cli import invoke_cli
from tests.web.api_client import ApiClient
from tests.web.course import EXERCISES, read_instructor_token, read_results, read_tokens, write_course

DUE_TIME = datetime(2025, 3, 5, 17, tzinfo=UTC)
DUE = "due: 2025-03-05 17:00 UTC"
LATE = "late: {per_day: 10%, max_days: 2}"


class InlinePool:
    """Runs a task in this process. Its job and output are pickled, as they are for a worker."""

    def run(self, task, sheet, job):
        output = task.run(sheet, pickle.loads(pickle.dumps(job)), PluginCallMonitor([0, 0], {}))
        return pickle.loads(pickle.dumps(output))

    def run_batch(self, task, sheet, jobs):
        return [self.run(task, sheet, job) for job in jobs]


class AppFixture:
    """Serves `week.yaml`. The clock starts five hours before `DUE_TIME`."""

    def __init__(self, directory):
        self.directory, self.resources = directory, ExitStack()
        self.set_clock(hours=-5)

    def set_clock(self, **time_after_due):
        self.now = DUE_TIME + timedelta(**time_after_due)

    def start(self, settings="", exercises=EXERCISES, *, is_practice=False):
        """Write the sheet and start the application, or restart it. Return the client of `s1`."""
        self.resources.close()
        write_course(self.directory, exercises=exercises, week=settings)
        sheets = [load_sheet(self.directory / "week.yaml")]
        if is_practice:
            self.app = create_app(
                build_practice_context(sheets, InlinePool(), lambda: self.now), ["localhost"]
            )
            return ApiClient(self, "week")
        database = self.resources.enter_context(
            closing(Database(self.directory / "attempts.sqlite", "create"))
        )
        files = PeopleFiles(self.directory / "roster.csv", self.directory / "staff.csv")
        self.course = Course(
            database, InlinePool(), sheets, lambda: self.now, "http://localhost/", files=files
        )
        self.course.set_people(files.read_people(sheets))
        write_instructor_link(database, "http://localhost/")
        context = build_submission_context(self.course)
        self.app = create_app(context, ["localhost"])
        return self.get_client("s1")

    def send_request(self, method, path, body=None, headers=None):
        response = self.app.test_client().open(path, method=method, data=body, headers=headers)
        return response.status_code, response.headers, response.data

    def get_client(self, student):
        return ApiClient(self, "week", read_tokens(self.directory)[student])

    def get_tutor_token(self, group):
        return read_tokens(self.directory, "attempts.staff-links.csv")[f"tutor-{group}"]

    def get_staff(self, name="Instructor", role=Role.INSTRUCTOR, groups=None):
        return StaffView(self.course, Principal(role, name, name, groups and frozenset(groups)), self.now)

    def write_overrides(self, text):
        (self.directory / "week.overrides.csv").write_text(text, "utf-8")

    def get_report_html(self):
        return ApiClient(self, "week", read_instructor_token(self.directory)).request_json("console/report")[
            "html"
        ]

    def run_grade(self, database="attempts.sqlite"):
        options = ("--roster", "roster.csv", "--no-pages", "--jobs", "1", "-o", "results", "--force")
        return invoke_cli("grade", "week.yaml", database, *options)

    def grade_student(self, student="s1"):
        """Return the record of `grader grade`, after checking that the live report agrees."""
        run = self.run_grade()
        assert run.exit_code in (0, 1), run.output
        record = read_results(self.directory / "results")[student]
        summary = self.get_staff().get_result(self.course.get_sheet("week"), student).summary
        assert (summary.score, summary.status) == (record["score"], record["status"])
        assert summary.max_score == record["max_score"]
        return record


def list_statuses(record):
    return [exercise["status"] for exercise in record["exercises"]]
