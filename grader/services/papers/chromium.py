"""Finds Chromium or Chrome, and prints a page with it."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

BROWSER_VARIABLE = "GRADER_CHROMIUM"
_TIMEOUT_SECONDS = 600
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MACOS_PROGRAMS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_VARIABLES = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pdf-header-footer",
    "--disable-pdf-tagging",
)


class BrowserError(Exception):
    """No browser is installed, or it did not print."""


def find_chromium() -> str:
    """Return the path of the browser, or raise `BrowserError`."""
    if configured := os.environ.get(BROWSER_VARIABLE):
        if path := shutil.which(configured):
            return path
        raise BrowserError(f"{BROWSER_VARIABLE} is {configured!r}, which is not a program.")
    candidates: list[str | Path] = [*_COMMANDS]
    candidates += [
        root / "Applications" / f"{name}.app/Contents/MacOS/{name}"
        for name in _MACOS_PROGRAMS
        for root in (Path("/"), Path.home())
    ]
    candidates += [
        Path(os.environ[variable], program)
        for program in _WINDOWS_PROGRAMS
        for variable in _WINDOWS_VARIABLES
        if variable in os.environ
    ]
    for path in filter(None, map(shutil.which, map(str, candidates))):
        return path
    raise BrowserError(
        f"--pdf needs Chromium or Chrome. Install one, or set {BROWSER_VARIABLE} to its path. "
        "Without --pdf you get pages that any browser can print."
    )


def print_html(browser: str, html: str, work_directory: Path) -> bytes:
    """Return `html` as a PDF. A browser from Snap cannot read /tmp, so `work_directory` is used instead."""
    with TemporaryDirectory(prefix="printing-", dir=work_directory, ignore_cleanup_errors=True) as name:
        directory = Path(name).resolve()
        page_path, pdf_path = directory / "page.html", directory / "page.pdf"
        page_path.write_text(html, encoding="utf-8", errors="replace")
        command = [browser, *_FLAGS, f"--user-data-dir={directory / 'profile'}", f"--print-to-pdf={pdf_path}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium refuses to start its sandbox as root.
        try:
            process = subprocess.run(
                [*command, page_path.as_uri()], capture_output=True, timeout=_TIMEOUT_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            raise BrowserError(f"{browser} timed out after {_TIMEOUT_SECONDS} seconds.") from None
        if not pdf_path.exists():
            output = process.stderr.decode(errors="replace").strip()[-500:]
            raise BrowserError(f"{browser} wrote no PDF, and exited with {process.returncode}. {output}")
        return pdf_path.read_bytes()
