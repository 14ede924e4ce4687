"""What the users of one course can reach of another, on every route."""

import pytest

from grader.web.console.pages import outbox
from grader.web.course.staff_view import StaffView
from grader.web.lti import status
from tests.web.lti.lti_fixture import get_token
from tests.web.lti.mock_platform import INSTRUCTOR, LEARNER
from tests.web.route_walk import EXERCISES, add_student_work, find_violations

ASSISTANT = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"


@pytest.fixture
def other_id(lti):
    """The student of the course `c2`, whose activity is the first."""
    lti.start("attempts: 3\nfeedback: solution", EXERCISES)
    for course, text in (("c2", "A secret"), ("c1", "A plain")):
        add_student_work(lti, lti.launch_student(course=course), lti.get_student_id(course=course), text)
    return lti.get_student_id(course="c2")


@pytest.mark.parametrize("role", [INSTRUCTOR, ASSISTANT, LEARNER])
def test_no_route_shows_or_changes_a_student_of_another_course(lti, other_id, role):
    assert find_violations(lti, get_token(lti.launch(roles=[role])), other_id) == set()


def test_walk_finds_the_routes_when_the_scope_is_removed(lti, other_id, monkeypatch):
    monkeypatch.setattr(StaffView, "_may_see", lambda *_: True)
    monkeypatch.setattr(StaffView, "list_groups", lambda _: lti.course.find_student(other_id).groups)
    courses = status.list_visible_courses(lti.tool, lti.get_staff())
    monkeypatch.setattr(outbox, "list_visible_courses", lambda *_: courses)
    names = find_violations(lti, get_token(lti.launch(roles=[INSTRUCTOR])), other_id)
    assert names >= {"sheet", "student", "outbox", "set-rule", "unlink-activity", "release-course-solutions"}
