"""What tutors, students and strangers can reach, on every route."""

import pytest

from grader.web.course.staff_view import StaffView
from tests.web.course import read_instructor_token, read_tokens
from tests.web.route_walk import EXERCISES, add_student_work, find_violations, list_routes, send_request

OTHER, OWN = "s7", "s2"


@pytest.fixture
def course(app):
    """`OTHER` is in the group `odd`."""
    app.start("attempts: 3", EXERCISES)
    for student, text in ((OTHER, "A secret"), (OWN, "A plain")):
        add_student_work(app, app.get_client(student), student, text)
    app.write_overrides(f"student,exercise,score\n{OTHER},secret,1\n")
    return app


@pytest.mark.parametrize("role", ["tutor", "instructor"])
def test_no_route_shows_or_changes_a_student_of_another_group(course, role):
    (course.directory / "staff.csv").write_text(f"id,groups,role\ntutor-even,even,{role}\n")
    course.course.set_people(course.course.files.read_people([course.course.get_sheet("week").sheet]))
    assert find_violations(course, course.get_tutor_token("even"), OTHER) == set()


def test_walk_finds_the_routes_when_the_scope_is_removed(course, monkeypatch):
    monkeypatch.setattr(StaffView, "_may_see", lambda *_: True)
    names = find_violations(course, course.get_tutor_token("even"), OTHER)
    assert names >= {
        "report",
        "students",
        "student",
        "answer",
        "grant-extension",
        "renew-link",
        "excuse-student",
    }


@pytest.mark.parametrize(("user", "expected"), [("student", 403), ("stranger", 401)])
def test_every_staff_route_refuses_other_users(course, user, expected):
    token = read_tokens(course.directory)[OWN] if user == "student" else "0" * 48
    codes = {
        route: send_request(course, token, route, OWN)[0]
        for route in list_routes(course, ("shell.", "student."))
    }
    assert codes == dict.fromkeys(codes, expected)


@pytest.mark.parametrize(
    "route",
    [
        *(("GET", f"/api/console/{page}") for page in ("people", "sheet-settings")),
        *(
            ("POST", f"/api/console/{name}")
            for name in ("apply-people", "apply-sheet", "set-rule", "renew-staff-link")
        ),
    ],
)
def test_tutor_cannot_change_the_course(course, route):
    assert send_request(course, course.get_tutor_token("even"), route, OWN)[0] == 403
    assert send_request(course, read_instructor_token(course.directory), route, OWN)[0] != 403
