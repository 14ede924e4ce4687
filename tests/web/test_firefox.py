"""The page in Firefox. Playwright drives only its own build of it, so these tests use Selenium."""

import shutil

import pytest
lazy from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService, Keys
lazy from selenium.webdriver.common.by import By
lazy from selenium.webdriver.support.wait import WebDriverWait

from tests.web.axe import (
    CHECK_ALTERED_ANSWERS_SCRIPT,
    WIDTHS,
    build_axe_script,
    requires_axe,
    write_kinds_sheet,
)
from tests.web.course import read_attempts, write_course
from tests.web.server_process import ServerProcess
from tests.web.test_every_kind import KINDS

GECKODRIVER = shutil.which("geckodriver")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not GECKODRIVER, reason="geckodriver is not installed")]


def start_firefox(theme):
    options = FirefoxOptions()
    options.add_argument("-headless")
    options.enable_bidi = True
    options.set_preference("layout.css.prefers-color-scheme.content-override", int(theme == "light"))
    options.set_preference("ui.prefersReducedMotion", 1)
    options.timeouts = {"implicit": 30_000, "script": 300_000}
    return Firefox(options, FirefoxService(GECKODRIVER))


def set_width(firefox, width):
    viewport = {"width": width, "height": 800}
    firefox.browsing_context.set_viewport(context=firefox.current_window_handle, viewport=viewport)
    assert firefox.execute_script("return innerWidth") == width


def find_element(firefox, selector):
    return firefox.find_element(By.CSS_SELECTOR, selector)


def wait_for_count(firefox, selector, count):
    script = "return document.querySelectorAll(arguments[0]).length"
    WebDriverWait(firefox, 120).until(lambda _: firefox.execute_script(script, selector) == count, selector)


@requires_axe
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_kinds_form_and_feedback_has_no_violation(tmp_path, theme):
    solutions_path = write_kinds_sheet(tmp_path)
    with ServerProcess(tmp_path, "kinds.yaml") as server, start_firefox(theme) as firefox:
        firefox.get(server.url)
        assert firefox.execute_script(f"return matchMedia('(prefers-color-scheme: {theme})').matches")
        find_element(firefox, "input[type=file]").send_keys(str(solutions_path))
        wait_for_count(firefox, ".outline .blank", 0)
        firefox.execute_script(f"({CHECK_ALTERED_ANSWERS_SCRIPT})()")
        wait_for_count(firefox, ".verdict .status", len(KINDS))
        for width in WIDTHS:
            set_width(firefox, width)
            assert firefox.execute_script(f"return ({build_axe_script()})()") == [], f"{width} px"


@pytest.mark.parametrize("width", WIDTHS)
def test_answer_is_typed_submitted_and_shown_in_a_new_tab(tmp_path, width):
    arguments = write_course(tmp_path, {"s1": ""}, week="attempts: 2")
    with ServerProcess(tmp_path, *arguments) as server, start_firefox("light") as firefox:
        set_width(firefox, width)
        firefox.get(server.get_link("s1"))
        find_element(firefox, ".card:nth-child(3) textarea").send_keys("f(X, X)")
        find_element(firefox, ".remaining button").send_keys(Keys.ENTER)
        find_element(firefox, "dialog .primary").send_keys(Keys.ENTER)
        wait_for_count(firefox, ".verdict .partial", 1)
        assert [row["exercise"] for row in read_attempts(tmp_path)] == ["lgg"]
        firefox.switch_to.new_window("tab")
        firefox.get(server.url)
        wait_for_count(firefox, ".outline .partial", 1)
