"""Finds the source files of an editable install, whose RECORD does not list them."""

import ast
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from importlib.util import find_spec
from pathlib import Path

from packaging.utils import canonicalize_name


def find_editable_files(
    dist: Distribution, project: Path, imported_modules: set[str], *, follow_imports: bool
) -> dict[str, Path]:
    """Return, by archive name, the files in `project` of the modules of `dist` and of `imported_modules`.

    The modules of `dist` are the one with its name and those that its entry points name.
    """
    modules = {entry_point.module.partition(".")[0] for entry_point in dist.entry_points} | imported_modules
    modules.add(canonicalize_name(dist.name).replace("-", "_"))
    files: dict[str, Path] = {}
    visited: set[str] = set()
    while pending := modules - visited:
        visited |= pending
        new_files = {name: path for module in pending for name, path in _list_module_files(module, project)}
        files |= new_files
        if follow_imports:
            modules |= find_imported_modules(new_files.values())
    return files


def find_imported_modules(paths: Iterable[Path]) -> set[str]:
    """Return the top-level modules that the Python files among `paths` import by absolute name."""
    modules: set[str] = set()
    for path in paths:
        if path.suffix != ".py":
            continue
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError, ValueError:
            continue
        for node in ast.walk(tree):
            match node:
                case ast.Import(names=aliases):
                    modules.update(alias.name for alias in aliases)
                case ast.ImportFrom(module=str(module), level=0):
                    modules.add(module)
    return {module.partition(".")[0] for module in modules}


def _list_module_files(module: str, project: Path) -> Iterator[tuple[str, Path]]:
    # A virtual environment may be inside the project.
    libraries = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]
    for location in _find_module_locations(module):
        root = Path(location).resolve()
        if not root.is_relative_to(project) or any(map(root.is_relative_to, libraries)):
            continue
        if root.is_file():
            yield root.name, root
        for path in root.rglob("*"):
            relative_path = path.relative_to(root)
            is_ignored = any(part.startswith((".", "__pycache__")) for part in relative_path.parts)
            if path.is_file() and not is_ignored:
                yield f"{module}/{relative_path.as_posix()}", path


def _find_module_locations(module: str) -> list[str]:
    spec = find_spec(module) if module != "__main__" else None
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return list(spec.submodule_search_locations)
    return [spec.origin] if spec.origin and spec.has_location else []
