"""Chooses the language of each request."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from flask import Flask, g, request

from grader.messages.languages import ENGLISH, use_language
from grader.sheets.sheet import Sheet

_STUDENT_BLUEPRINTS = ("shell", "student", "lti", None)
"""None is for an address that matches no route."""


def install_languages(app: Flask, list_sheets: Callable[[], Iterable[Sheet]]) -> None:
    """Answer students in the language of the query's `sheet`, or else in the one that all sheets share."""

    @app.before_request
    def enter_language() -> None:
        if request.blueprint in _STUDENT_BLUEPRINTS:
            g.language_scope = ExitStack()
            g.language_scope.enter_context(use_language(_choose_language(list_sheets())))

    @app.teardown_request
    def exit_language(error: BaseException | None) -> None:
        g.pop("language_scope", ExitStack()).close()


def _choose_language(sheets: Iterable[Sheet]) -> str:
    code_by_name = {name: sheet.language for sheet in sheets for name in sheet.stored_names}
    codes = set(code_by_name.values())
    return code_by_name.get(request.args.get("sheet", "")) or (codes.pop() if len(codes) == 1 else ENGLISH)
