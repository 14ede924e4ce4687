"""Which scores reach the gradebook, and when."""

import time
from datetime import timedelta
from fractions import Fraction

import pytest
from flask import Response, request
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.storage.lti import list_activities
from grader.web.lti.protocol import transport
from tests.web.app_fixture import DUE, LATE
from tests.web.course import CORRECT, WRONG
from tests.web.lti.lti_fixture import write_platforms
from tests.web.lti.mock_platform import ASSISTANT, GRADES

both_products = pytest.mark.parametrize("product", ["moodle", "canvas"])


@both_products
def test_score_is_sent_once_when_it_is_released(lti):
    lti.start(DUE)
    lti.launch_student().submit("and", CORRECT)
    lti.launch_student("idle")
    assert lti.send_scores() == {}
    assert "not released" in lti.launch_staff().get_page("outbox")
    lti.set_clock(seconds=1)
    assert lti.send_scores() == {"u1": (2, 5)}
    lti.start(DUE)
    lti.send_scores()
    assert len(lti.platform.scores) == 1


def test_scores_go_to_the_column_of_their_course_and_sheet_with_one_token(lti):
    lti.launch_student().submit("and", CORRECT)
    lti.launch_student(course="c2", sheet="exam").submit("and", CORRECT)
    lti.launch_student("u2", course="c2").submit("essay", "Text")
    lti.send_scores()
    assert lti.platform.grades == {("c1", "week", "u1"): (2, 5), ("c2", "exam", "u1"): (2, 5)}
    assert lti.platform.paths.count("token") == 1


def test_score_waits_for_the_extension_and_has_the_late_penalty(lti):
    lti.start(f"{DUE}\n{LATE}")
    lti.set_clock(hours=1)
    lti.launch_student().submit("and", CORRECT, late="yes")
    lti.launch_student("u2", due="2025-03-08T17:00:00Z").submit("and", CORRECT)
    lti.set_clock(days=2, seconds=1)
    assert lti.send_scores() == {"u1": (1.5, 5)}
    lti.set_clock(days=5, seconds=1)
    assert lti.send_scores() == {"u1": (1.5, 5), "u2": (2, 5)}


@both_products
def test_pending_essay_keeps_the_grade_and_marks_replace_it_within_one_second(lti):
    student = lti.launch_student()
    student.submit("and", CORRECT)
    assert lti.send_scores() == {"u1": (2, 5)}
    student.submit("essay", "Text")
    assert lti.send_scores() == {"u1": (2, 5)}
    assert "requires manual review" in lti.launch_staff().get_page("outbox")
    lti.mark_essay(Fraction(3))
    assert lti.send_scores() == {"u1": (5, 5)}
    lti.mark_essay(Fraction(1, 3))
    assert lti.send_scores() == {"u1": (2.3333, 5)}
    student.submit("essay", "Other text")
    assert lti.send_scores() == {"u1": (2.3333, 5)}


def test_score_of_a_draft_is_not_sent_before_the_page_shows_it(lti):
    lti.start(f"{DUE}\nrelease: at_once\nattempts: 1")
    student = lti.launch_student()
    student.preview("and", CORRECT)
    assert lti.send_scores() == {}
    lti.set_clock(seconds=1)
    assert lti.send_scores() == {"u1": (2, 5)}


def test_sheet_that_never_shows_scores_sends_none(lti):
    lti.start(f"{DUE}\nfeedback: format")
    lti.launch_student().submit("and", CORRECT)
    lti.set_clock(days=1)
    assert lti.send_scores() == {}


def test_overrides_file_applies_unless_it_has_an_error_or_excuses(lti):
    lti.launch_student().submit("and", WRONG)
    student_id = lti.get_student_id()
    lti.write_overrides(f"student,exercise,score\n{student_id},and,1.75\n")
    assert lti.send_scores() == {"u1": (1.75, 5)}
    lti.write_overrides(f"student,exercise,score\n{student_id},and,1.7.5\n")
    assert lti.send_scores() == {"u1": (1.75, 5)}
    lti.write_overrides("student,exercise,score\n")
    lti.get_staff().set_excused(lti.course.get_sheet("week"), student_id, is_excused=True)
    assert lti.send_scores() == {"u1": (1.75, 5)}
    assert "Excused" in lti.launch_staff().get_page("outbox")


def test_outage_backs_off_is_shown_and_survives_a_restart(lti):
    for user in ("u1", "u2", "u3"):
        lti.launch_student(user).submit("and", CORRECT)
    lti.platform.failures["scores"] = "<b>Maintenance</b>", 503
    for _ in range(60):
        lti.send_scores()
        lti.now += timedelta(seconds=1)
    assert lti.platform.paths.count("scores") == 6
    assert "HTTP 503: &lt;b&gt;Maintenance" in lti.launch_staff().get_page("outbox")
    del lti.platform.failures["scores"]
    lti.start()
    assert lti.send_scores() == dict.fromkeys(("u1", "u2", "u3"), (2, 5))


