"""`grader serve --watch`, and mathematics and pictures on served pages."""

import pytest
from playwright.sync_api import expect

from grader.services.preview import SheetPreview
from grader.web.preview import create_preview_app
from tests.support.cli import invoke_cli
from tests.web.server_process import ServerProcess

SHEET = r"""
title: On $\R$
macros: {R: '\mathbb{R}'}
exercises:
  - id: q1
    kind: manual
    prompt: 'First $\color{red} \R$ ![A net](net.svg)'
    given: {solution: The model answer}
  - id: q2
    kind: perceptron/weights
    given: {formula: x1 and x2}
    tests: [{answer: {weights: [1, 1], bias: -1.5}, status: correct}]
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="9"><script>console.error(1)</script></svg>'


@pytest.fixture
def sheet_path(tmp_path):
    (tmp_path / "net.svg").write_text(SVG.format(20))
    (tmp_path / "w.yaml").write_text(SHEET)
    return tmp_path / "w.yaml"


def assert_mathematics_and_picture_are_shown(page):
    expect(page.locator("h1 math")).to_have_text("ℝ")
    expect(page.locator(".question mi", has_text="ℝ")).to_have_css("color", "rgb(255, 0, 0)")
    expect(page.get_by_alt_text("A net")).to_have_js_property("naturalWidth", 20)


def test_preview_follows_edits_of_the_sheet_and_its_picture(sheet_path, open_page):
    sheet_path.write_text(SHEET.replace("kind: manual", "kind: <b>"))
    with ServerProcess(sheet_path.parent, "w.yaml", "--watch") as server:
        page = open_page(server.url)
        diagnostics, main = page.get_by_role("status"), page.locator("main")
        expect(diagnostics).to_contain_text("w.yaml:6: q1")
        expect(diagnostics).to_contain_text("<b>")

        sheet_path.write_text(SHEET)
        expect(diagnostics).to_contain_text("The sheet is valid.", timeout=30_000)
        assert_mathematics_and_picture_are_shown(page)
        expect(page.get_by_text("The model answer")).to_be_visible()
        page.get_by_label("Show the key").uncheck()
        expect(page.get_by_text("The model answer")).to_be_hidden()

        sheet_path.with_name("net.svg").write_text(SVG.format(30))
        expect(page.get_by_alt_text("A net")).to_have_js_property("naturalWidth", 30)

        sheet_path.write_text(SHEET.replace("First", "Second").replace("-1.5", "5"))
        expect(main).to_contain_text("Second")
        expect(diagnostics).to_contain_text("w.yaml:12: q2")

        sheet_path.unlink()
        expect(diagnostics).to_contain_text("Cannot be opened")
        expect(main).to_contain_text("Second")
        page.close()
    assert {path.name for path in sheet_path.parent.iterdir()} == {"net.svg", "server.log"}


def test_student_page_shows_mathematics_and_pictures(sheet_path, open_page):
    with ServerProcess(sheet_path.parent, "w.yaml") as server:
        page = open_page(server.url)
        assert_mathematics_and_picture_are_shown(page)
        page.close()


@pytest.mark.parametrize(
    "arguments",
    [("--host", "127.0.0.1"), ("--url", "https://example.org"), ("--roster", "r.csv"), ("b.yaml",)],
)
def test_preview_refuses_the_arguments_of_a_class_server(arguments):
    result = invoke_cli("serve", "w.yaml", "--watch", *arguments)
    assert result.exit_code == 2
    assert "--watch" in result.stderr


def test_preview_refuses_another_host_name(sheet_path):
    client = create_preview_app(SheetPreview(sheet_path)).test_client()
    assert client.get("/", headers={"Host": "example.org"}).status_code == 421
    assert "The model answer" in client.get("/").text
