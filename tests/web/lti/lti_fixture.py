"""The application with LTI in this process, and a mock platform. Nothing runs in the background."""

import re
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import yaml

from grader.sheets.loading import load_sheet
from grader.storage.database import Database
from grader.web.app import build_lti_context, create_app
from grader.web.course.course import Course
from grader.web.lti.registry import PlatformRegistry
from grader.web.lti.tool import LtiTool
from tests.web.api_client import ApiClient
from tests.web.app_fixture import AppFixture, InlinePool
from tests.web.console.client import ConsoleClient
from tests.web.course import write_course
from tests.web.lti.mock_platform import INSTRUCTOR, MockPlatform

TOOL_URL = "https://localhost/"
EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: essay, kind: manual, points: 3, prompt: Explain.}
"""


def write_platforms(directory, *entries):
    (directory / "lti.yaml").write_text(yaml.safe_dump({"platforms": list(entries)}), "utf-8")


def get_token(response):
    assert response.status_code == 303, response.text
    return response.headers["Location"].partition("#key=")[2]


def get_error_code(response):
    assert response.status_code >= 400 and "Location" not in response.headers
    return re.search(r'data-code="([^"]*)"', response.text)[1]


class LtiFixture(AppFixture):
    """Serves the sheets `week` and `exam`. `browser` keeps cookies."""

    def __init__(self, directory, product):
        super().__init__(directory)
        self.platform = MockPlatform(product)
        self.platform.connect_tool(TOOL_URL, lambda: self.app.test_client().get("/lti/jwks").json)
        write_platforms(directory, self.platform.build_entry())

    def start(self, settings="", exercises=EXERCISES):
        self.resources.close()
        write_course(self.directory, exercises=exercises, week=settings, exam="")
        sheets = [load_sheet(self.directory / f"{name}.yaml") for name in ("week", "exam")]
        database = self.resources.enter_context(
            closing(Database(self.directory / "attempts.sqlite", "create"))
        )
        self.course = Course(database, InlinePool(), sheets, lambda: self.now, TOOL_URL)
        self.tool = LtiTool(self.course, PlatformRegistry(self.directory / "lti.yaml"))
        self.app = create_app(build_lti_context(self.tool), ["localhost"])
        self.browser = self.app.test_client()

    def log_in(self, claims=None, sign=None):
        """Return the fields that the platform would post."""
        login = self.platform.begin_login(claims or self.platform.build_claims())
        response = self.browser.post("/lti/login", data=login)
        assert response.status_code == 302, response.text
        query = dict(parse_qsl(urlsplit(response.headers["Location"]).query))
        return self.platform.answer_login(query, sign)[1]

    def post_launch(self, fields, **headers):
        headers = {"Origin": self.platform.url, "Sec-Fetch-Site": "cross-site"} | headers
        return self.browser.post("/lti/launch", data=fields, headers=headers)

    def launch(self, changed_claims=None, **options):
        return self.post_launch(self.log_in(self.platform.build_claims(**options) | (changed_claims or {})))

    def launch_student(self, user="u1", **options):
        return ApiClient(self, options.get("sheet", "week"), get_token(self.launch(user=user, **options)))

    def launch_staff(self, roles=(INSTRUCTOR,), **options):
        return ConsoleClient(self, get_token(self.launch(user="teacher", roles=roles, **options)))

    def get_student_id(self, user="u1", course="c1"):
        name = f"Made-up {user} of {course}"
        return next(student.id for student in self.course.list_students() if student.name == name)

    def mark_essay(self, score, user="u1"):
        staff, served, student_id = self.get_staff(), self.course.get_sheet("week"), self.get_student_id(user)
        version = staff.get_result(served, student_id).get_version("essay")
        staff.record_marks(served, "essay", {student_id: version}, score=score)

    def send_scores(self):
        """Return the gradebook of `week` in the course `c1`, by user."""
        self.tool.outbox.send_scores()
        grades = self.platform.grades
        return {user: grade for (*activity, user), grade in grades.items() if activity == ["c1", "week"]}
