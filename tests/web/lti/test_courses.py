"""What a verified launch opens, and for whom."""

import csv
import re
from base64 import b64decode
from datetime import timedelta
from html import unescape

import pytest

from tests.web.api_client import ApiClient
from tests.web.app_fixture import DUE, DUE_TIME
from tests.web.course import CORRECT, WRONG
from tests.web.lti.lti_fixture import TOOL_URL, get_error_code, get_token, write_platforms
from tests.web.lti.mock_platform import (
    ASSISTANT,
    CLAIM,
    DEEP_LINKING,
    GRADES,
    INSTRUCTOR,
    LEARNER,
    VOCABULARY,
)

GENERATED = "- {id: own, kind: perceptron/weights, generate: {}}"
both_products = pytest.mark.parametrize("product", ["moodle", "canvas"])


def make_member(user, role=LEARNER, **fields):
    return {"user_id": user, "roles": [role], "name": f"Made-up {user} of c1", **fields}


def list_names(lti):
    return sorted(student.name for student in lti.course.list_students())


def test_student_launch_opens_only_their_sheet_and_issues_their_variant(lti):
    lti.start(exercises=GENERATED)
    response = lti.launch()
    assert response.headers["Location"].startswith(f"{TOOL_URL}?sheet=week#key=")
    student = ApiClient(lti, "week", get_token(response))
    home = student.request_json("home")
    assert (home["role"], [sheet["name"] for sheet in home["sheets"]]) == ("student", ["week"])
    assert student.request_json("sheet", query={"sheet": "exam"})["code"] == 404
    assert student.request_json("submit", CORRECT, {"sheet": "exam", "exercise": "own"})["code"] == 404
    assert student.request_json("console/overview")["code"] == 403
    problem = student.get_question("own")["problem"]
    assert lti.get_student_id() in (lti.directory / "week.variants.jsonl").read_text()
    lti.start(exercises=GENERATED)
    assert (
        student.get_question("own")["problem"]
        == lti.launch_student().get_question("own")["problem"]
        == problem
    )


def test_tokens_of_one_user_coexist_and_expire(lti):
    first = lti.launch_student()
    lti.now += timedelta(hours=23)
    second = lti.launch_student()
    assert (first.get_page()["code"], second.get_page()["code"]) == (200, 200)
    lti.now += timedelta(hours=2)
    assert (first.get_page()["code"], second.get_page()["code"]) == (401, 200)


@pytest.mark.parametrize(
    ("roles", "expected_role"),
    [
        ([INSTRUCTOR], "instructor"),
        ([INSTRUCTOR, ASSISTANT], "tutor"),
        ([f"{VOCABULARY}institution/person#Administrator"], "instructor"),
        (
            [f"{VOCABULARY}institution/person#{name}" for name in ("Instructor", "Administrator")]
            + [LEARNER],
            "student",
        ),
    ],
)
def test_roles_decide_the_page(lti, roles, expected_role):
    assert lti.launch_student(roles=roles).request_json("home")["role"] == expected_role
    assert len(lti.course.list_students()) == (expected_role == "student")


def test_users_are_distinct_across_letter_case_courses_deployments_and_platforms(lti):
    lti.launch_student("a").submit("and", CORRECT)
    write_platforms(lti.directory, lti.platform.build_entry(deployment_ids=["1", "2"]))
    other_deployment = ApiClient(lti, "week", get_token(lti.launch({f"{CLAIM}deployment_id": "2"}, user="a")))
    others = [lti.launch_student("A"), lti.launch_student("a", course="c2"), other_deployment]
    lti.platform.client_id = "client-2"
    write_platforms(lti.directory, lti.platform.build_entry())
    for student in (*others, lti.launch_student("a")):
        assert not student.get_question("and")["draft_version"]
    assert len(lti.course.list_students()) == 5


def test_term_of_a_course_counts_only_the_sheets_that_it_links_to(lti):
    lti.launch_student(course="c2", sheet="exam")
    lti.launch_student().submit("and", CORRECT)
    download = lti.launch_staff().post("download-marks", scope="term")["download"]
    [row] = csv.DictReader(b64decode(download["content"]).decode("utf-8-sig").splitlines())
    assert (float(row["score"]), row["counted"], row["missing"]) == (40, "week", "")


@both_products
def test_roster_follows_the_members_on_all_pages(lti):
    learners = [make_member(f"m{number}") for number in range(120)]
    others = [make_member("teacher", INSTRUCTOR), make_member("former", status="Inactive")]
    lti.platform.members["c1"] = [*others, *learners]
    lti.launch_staff()
    lti.tool.members.sync_rosters()
    assert list_names(lti) == sorted(member["name"] for member in learners)
    lti.launch_student("m0")
    lti.platform.members["c1"] = learners[-1:]
    lti.launch_staff()
    lti.tool.members.sync_rosters()
    assert list_names(lti) == ["Made-up m0 of c1", "Made-up m119 of c1"]


@pytest.mark.parametrize(
    ("link", "expected_text"),
    [
        ("https://other.example.edu/members", "is not on"),
        ("members", "do not end"),
        ("http://[/", "is not on"),
    ],
)
def test_invalid_next_page_changes_no_roster_and_is_reported(lti, link, expected_text):
    lti.platform.members["c1"] = [make_member("m0")]
    lti.launch_staff()
    lti.tool.members.sync_rosters()
    lti.platform.failures["members"] = {"members": []}, {"Link": f'<{link}>; rel="next"'}
    console = lti.launch_staff()
    lti.tool.members.sync_rosters()
    assert list_names(lti) == ["Made-up m0 of c1"]
    assert expected_text in console.get_page("outbox")


