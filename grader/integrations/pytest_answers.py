"""`pytest --sheet SHEET ANSWERS...`: a test for each exercise of each answer file."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, override

import pytest

from grader.grading.results import Result
from grader.integrations.summaries import format_overview, format_report, format_status
from grader.messages.languages import use_language
from grader.policy.schedule import FEEDBACK_LEVELS
from grader.render.text import sanitize_text
from grader.services.check import check
from grader.sheets.loading import load_sheet
from grader.storage.errors import SheetError
from grader.storage.files import get_relative_path


class GradingPlugin:
    """Collects answer files instead of Python tests, and adds their scores to the terminal summary."""

    def __init__(self, config: pytest.Config) -> None:
        self.student, self.level = config.getoption("grader_student"), config.getoption("grader_feedback")
        if self.level not in (None, *FEEDBACK_LEVELS):
            raise pytest.UsageError(f"--sheet-feedback must be one of {', '.join(FEEDBACK_LEVELS)}.")
        try:
            self.sheet = load_sheet(config.getoption("grader_sheet"))
        except SheetError as error:
            raise pytest.UsageError(sanitize_text(str(error))) from None
        self._reject_submitted_options(config)
        self._statuses_by_file: dict[str, dict[str, str]] = defaultdict(dict)
        self._total_by_file: dict[str, str] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """Collect no directory as a package, whose `__init__.py` would be run."""
        return pytest.Dir.from_parent(parent, path=path)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, object, list[pytest.Collector]]:
        """Discard what other plugins collect, since they would run a student's `.py` or doctest."""
        yield
        if parent.session.isinitpath(file_path) or self._is_answer_file(file_path):
            return [AnswerFileCollector.from_parent(parent, path=file_path, plugin=self)]
        return []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Locate a skip at the answer, rather than at the call of `pytest.skip`."""
        report = yield
        if isinstance(item, AnswerItem) and report.skipped and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.path), item.line, report.longrepr[2])
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Read the scores from `report`, because with xdist another process computed them."""
        properties = {name: str(value) for name, value in report.user_properties}
        if report.when == "call" and "marks" in properties:
            self._statuses_by_file[properties["answers"]][properties["exercise"]] = properties["marks"]
            self._total_by_file[properties["answers"]] = properties["total"]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print each file's total and, for a single file, each exercise's score."""
        if self._total_by_file:
            terminalreporter.section("marks")
        exercise_ids = self.sheet.exercise_ids
        width = max(map(len, exercise_ids))
        for filename, total in sorted(self._total_by_file.items()):
            statuses = self._statuses_by_file[filename] if len(self._total_by_file) == 1 else {}
            lines = [f"{name:{width}}  {statuses[name]}" for name in exercise_ids if name in statuses]
            terminalreporter.line(sanitize_text("\n".join([*lines, f"{filename}: {total}"])))

    def _reject_submitted_options(self, config: pytest.Config) -> None:
        """Refuse `addopts` from a file among the answers, which could change the student or the level."""
        if config.inipath is None or config.getoption("inifilename") or not config.getini("addopts"):
            return
        if not self.sheet.path.resolve().is_relative_to(config.inipath.parent.resolve()):
            raise pytest.UsageError(
                f"{sanitize_text(str(config.inipath))} sets `addopts`, and may be a student's because the "
                "sheet is outside its directory. Remove it, or select a configuration file with -c."
            )

    def _is_answer_file(self, path: Path) -> bool:
        name = path.name.casefold()
        has_answer_suffix = name.endswith((".yaml", ".yml", ".json")) and not name.endswith(".schema.json")
        return has_answer_suffix and not name.startswith(".") and not path.samefile(self.sheet.path)


class AnswerFileCollector(pytest.File):
    """An answer file, which is graded once, when its first test runs."""

    def __init__(self, *, plugin: GradingPlugin, **node_arguments: Any) -> None:
        super().__init__(**node_arguments)
        self.plugin = plugin
        self.display_path = sanitize_text(
            str(get_relative_path(self.path, self.config.invocation_params.dir))
        )

    @cached_property
    def result(self) -> Result:
        return check(self.plugin.sheet, self.path, self.plugin.student, self.plugin.level)

    @override
    def collect(self) -> Iterator[pytest.Item]:
        for index, exercise_id in enumerate(self.plugin.sheet.exercise_ids):
            yield AnswerItem.from_parent(self, name=exercise_id, collector=self, exercise_index=index)


class AnswerItem(pytest.Item):
    """The answer to one exercise. It is skipped if its score is not final."""

    def __init__(self, *, collector: AnswerFileCollector, exercise_index: int, **node_arguments: Any) -> None:
        super().__init__(**node_arguments)
        self.collector, self.exercise_index, self.line = collector, exercise_index, 1

    @override
    def runtest(self) -> None:
        with use_language(self.collector.plugin.sheet.language):
            self._report_result()

    def _report_result(self) -> None:
        result, filename = self.collector.result, self.collector.display_path
        exercise = result.exercises[self.exercise_index]
        self.line = exercise.line or 1
        # xdist serializes only the exact type `str`, and no `Message`.
        self.user_properties += [
            ("answers", filename),
            ("exercise", self.name),
            ("marks", str(format_status(exercise, result))),
            ("total", str(format_overview(result, filename))),
        ]
        if not exercise.is_final:
            pytest.skip(f"{self.name}: {format_report(exercise, result, filename)}")
        if not exercise.passed:
            pytest.fail(str(format_report(exercise, result, filename)), pytrace=False)

    @override
    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, SheetError | OSError):
            return sanitize_text(str(excinfo.value))
        # A traceback with its locals would show more than the feedback level allows.
        return super().repr_failure(excinfo, "value")

    @override
    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.name} in {self.collector.display_path}"
