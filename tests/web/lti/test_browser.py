"""Launches in a cross-site frame of Chromium, which blocks third-party cookies."""

import json
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.course import write_course
from tests.web.lti.independent_platform import IndependentPlatform
from tests.web.lti.lti_fixture import EXERCISES, write_platforms
from tests.web.lti.mock_platform import MockPlatform
from tests.web.lti.server_process import start_lti_server
from tests.web.server_process import ServerProcess

BLOCK_THIRD_PARTY_COOKIES = {"cookie_controls_mode": 1}
# Like a browser without partitioned cookies: in the platform's frames the tool gets no cookie and no storage.
BLOCK_ALL_IN_FRAME = {
    "content_settings": {"exceptions": {"cookies": {"127.0.0.1,localhost": {"setting": 2}}}}
}
TIMEOUT_MILLISECONDS = 30_000
# lti1p3platform uses a deprecated form of key.
pytestmark = pytest.mark.filterwarnings("ignore::jwt.warnings.RemovedInPyjwt3Warning:lti1p3platform")


@pytest.fixture
def resources(tmp_path):
    write_course(tmp_path, exercises=EXERCISES, week="title: Week 1")
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def open_profile(browser, chromium_path, tmp_path, resources):
    def open_page(preferences):
        (directory := tmp_path / "profile" / "Default").mkdir(parents=True)
        (directory / "Preferences").write_text(json.dumps({"profile": preferences}))
        context = browser.browser_type.launch_persistent_context(
            directory.parent, executable_path=chromium_path
        )
        resources.callback(context.close)
        return context.pages[0]

    return open_page


@pytest.fixture
def mock(tmp_path, resources, product):
    platform = MockPlatform(product)
    resources.callback(platform.server.close)
    write_platforms(tmp_path, platform.build_entry())
    resources.enter_context(start_lti_server(tmp_path, platform))
    return platform


def submit_unit(page):
    section = page.get_by_role("region", name="and", exact=True)
    for field, number in zip(range(3), ("1", "1", "-2"), strict=True):
        section.get_by_role("textbox").nth(field).fill(number)
    section.get_by_role("textbox").nth(2).press("Control+Enter")
    expect(section.locator(".verdict")).to_contain_text("Correct", timeout=TIMEOUT_MILLISECONDS)


def test_whole_flow_against_lti1p3platform(tmp_path, resources, open_profile):
    platform = IndependentPlatform()
    resources.callback(platform.server.close)
    write_platforms(tmp_path, platform.build_entry())
    platform.connect_tool(
        resources.enter_context(ServerProcess(tmp_path, "week.yaml", "--lti", "lti.yaml")).url
    )
    page = open_profile(BLOCK_THIRD_PARTY_COOKIES)
    frame = page.frame_locator("#tool")

    page.goto(f"{platform.url}/course/teacher/select")
    frame.get_by_role("button", name="Add Week 1").click()
    frame.get_by_role("heading", name="Added").wait_for()
    assert (platform.activity["custom"]["sheet"], platform.activity["lineItem"]["scoreMaximum"]) == (
        "week",
        5,
    )

    page.goto(f"{platform.url}/course/learner/open")
    submit_unit(frame)
    set_cookie = "() => { document.cookie = 'plain=1; SameSite=None; Secure'; return document.cookie; }"
    assert "plain" not in frame.locator("body").evaluate(set_cookie)
    [score] = wait_until(lambda: platform.scores, "the score arrives")
    expected_score = {
        "userId": "learner",
        "scoreGiven": 2,
        "scoreMaximum": 5,
        "gradingProgress": "FullyGraded",
    }
    assert expected_score.items() <= score.items()

    page.goto(f"{platform.url}/course/teacher/open")
    frame.get_by_role("link", name="Gradebook").click()
    frame.get_by_text("Nothing was submitted").click()
    expect(frame.get_by_role("link", name="Made-up absent")).to_be_visible()

    frame.get_by_role("button", name="Send again").click()
    frame.get_by_role("dialog").get_by_role("button", name="Send again").click()
    wait_until(lambda: len(platform.scores) == 2, "the score arrives again")

    page.goto(f"{platform.url}/start/learner/open")
    expect(page.locator(".verdict").first).to_contain_text("Correct", timeout=TIMEOUT_MILLISECONDS)


@pytest.mark.parametrize("product", ["canvas"])
def test_frame_without_cookies_uses_platform_storage(mock, open_profile):
    page = open_profile(BLOCK_ALL_IN_FRAME)
    launches = []
    page.on("request", lambda request: request.url.endswith("/lti/launch") and launches.append(request))
    page.goto(mock.get_course_url(mock.build_claims()))
    submit_unit(page.frame_locator("#tool"))
    assert ["browser_secret" in request.post_data for request in launches] == [False, True]


def test_frame_without_cookies_or_platform_storage_offers_a_window(mock, open_profile):
    page = open_profile(BLOCK_ALL_IN_FRAME)
    page.goto(mock.get_course_url(mock.build_claims()))
    with page.context.expect_page() as opened:
        page.frame_locator("#tool").get_by_role("link", name="new window").click()
    submit_unit(opened.value)
    assert mock.violations == []


def test_unregistered_site_cannot_frame_the_page(mock, browser):
    other_site = MockPlatform()
    other_site.app.get("/frame")(lambda: f'<iframe src="{mock.tool_url}"></iframe>')
    with closing(other_site.server), browser.new_context() as context:
        page = context.new_page()
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"{other_site.url}/frame")
        assert not page.frames[1].url.startswith(mock.tool_url)
