"""Selects the installed distributions that a bundle vendors."""

import json
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path
from urllib.request import url2pathname

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from grader.integrations.bundles.editable import find_editable_files, find_imported_modules
from grader.sheets.registry import Registry, get_topic
from grader.sheets.sheet import Sheet

PYTHON_VERSION = "3.15"
"""The Python version that every bundle installs on its platform."""
_GRADER_DISTRIBUTION = "exact-grader"
_PURE_TAG = "py3-none-any"


def list_vendored_distributions(sheet: Sheet) -> Iterator[tuple[Distribution, dict[str, Path]]]:
    """Yield the grader, the plugins of `sheet` and their own dependencies, each with its files by name.

    The grader's dependencies are not vendored: pip selects their builds for the platform.
    """
    registry, grader = Registry(), distribution(_GRADER_DISTRIBUTION)
    topics = sorted({get_topic(exercise.kind.name) for exercise in sheet.exercises})
    plugins = [dist for topic in topics if (dist := registry.get_entry_point(topic).dist)]
    vendored: dict[str, Distribution] = {canonicalize_name(dist.name): dist for dist in [grader, *plugins]}
    grader_dependencies = _resolve_dependencies([grader])
    for name, dist in _resolve_dependencies(plugins).items():
        if name not in grader_dependencies and _should_vendor(dist):
            vendored[name] = dist
    imported_modules: set[str] = set()
    for dist in vendored.values():
        is_grader = dist.name == _GRADER_DISTRIBUTION
        if project := _find_editable_project(dist):
            files = find_editable_files(dist, project, imported_modules, follow_imports=not is_grader)
        else:
            files = dict(_list_recorded_files(dist))
        if not is_grader:
            imported_modules |= find_imported_modules(files.values())
        yield dist, files


def get_wheel_tags(dist: Distribution) -> list[str]:
    """Return the compatibility tags of `dist`. Without a WHEEL file it counts as pure Python."""
    lines = (dist.read_text("WHEEL") or "").splitlines()
    return [line.removeprefix("Tag:").strip() for line in lines if line.startswith("Tag:")] or [_PURE_TAG]


def _resolve_dependencies(roots: Iterable[Distribution]) -> dict[str, Distribution]:
    """Return the installed transitive dependencies of `roots`, in breadth-first order."""
    dependencies: dict[str, Distribution] = {}
    visited: set[tuple[str, str]] = set()
    queue = [(dist, "") for dist in roots]
    for dist, extra in queue:
        for requirement in map(Requirement, dist.requires or ()):
            if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
                continue
            name = canonicalize_name(requirement.name)
            try:
                dependencies[name] = distribution(name)
            except PackageNotFoundError:
                continue
            for required_extra in ("", *sorted(requirement.extras)):
                if (name, required_extra) not in visited:
                    visited.add((name, required_extra))
                    queue.append((dependencies[name], required_extra))
    return dependencies


def _should_vendor(dist: Distribution) -> bool:
    """Return False only if the local copy might not run, since `dist` may be on no public index."""
    if dist.read_text("direct_url.json") and (dist.read_text("INSTALLER") or "").strip() != "conda":
        return True
    python_versions = SpecifierSet("".join(dist.metadata.get_all("Requires-Python", [])))
    is_pure = dist.read_text("WHEEL") and _PURE_TAG in get_wheel_tags(dist)
    return bool(is_pure and dist.files and PYTHON_VERSION in python_versions)


def _find_editable_project(dist: Distribution) -> Path | None:
    origin = json.loads(dist.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        return Path(url2pathname(origin["url"], require_scheme=True)).resolve()
    # A setuptools development install has an .egg-info directory beside its packages, and no RECORD.
    return None if dist.read_text("RECORD") else Path(str(dist.locate_file(""))).resolve()


def _list_recorded_files(dist: Distribution) -> Iterator[tuple[str, Path]]:
    for file in dist.files or ():
        if file.parts[0] != ".." and not file.parts[0].endswith(".dist-info") and file.suffix != ".pyc":
            yield file.as_posix(), Path(file.locate())
