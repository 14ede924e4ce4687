"""The pytest options `--sheet` and `--sheets`. Every pytest run loads this, so it imports little."""

import sys
from importlib import import_module

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the options."""
    group = parser.getgroup("grader", "exact-grader")
    group.addoption(
        "--sheet",
        dest="grader_sheet",
        metavar="SHEET",
        help="Grade the given answer files, with a test for each exercise.",
    )
    group.addoption(
        "--sheet-student",
        dest="grader_student",
        metavar="ID",
        help="With --sheet: the student, if the sheet has variants.",
    )
    group.addoption(
        "--sheet-feedback",
        dest="grader_feedback",
        metavar="LEVEL",
        help="With --sheet: the feedback level, instead of the sheet's.",
    )
    group.addoption(
        "--sheets",
        dest="grader_sheets",
        metavar="DIR",
        action="append",
        help="Validate the sheets in this directory or file, and run their `tests`. May be repeated.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Load no conftest.py when grading, because it may be a student's."""
    if early_config.known_args_namespace.grader_sheet:
        early_config.known_args_namespace.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    """Register the plugin that the options select, if any."""
    sheet, sheets = config.getoption("grader_sheet"), config.getoption("grader_sheets")
    has_path_arguments = config.args_source == pytest.Config.ArgsSource.ARGS
    if sheet and sheets:
        raise pytest.UsageError("--sheet grades answers and --sheets validates sheets. Give one of them.")
    if sheet and not has_path_arguments:
        raise pytest.UsageError("Name the answer file: pytest --sheet SHEET ANSWERS")
    if sheet or (sheets and not has_path_arguments):
        # No Python test runs. Rewriting the asserts in our modules would double the time of each CI job.
        rewrite_hook: object = config.pluginmanager.rewrite_hook
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not rewrite_hook]
    # pytest reads every attribute of a plugin's module, which would resolve a `lazy import`.
    if sheet:
        plugin = import_module("grader.integrations.pytest_answers").GradingPlugin(config)
        config.pluginmanager.register(plugin, "grader-answers")
    if sheets:
        module = import_module("grader.integrations.pytest_sheets")
        plugin = module.SheetValidationPlugin(config, runs_python_tests=has_path_arguments)
        config.pluginmanager.register(plugin, "grader-sheets")
