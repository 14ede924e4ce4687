"""Adds the compiled form of each catalog to the wheel."""

from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CatalogHook(BuildHookInterface):
    """Compiles outside the source tree, where a `.mo` file would hide later edits of its `.po` file."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Compile the catalogs, unless the install is editable."""
        self._directory, root = TemporaryDirectory(), Path(self.root)
        if version == "editable":
            return
        # The package cannot be imported, since its dependencies are not installed during the build.
        compile_catalog = run_path(str(root / "grader/messages/catalogs.py"))["compile_catalog"]
        for path in [*root.glob("grader/locale/*.po"), *root.glob("plugins/*/locale/*.po")]:
            package, name = path.parents[1].name, f"{path.stem}.mo"
            compiled_path = Path(self._directory.name, f"{package}-{name}")
            compiled_path.write_bytes(compile_catalog(path))
            build_data["force_include"][str(compiled_path)] = f"{package}/locale/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Delete the compiled files."""
        self._directory.cleanup()