@pytest.mark.parametrize("product", ["canvas"])
def test_due_time_of_canvas_applies_to_one_student_until_it_is_withdrawn(lti):
    lti.start(DUE)
    lti.set_clock(hours=1)
    due = "2025-03-07T04:00:00+11:00"
    assert lti.launch_student(due=due).submit("and", CORRECT)["code"] == 200
    assert lti.launch_student("u2").submit("and", CORRECT)["code"] == 409
    lti.launch_student(due=due)
    lti.launch({GRADES: None})
    served = lti.course.get_sheet("week")
    assert len(served.list_history()) == 1
    assert served.get_student_terms(lti.get_student_id())[0].due == DUE_TIME + timedelta(days=1)
    lti.launch_student()
    assert served.get_student_terms(lti.get_student_id())[0].due == DUE_TIME
    assert get_error_code(lti.launch(due="2025-03-07 04:00")) == "claims"


def test_solutions_show_only_in_the_course_whose_staff_release_them(lti):
    lti.start(f"{DUE}\nfeedback: solution")
    student_ids = [
        lti.launch_student(course=course) and lti.get_student_id(course=course) for course in ("c1", "c2")
    ]
    lti.set_clock(days=100)

    def list_levels():
        terms = map(lti.course.get_sheet("week").get_student_terms, student_ids)
        return [schedule.get_feedback_level(lti.now) for schedule, _ in terms]

    assert list_levels() == ["hint", "hint"]
    assert [
        lti.launch_staff().post("release-course-solutions", {"is_released": "yes"}, group=student.groups[0])[
            "code"
        ]
        for student in lti.course.list_students()
    ] == [200, 404]
    assert list_levels() == ["solution", "hint"]
    pages = [lti.launch_staff(course=course).get_page("outbox") for course in ("c1", "c2")]
    assert ["Hide solutions" in page for page in pages] == [True, False]


@pytest.mark.parametrize("settings", ["", f"{DUE}\nlate: {{per_day: 0%}}"])
def test_release_closes_a_sheet_that_would_stay_open(lti, settings):
    lti.start(f"{settings}\nfeedback: solution")
    client, console = lti.launch_student(), lti.launch_staff()
    client.preview("and", WRONG)
    lti.set_clock(hours=1)
    [group] = lti.get_staff().list_groups()
    console.post("release-course-solutions", {"is_released": "yes"}, group=group)
    lti.set_clock(hours=2)
    assert "Worked solution" in client.get_standing("and")["html"]
    client.preview("and", CORRECT)
    assert client.submit("and", CORRECT, late="")["code"] == 409
    assert lti.get_staff().get_result(lti.course.get_sheet("week"), lti.get_student_id()).result.score == 0
    console.post("release-course-solutions", {"is_released": "no"}, group=group)
    assert client.submit("and", CORRECT, late="")["code"] == 200


def launch_deep_linking(lti, roles=(INSTRUCTOR,), **changes):
    settings = {
        "deep_link_return_url": f"{lti.platform.url}/return?id=1",
        "accept_types": ["ltiResourceLink"],
    }
    claims = {
        f"{CLAIM}message_type": "LtiDeepLinkingRequest",
        f"{CLAIM}resource_link": None,
        f"{DEEP_LINKING}deep_linking_settings": settings | changes,
    }
    return lti.launch(claims, roles=roles)


@both_products
def test_deep_linking_offers_a_graded_activity_for_each_sheet(lti):
    lti.start("title: <b>Week</b>")
    page = launch_deep_linking(lti, data="opaque").text
    assert "<b>" not in page
    assert set(map(unescape, re.findall(r'action="([^"]*)"', page))) == {f"{lti.platform.url}/return?id=1"}
    week, exam = (
        lti.platform.decode_tool_token(token, lti.platform.issuer)
        for token in re.findall(r'name="JWT" value="([^"]*)"', page)
    )
    assert week["nonce"] != exam["nonce"]
    assert (week[f"{CLAIM}message_type"], week[f"{CLAIM}version"]) == ("LtiDeepLinkingResponse", "1.3.0")
    assert (week[f"{CLAIM}deployment_id"], week[f"{DEEP_LINKING}data"]) == ("1", "opaque")
    assert week[f"{DEEP_LINKING}content_items"] == [
        {
            "type": "ltiResourceLink",
            "title": "<b>Week</b>",
            "url": f"{TOOL_URL}lti/launch",
            "custom": {"sheet": "week", "due": "$Canvas.assignment.dueAt.iso8601"},
            "lineItem": {"scoreMaximum": 5, "label": "<b>Week</b>", "resourceId": "week"},
        }
    ]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"roles": [LEARNER]}, "role"),
        ({"deep_link_return_url": "javascript:alert(1)"}, "claims"),
        ({"deep_link_return_url": "http://lms.example.edu/return"}, "claims"),
        ({"accept_types": ["file"]}, "claims"),
    ],
)
def test_invalid_deep_linking_is_refused(lti, changes, code):
    assert get_error_code(launch_deep_linking(lti, **changes)) == code
