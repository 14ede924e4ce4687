"""Serves scripts and styles without comments and indentation, which are over a quarter of their size."""

import re
from pathlib import Path

from flask import Response, request
from werkzeug.exceptions import NotFound
from werkzeug.security import safe_join
from werkzeug.wrappers import Response as BaseResponse

_STATIC_DIRECTORY = Path(__file__).parents[1] / "static"
_MIMETYPE_BY_SUFFIX = {".js": "text/javascript", ".css": "text/css"}
_LINE_PREFIX = re.compile(r"^ *(?://[^\n]*|/\*.*?\*/)?", re.MULTILINE | re.DOTALL)


def strip_source(source: str) -> str:
    r"""Remove indentation and the comments that start a line. Stack traces keep their line numbers.

    No string literal in `source` may span lines.

    >>> strip_source('/**\n * A type.\n */\n  open("//x"); // Why.\n  // More.')
    '\n\n\nopen("//x"); // Why.\n'
    """
    return _LINE_PREFIX.sub(lambda match: "\n" * match[0].count("\n"), source)


def get_static_file(filename: str) -> BaseResponse:
    """Return a file of `static/`, or 304 if the browser has it."""
    path = Path(safe_join(str(_STATIC_DIRECTORY), filename) or "")
    if path.suffix not in _MIMETYPE_BY_SUFFIX or not path.is_file():
        raise NotFound
    response = Response(strip_source(path.read_text("utf-8")), mimetype=_MIMETYPE_BY_SUFFIX[path.suffix])
    response.cache_control.no_cache = True
    response.add_etag()
    return response.make_conditional(request)
