"""Pictures and LaTeX through the commands."""

import zipfile
from base64 import b64encode
from pathlib import Path

import pytest

from grader import load_sheet
from grader.services.markdown_validation import validate_markdown
from grader.storage.pictures import MAX_PICTURE_BYTES
from tests.support.cli import invoke_cli

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>'
PNG = b"\x89PNG\r\n\x1a\ncontent"
JPEG = b"\xff\xd8\xffcontent"


@pytest.fixture(autouse=True)
def sheet_directory(tmp_path, monkeypatch):
    directory = tmp_path / "course"
    (directory / "figures").mkdir(parents=True)
    monkeypatch.chdir(directory)
    files = {
        "figures/net.svg": SVG,
        "größe 1.PNG": PNG,
        "photo.jpg": JPEG,
        "../outside.png": PNG,
        "text.png": b"secret",
        "bare.svg": b"<svg/>",
        "answers.yaml": b"q: Because.",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    Path("inner.svg").symlink_to("figures/net.svg")
    Path("outer.png").symlink_to("../outside.png")
    Path("parent").symlink_to("..")
    Path("loop.png").symlink_to("loop.png")


def write_sheet(prompt):
    Path("w.yaml").write_text(f"exercises:\n  - id: q\n    kind: manual\n    prompt: '{prompt}'\n", "utf-8")


def list_errors(source=None):
    if source:
        Path("w.yaml").write_text(source, "utf-8")
    return list(validate_markdown(load_sheet("w.yaml")))


@pytest.mark.parametrize(
    ("path", "media_type", "data"),
    [
        ("./figures/net.svg", "svg+xml", SVG),
        (r"figures\net.svg", "svg+xml", SVG),
        ("inner.svg", "svg+xml", SVG),
        ("<größe 1.PNG>", "png", PNG),
        ("figures/../photo.jpg", "jpeg", JPEG),
    ],
)
def test_picture_is_embedded_in_handout_and_feedback(path, media_type, data):
    write_sheet(f"![A net]({path})")
    expected = f'<img src="data:image/{media_type};base64,{b64encode(data).decode()}" alt="A net">'
    invoke_cli("handout", "w.yaml", "-o", "out")
    assert list_errors() == []
    assert expected in Path("out/w-questions.html").read_text("utf-8")
    assert expected in invoke_cli("check", "w.yaml", "answers.yaml", "--format", "html").stdout


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent.png", "no such file"),
        ("loop.png", "no such file"),
        ("a%00.png", "cannot be opened"),
        ("../outside.png", "stay inside"),
        ("%2e%2e/outside.png", "stay inside"),
        ("/course/photo.jpg", "relative"),
        ("C:/course/photo.jpg", "relative"),
        ("outer.png", "symbolic link"),
        ("parent/outside.png", "symbolic link"),
        ("w.yaml", "must end in"),
        ("text.png", "not a PNG"),
        ("bare.svg", "xmlns"),
        ("größe 1.PNG", "spaces"),
    ],
)
def test_unusable_picture_is_an_error_that_does_not_stop_grading(path, cause):
    write_sheet(f"![A net]({path})")
    [error] = list_errors()
    assert (error.code, error.line) == ("picture", 4)
    assert cause in error.message
    page = invoke_cli("check", "w.yaml", "answers.yaml", "--format", "html").stdout
    assert "To be marked" in page
    assert "<img" not in page


@pytest.mark.parametrize(("size", "error_count"), [(MAX_PICTURE_BYTES, 0), (MAX_PICTURE_BYTES + 1, 1)])
def test_picture_size_is_limited(size, error_count):
    Path("large.png").write_bytes(PNG.ljust(size))
    write_sheet("![](large.png)")
    assert len(list_errors()) == error_count


def test_errors_have_the_line_of_their_cause():
    source = r"""title: $\one$
macros:
  R: '\mathbb{R}'
  two: '\unknown'
exercises:
  - id: q
    title: $\three$
    prompt: |
      Valid: $\R$.
      $$
      a + b
      - \four
      $$
      ![](five.png)
    parts:
      - id: a
        kind: manual
        title: $\six$
        prompt: 'A quoted text
          whose lines are joined $\seven$'
        rubric: {'$\eight$': 1}
        given: {solution: $\nine$}
      - {id: b, kind: manual, prompt: "$\frac12$"}
      - {id: c, kind: manual, prompt: "$\sigma$"}
"""
    assert sorted(error.line for error in list_errors(source)) == [1, 4, 7, 12, 14, 18, 20, 21, 22, 23, 24]


def test_validate_fails_and_handout_warns():
    write_sheet(r"$\frac{1}{$")
    validation, handout = invoke_cli("validate", "w.yaml"), invoke_cli("handout", "w.yaml", "-o", "out")
    assert (validation.exit_code, handout.exit_code) == (1, 0)
    assert "w.yaml:4: " in validation.stdout
    assert "w.yaml:4: " in handout.stderr


def test_bundles_hold_the_pictures_that_the_sheet_uses(monkeypatch):
    for module in ("gradescope", "repository"):
        monkeypatch.setattr(f"grader.integrations.bundles.{module}.build_wheels", lambda sheet: {})
    write_sheet("![](inner.svg) ![](figures/net.svg)")
    invoke_cli("bundle", "gradescope", "w.yaml", "-o", "bundle.zip")
    invoke_cli("bundle", "github", "w.yaml", "-o", "repository", "--practice")
    with zipfile.ZipFile("bundle.zip") as archive:
        archive.extractall("autograder")
    for directory in ("autograder", "repository"):
        assert invoke_cli("validate", f"{directory}/sheet/w.yaml").exit_code == 0
        assert not Path(directory, "sheet/photo.jpg").exists()
