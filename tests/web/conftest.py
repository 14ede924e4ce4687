import pytest
from playwright.sync_api import expect

from tests.web.app_fixture import AppFixture
from tests.web.course import PLUGIN_DIRECTORY
from tests.web.sheet_page import wait_until_idle

expect.set_options(timeout=30_000)


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(PLUGIN_DIRECTORY)
    fixture = AppFixture(tmp_path)
    with fixture.resources:
        yield fixture


@pytest.fixture
def open_page(browser):
    """Opens a URL in a new profile. The test fails on a console error or a request to another host."""
    contexts, errors = [], []

    def open_url(url, width=1280):
        # Smooth scrolling would move an element between measuring and clicking it.
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 900}, reduced_motion="reduce")
        )
        page, origin = contexts[-1].new_page(), "/".join(url.split("/")[:3])
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: origin in request.url or errors.append(request.url))
        page.goto(url)
        page.wait_for_selector("h1, #diagnostics")
        wait_until_idle(page)
        return page

    # A page may still send a request when its test has stopped the server.
    open_url.expected_errors = ["ERR_CONNECTION_REFUSED"]
    yield open_url
    for context in contexts:
        context.close()
    assert [error for error in errors if not any(text in error for text in open_url.expected_errors)] == []
