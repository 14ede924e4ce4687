"""How a student writes a trace."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from grader.api import Choice, Column, Field, Message, Number, Part, Record, Table, Whole
from grader.toolkit.tables.calculation import (
    CAPTION_LABELS,
    INITIAL_LABELS,
    UNCHANGED_SYMBOLS,
    make_example_column,
)
from grader_perceptron.messages.trace import question
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import ACTION_LABELS, DASH

type TraceAnswer = dict[str, Any]

SUM_ALIASES = (
    "net",
    "w·x",
    "w.x",
    "weighted sum",
    "activation",
    "s",
    "Summe",
    "gewichtete Summe",
    "Aktivierung",
    "Netzeingabe",
)
OUTPUT_ALIASES = (
    "out",
    "prediction",
    "predicted",
    "pred",
    "ŷ",
    "yhat",
    "y-hat",
    "hat y",
    "y'",
    "y_pred",
    "y_out",
    "Ausgabe",
    "Vorhersage",
)
OUTPUT_FALLBACK_ALIASES = ("o", "y")
"""Beside a column such as `prediction`, `y` is the class."""
_ERROR_ALIASES = ("t-y", "t−y", "(t-y)", "(t−y)", "err", "e", "Fehler")
_CHANGE_PREFIXES = ("Δ", "∆", "d", "delta")
_BIAS_ALIASES = {
    "1": ["bias", "b"],
    "-1": ["theta", "θ", "threshold", "Schwellenwert", "Schwellwert", "Schwelle"],
}
_ACTION = Choice(
    *ACTION_LABELS.values(),
    aliases={
        **dict.fromkeys(["+", "plus", "added", "1", "+1", "2", "+2", "+x"], "add"),
        **dict.fromkeys(["sub", "minus", "subtracted", "-1", "-2", "-x"], "subtract"),
        **dict.fromkeys(["no", "nothing", "no change", "no update", "keep", "ok", "0"], "none"),
        **dict.fromkeys(["addieren", "addiere", "addiert", "addition"], "add"),
        **dict.fromkeys(
            ["subtrahieren", "subtrahiere", "subtrahiert", "subtraktion", "abziehen"], "subtract"
        ),
        **dict.fromkeys(
            ["keine", "kein", "keins", "nein", "nichts", "keine änderung", "kein update"], "none"
        ),
    },
)


def make_table_shape(problem: TraceProblem) -> Table:
    """Return the shape of the field `table`."""
    columns = [_make_column(problem, name) for name in problem.cell_names]
    return Table(*columns, caption_labels=CAPTION_LABELS, initial_labels=INITIAL_LABELS)


def make_answer_shape(problem: TraceProblem) -> Record[TraceAnswer]:
    """Return the shape of the parts that `problem` asks for."""
    final = {name: Number().about(question.describe_final_weight(problem, name)) for name in problem.start}
    return select_parts(
        problem.ask,
        Part(make_table_shape(problem)).about(question.describe_table(problem), label=Message("table")),
        final,
    )


def select_parts(ask: Sequence[str], table: Field, final_fields: Mapping[str, Field]) -> Record[TraceAnswer]:
    """Return a record of those of `table`, `final` and `updates` that are in `ask`."""
    fields = {
        "table": table,
        "final": Part(Record(dict, **final_fields)).about(question.FINAL_DOC, label=Message("final weights")),
        "updates": Part(Whole()).about(question.UPDATES_DOC, label=Message("number of updates")),
    }
    return Record(dict, **{name: field for name, field in fields.items() if name in ask})


def _make_column(problem: TraceProblem, name: str) -> Column:
    heading = problem.get_heading(name)
    match name:
        case "example":
            return make_example_column(problem.example_names, heading)
        case "sum":
            return Column(name, Number(), heading, SUM_ALIASES)
        case "output" if problem.rule.is_linear:
            return Column(name, Number(), heading, OUTPUT_ALIASES, OUTPUT_FALLBACK_ALIASES)
        case "error":
            return Column(name, Number(), heading, _ERROR_ALIASES, symbols={DASH: DASH})
        case "output":
            return Column(
                name, Number(), heading, OUTPUT_ALIASES, OUTPUT_FALLBACK_ALIASES, {"+": "+", DASH: DASH}
            )
        case "action":
            return Column(name, _ACTION, heading, ["update", "Aktion"], symbols={"": "none", DASH: DASH})
    if name in problem.change_indices:
        weights = (name[1:], problem.get_heading(name[1:]))
        spellings = [prefix + weight for weight in weights for prefix in _CHANGE_PREFIXES]
        return Column(name, Number(), heading, spellings, symbols={"": DASH, DASH: DASH})
    aliases = _BIAS_ALIASES[problem.conventions.bias_input] if name == "w0" else ()
    version: Literal["old", "new"] = "old" if problem.rule.shows_before else "new"
    return Column(name, Number(), heading, aliases, symbols=UNCHANGED_SYMBOLS, version=version)


def estimate_row_count(example_count: int, max_steps: int, max_epochs: int) -> int:
    """Return the rows for a trace on paper from what its question states. A limit of 0 is no limit."""
    limits = [limit for limit in (max_steps, max_epochs * example_count) if limit]
    return min([*limits, 100]) if limits else max(20, 4 * example_count)
