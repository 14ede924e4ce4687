"""Changing a running course in a browser, while a tutor has the console open."""

from playwright.sync_api import expect

from tests.web.course import CORRECT, read_instructor_token, read_tokens, write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: why, kind: manual, points: 3, prompt: "<b>Why</b>"}
"""


def test_instructor_applies_edits_that_a_tutor_then_sees(tmp_path, open_page):
    arguments = write_course(tmp_path, exercises=EXERCISES, week="")
    sheet_path, roster_path = tmp_path / "week.yaml", tmp_path / "roster.csv"
    with ServerProcess(tmp_path, *arguments, "--staff", "staff.csv") as server:
        server.get_client("s1").submit("and", CORRECT)
        token = read_tokens(tmp_path, "attempts.staff-links.csv")["tutor-even"]
        tutor = open_page(f"{server.url}?page=students#key={token}")
        expect(tutor.get_by_role("link", name="Settings")).to_have_count(0)
        sheet_path.write_text(sheet_path.read_text().replace("points: 2", "points: 5"))
        roster_path.write_text(roster_path.read_text().replace("student 1,odd", "student 1,even"))

        page = open_page(f"{server.url}#key={read_instructor_token(tmp_path)}")
        page.get_by_role("link", name="Review the changes").click()
        expect(page.locator(".diff ins")).to_contain_text("points: 5")
        expect(page.locator(".diff")).to_contain_text("<b>Why</b>")
        expect(page.get_by_role("row", name="(s1)")).to_contain_text("5 / 8")
        page.get_by_role("button", name="Apply the changes").click()
        expect(page.locator(".diff")).to_have_count(0)
        page.get_by_role("button", name="Drop why").click()
        page.get_by_role("dialog").get_by_role("button", name="Drop").click()
        expect(page.get_by_role("button", name="Restore why")).to_be_visible()

        page.get_by_role("link", name="People").click()
        expect(page.get_by_role("row", name="Changed")).to_contain_text("s1")
        page.get_by_role("button", name="Apply the changes").click()
        expect(page.get_by_role("row", name="Changed")).to_have_count(0)
        tutor.reload()
        expect(tutor.locator('a[href$="student=s1"]')).to_have_count(1)
        expect(tutor.locator("main")).to_contain_text("5 / 5")
