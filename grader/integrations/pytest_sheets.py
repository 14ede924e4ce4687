"""`pytest --sheets DIR`: a test that validates each sheet, and one for each entry of its `tests`."""

import os
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, override

import pytest

from grader.api import Finding, Unreadable
from grader.grading.exercise import SheetTestCase
from grader.grading.instance import ExerciseInstance
from grader.parsing.yaml_text.normalization import decode_text
from grader.render.text import sanitize_text
from grader.services.validation import describe_test_mismatch, get_test_name, validate_problems
from grader.sheets.loading import MAX_SHEET_BYTES, load_sheet
from grader.sheets.sheet import Sheet
from grader.storage.errors import SheetError, format_diagnostic
from grader.storage.files import get_relative_path, read_at_most

# Either key suffices, so that a sheet with a typo in one of them fails instead of being ignored.
_SHEET_PATTERN = r"""(?im)^[\s{"']*exercises["' ]*:|^[^#\n]*\bkind["' ]*:[ "']*(?:\w+/\w|manual\b)"""


class SheetValidationPlugin:
    """Collects the sheets under the `--sheets` paths."""

    def __init__(self, config: pytest.Config, *, runs_python_tests: bool) -> None:
        self._paths = [Path(os.path.abspath(path)) for path in config.getoption("grader_sheets")]
        self._runs_python_tests = runs_python_tests
        config.args = [*(config.args if runs_python_tests else []), *map(str, self._paths)]

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        """Collect a sheet. Keep what other plugins collect only if Python tests were named."""
        other_collectors = yield
        is_selected = any(map(file_path.is_relative_to, self._paths))
        if file_path in self._paths or (is_selected and _is_sheet(file_path)):
            return [SheetCollector.from_parent(parent, path=file_path)]
        return other_collectors if self._runs_python_tests else []


class SheetCollector(pytest.File):
    """A sheet, with the test `valid` and the entries of its `tests`."""

    @override
    def collect(self) -> Iterator[pytest.Item]:
        try:
            sheet = load_sheet(self.path)
        except SheetError as error:
            # A collection error would stop the tests of the other sheets.
            yield SheetCheckItem.from_parent(self, name="valid", find_errors=partial(iter, error.findings))
            return
        yield SheetCheckItem.from_parent(self, name="valid", find_errors=partial(validate_problems, sheet))
        for name, instance, test in _list_named_tests(sheet):
            find_errors = partial(_find_test_errors, name, instance, test)
            yield SheetCheckItem.from_parent(self, name=name, find_errors=find_errors)


class SheetCheckItem(pytest.Item):
    """Passes if `find_errors` yields nothing."""

    def __init__(self, *, find_errors: Callable[[], Iterator[Finding]], **node_arguments: Any) -> None:
        super().__init__(**node_arguments)
        self._find_errors = find_errors

    @override
    def runtest(self) -> None:
        display_path = get_relative_path(self.path, self.config.invocation_params.dir)
        if lines := [format_diagnostic(display_path, error) for error in self._find_errors()]:
            pytest.fail(sanitize_text("\n".join(lines)), pytrace=False)

    @override
    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.name} in {self.path.name}"


def _is_sheet(path: Path) -> bool:
    if path.suffix.casefold() not in (".yaml", ".yml") or path.name.startswith("."):
        return False
    try:
        return bool(re.search(_SHEET_PATTERN, decode_text(read_at_most(path, MAX_SHEET_BYTES))))
    except Unreadable:
        return False


def _list_named_tests(sheet: Sheet) -> Iterator[tuple[str, ExerciseInstance, SheetTestCase]]:
    """Yield each test under a unique name, because GitLab drops a test whose name is repeated."""
    counts: Counter[tuple[str, str]] = Counter()
    for instance in sheet.fixed_instances.values():
        for index, test in enumerate(instance.exercise.tests):
            label = sanitize_text(" ".join(get_test_name(index, test).split()))
            counts[instance.id, label] += 1
            if (count := counts[instance.id, label]) > 1:
                label = f"{label}, {count}"
            yield f"{instance.id}[{label}]", instance, test


def _find_test_errors(name: str, instance: ExerciseInstance, test: SheetTestCase) -> Iterator[Finding]:
    if mismatch := describe_test_mismatch(test, instance.grade_test(test)):
        yield Finding("test", f"{name} {mismatch}", line=test.answer.line)
