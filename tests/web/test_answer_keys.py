"""Kinds with a key in the sheet: what students get does not depend on it, and correcting it regrades."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.cli import invoke_cli
from tests.support.course import snapshot_directory
from tests.web.app_fixture import list_statuses
from tests.web.server_process import ServerProcess

TEMPLATE = """\
- id: one
  kind: basic/choice
  given: {options: [AND, '$x_1^2$', XOR], expected: %(label)s, feedback: {a: %(note)s}}
- id: shuffled
  kind: basic/choice
  generate: {}
  given: {options: [%(options)s], expected: [%(labels)s], multiple: true, feedback: {%(label)s: %(note)s}}
- id: number
  kind: basic/number
  given: {expected: %(number)s, mistakes: [{value: %(number)s + 1, feedback: %(note)s}]}
- id: drawn
  kind: basic/number
  prompt: Use {{w}}.
  generate: {variables: {w: {minimum: 1, maximum: 99}}}
  given: {expected: {a: w + %(number)s, b: [1, %(number)s]}}
- id: formula
  kind: basic/expression
  given: {variables: [x], expected: %(number)s x}
"""
FIRST = TEMPLATE % {"label": "b", "labels": "a", "options": "P, Q, R, S", "number": 73519, "note": "Hush."}
SECOND = TEMPLATE % {"label": "c", "labels": "b, d", "options": "S, P, R, Q", "number": 86243, "note": "Mum."}


@pytest.mark.parametrize(
    "command",
    [
        ("handout", "week.yaml", "--student", "s1"),
        ("bundle", "github", "week.yaml", "--student", "s1"),
        ("bundle", "gitlab", "week.yaml", "--student", "s1"),
    ],
)
def test_files_for_students_do_not_depend_on_key(tmp_path, monkeypatch, command):
    # Equal bytes also exclude a hash of the key, which a student could match with candidates.
    monkeypatch.setattr("grader.integrations.bundles.repository.build_wheels", lambda _: {})
    snapshots = []
    for name, exercises in (("first", FIRST), ("second", SECOND)):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        (tmp_path / name / "week.yaml").write_text(f"id: week\nseed: known\nexercises:\n{exercises}", "utf-8")
        assert invoke_cli(*command, "-o", "out").exit_code == 0
        snapshots.append(snapshot_directory(tmp_path / name / "out"))
    assert snapshots[0] == snapshots[1]
    assert any(b"XOR" in data for data in snapshots[0].values())


@pytest.mark.parametrize("is_practice", [False, True])
def test_page_and_preview_do_not_depend_on_key(app, is_practice):
    responses = []
    for exercises in (FIRST, SECOND):
        app.resources.close()
        for path in app.directory.iterdir():
            path.unlink()
        client = app.start("seed: known", exercises, is_practice=is_practice)
        responses.append([client.get_page()["questions"], client.preview("formula", "73519 x").get("html")])
    assert responses[0] == responses[1]
    assert len(responses[0][0]) == 5 and responses[0][1]


@pytest.mark.parametrize(
    ("exercise_id", "answer", "has_note"),
    [
        ("one", "c", False),
        ("one", "a", True),
        ("number", "1", False),
        ("number", "73520", True),
        ("formula", "x", False),
    ],
)
@pytest.mark.parametrize("level", ["score", "hint"])
def test_hint_has_only_feedback_on_own_answer(app, level, exercise_id, answer, has_note):
    response = json.dumps(app.start(f"feedback: {level}", FIRST).submit(exercise_id, answer))
    assert '"wrong"' in response and "73519" not in response
    assert ("Hush." in response) == (has_note and level == "hint")


def test_choosing_everything_reveals_one_option(app):
    response = json.dumps(app.start("feedback: hint", FIRST).submit("shuffled", list("abcd")))
    assert response.count("is not right") == 1


def test_corrected_key_regrades_attempts(app):
    client = app.start("attempts: 1", FIRST)
    for exercise_id, answer in (("one", "c"), ("number", "73519"), ("formula", "86243 x")):
        client.submit(exercise_id, answer)
    app.start("attempts: 1", SECOND)
    assert (client.get_standing("one")["status"], client.get_standing("one")["closed"] != "") == (
        "correct",
        True,
    )
    record = app.grade_student()
    assert list_statuses(record) == ["correct", "blank", "wrong", "blank", "correct"]
    assert not record.get("reviews")


def test_answer_without_its_field_is_uploaded_into_form(app):
    answers = app.start("", FIRST).request_json("upload", b"one: B)\nshuffled: a c")["answers"]
    assert answers == {"one": {"pairs": [["choice", "b"]]}, "shuffled": {"pairs": [["choice", ["a", "c"]]]}}


def test_options_are_radio_buttons_or_checkboxes(tmp_path, open_page):
    (tmp_path / "week.yaml").write_text(f"id: week\nexercises:\n{FIRST}", "utf-8")
    with ServerProcess(tmp_path, "week.yaml") as server:
        page = open_page(server.url)
        one, shuffled = (page.get_by_role("region", name=name, exact=True) for name in ("one", "shuffled"))
        expect(one.get_by_text("XOR").filter(visible=True)).to_have_count(1)
        one.get_by_role("radio", name="XOR").check()
        page.keyboard.press("ArrowUp")
        for text in "PQQ":
            shuffled.locator("label").get_by_text(text, exact=True).click()
        for section in (one, shuffled):
            section.get_by_role("button", name="Check").click()
            expect(section.locator(".verdict")).to_contain_text("Correct")
        page.reload()
        expect(one.locator("label:has(math) input")).to_be_checked()
        expect(shuffled.get_by_role("checkbox", checked=True)).to_have_accessible_name(re.compile("P$"))
        page.close()
