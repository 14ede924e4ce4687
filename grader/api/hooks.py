"""The hooks with which a plugin registers its kinds and notations."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pluggy

from grader.api.kind import Kind
from grader.api.shapes.base import Notation

type KindFactories = Mapping[str, Callable[[], Kind[Any, Any]]]
"""By name, a function that creates each kind. With lazy imports, a sheet loads only its own kinds."""

hookspec = pluggy.HookspecMarker("grader")
hookimpl = pluggy.HookimplMarker("grader")


@hookspec
def grader_kinds() -> Iterable[Kind[Any, Any]] | KindFactories:
    """Return the kinds of this topic."""
    raise NotImplementedError


@hookspec
def grader_notations() -> Iterable[Notation[Any, Any]]:
    """Return the notations of its answers, so that `grader lint` can check them without the sheet."""
    raise NotImplementedError