def test_refused_score_delays_no_other(lti):
    for user in ("teacher-as-student", "u1"):
        lti.launch_student(user).submit("and", CORRECT)
    assert lti.send_scores() == {"u1": (2, 5)}
    assert "HTTP 400" in lti.launch_staff().get_page("outbox")


def test_course_that_refuses_every_score_delays_no_other(lti):
    for user, course in (("u1", "c2"), ("u2", "c2"), ("u1", "c1")):
        lti.launch_student(user, course=course).submit("and", CORRECT)
    lti.platform.failures["scores"] = lambda: ("", 401) if "/c2/" in request.path else None
    assert lti.send_scores() == {"u1": (2, 5)}
    assert "HTTP 401" not in lti.launch_staff().get_page("outbox")


def test_expired_access_token_is_replaced(lti):
    lti.launch_student().submit("and", CORRECT)
    lti.send_scores()
    lti.platform.access_tokens.clear()
    lti.launch_student("u2").submit("and", CORRECT)
    assert "u2" in lti.send_scores()


@both_products
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.sampled_from(["ok", "lost", "delayed", "restart"])),
        min_size=2,
        max_size=6,
    )
)
def test_gradebook_ends_with_the_last_mark_whatever_happens_to_requests(lti, steps):
    lti.launch_student().submit("essay", "Text")
    delayed_scores = []

    def fail_request(outcome):
        if outcome == "lost":
            lti.platform.apply_score("c1", "week", request.get_json())
        else:
            delayed_scores.append(request.get_json())
        return "", 504

    for score, outcome in steps:
        lti.mark_essay(Fraction(score))
        lti.platform.failures["scores"] = (
            None if outcome == "ok" else lambda outcome=outcome: fail_request(outcome)
        )
        lti.send_scores()
        if outcome == "restart":
            lti.start()
        lti.now += timedelta(seconds=-30 if outcome == "restart" else 100)
    lti.platform.failures.clear()
    lti.send_scores()
    for score in delayed_scores:
        lti.platform.apply_score("c1", "week", score)
    assert lti.send_scores() == {"u1": (steps[-1][0], 5)}


def generate_slow_body():
    for _ in range(100):
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("respond", "expected_text"),
    [
        (lambda: time.sleep(1.5) or "", "timed out"),
        (lambda: Response(generate_slow_body()), "took longer"),
        (lambda: bytes(transport.MAX_RESPONSE_BYTES + 1), "larger than"),
        (lambda: ("", 307, {"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_slow_large_or_redirected_response_is_a_failure(lti, monkeypatch, respond, expected_text):
    lti.launch_student().submit("and", CORRECT)
    console, lti.platform.failures["scores"] = lti.launch_staff(), respond
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 1)
    lti.send_scores()
    assert expected_text in console.get_page("outbox")
    assert "elsewhere" not in lti.platform.paths


def test_requests_need_https_and_only_a_local_platform_may_name_loopback(lti, monkeypatch):
    monkeypatch.setattr("requests.Session.request", lambda *_, **__: pytest.fail("A request was sent."))
    for platform_url, url in [
        (lti.platform.url, "http://lms.example.edu/"),
        ("https://lms.example.edu", lti.platform.url),
    ]:
        with pytest.raises(transport.PlatformError, match="refused"):
            transport.Transport(platform_url).send_request(url, {})


def test_removed_platform_gets_no_score(lti):
    lti.launch_student().submit("and", CORRECT)
    console = lti.launch_staff()
    write_platforms(lti.directory)
    assert lti.send_scores() == {}
    assert "No platform is registered" in console.get_page("outbox")


def test_activity_without_column_is_shown_until_a_launch_names_one(lti):
    lti.launch({GRADES: None})
    assert [activity.line_item_url for activity in list_activities(lti.course.database)] == [""]
    lti.launch_student().submit("and", CORRECT)
    lti.launch({GRADES: None})
    assert len(list_activities(lti.course.database)) == 1
    assert lti.send_scores() == {"u1": (2, 5)}


def test_column_that_is_linked_to_another_sheet_gets_only_its_scores(lti):
    lti.launch_student().submit("and", CORRECT)
    lti.launch({GRADES: lti.platform.build_claims()[GRADES]}, sheet="exam")
    assert lti.send_scores() == {}


def test_only_own_instructor_can_resend_or_unlink_an_activity(lti):
    lti.launch_student().submit("and", CORRECT)
    lti.send_scores()
    lti.platform.grades.clear()
    [activity] = list_activities(lti.course.database)
    for action in ("resend-scores", "unlink-activity"):
        assert lti.launch_staff(course="c2").post(action, activity=activity.id)["code"] == 404
        assert lti.launch_staff([ASSISTANT]).post(action, activity=activity.id)["code"] == 403
    console = lti.launch_staff()
    assert lti.send_scores() == {}
    assert console.post("resend-scores", activity=activity.id)["code"] == 200
    assert lti.send_scores() == {"u1": (2, 5)}
    assert console.post("unlink-activity", activity=activity.id)["code"] == 200
    assert activity not in list_activities(lti.course.database)
