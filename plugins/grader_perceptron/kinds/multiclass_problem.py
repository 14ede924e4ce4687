"""The problem of perceptron/multiclass, and how it is written in a sheet. The errors are for staff."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import replace
from itertools import islice
from typing import Any, override

from grader.api import (
    Choice,
    Chosen,
    Column,
    ListOf,
    MapOf,
    Message,
    Number,
    OneOf,
    Record,
    Text,
    Unreadable,
    listing,
    parse_number,
)
from grader.toolkit.boolean.formula import sort_naturally
from grader.toolkit.boolean.target import make_input_names
from grader.toolkit.boolean.target_shape import INPUTS
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.calculation import (
    UNCHANGED_SYMBOLS,
    Calculation,
    CheckedCell,
    Values,
    make_example_column,
)
from grader.toolkit.tables.findings import Diagnosis
from grader.toolkit.tables.points import POINT_FIELDS, narrow_to_integer, parse_points
from grader_perceptron.kinds.trace import problem_shape as trace_shape
from grader_perceptron.kinds.trace.answer_shape import OUTPUT_ALIASES, OUTPUT_FALLBACK_ALIASES
from grader_perceptron.messages.multiclass import diagnose_cell
from grader_perceptron.messages.trace.conventions import describe_stop_rule
lazy from grader_perceptron.solvers.multiclass import MulticlassRule

MAX_CELLS = 300_000


class MulticlassProblem(Calculation):
    """A row for each example that is presented."""

    def __init__(self, **given: Any) -> None:
        examples, self.ask = given["examples"], given["ask"]
        self.inputs = given["inputs"] or make_input_names(len(examples[0]["x"]))
        points, labels = (
            parse_points(examples, self.inputs, "examples"),
            [example["class"] for example in examples],
        )
        start = {
            label: _parse_weights(given["start"], label, len(self.inputs))
            for label in _sort_classes({*labels, *given["start"]})
        }
        trace_shape.check_rate(given["rate"])
        stop, stop_count = trace_shape.parse_stop(given["stop"])
        self.rule = rule = MulticlassRule(
            points,
            labels,
            start,
            rate=narrow_to_integer(given["rate"]),
            ties=given["ties"],
            stop=stop,
            stop_count=stop_count,
        )
        columns = [
            *(
                Column(
                    name,
                    Number(),
                    Message("sum({label})", label=label),
                    [f"sum_{label}", f"Summe({label})", f"g({label})", f"Summe_{label}"],
                )
                for name, label in rule.sum_cells.items()
            ),
            Column(
                "output", Choice(*rule.classes), Message("output"), OUTPUT_ALIASES, OUTPUT_FALLBACK_ALIASES
            ),
            *(
                Column(name, Number(), name, [f"w{index}_{label}"], symbols=UNCHANGED_SYMBOLS, version="new")
                for name, (label, index) in rule.weight_cells.items()
            ),
        ]
        super().__init__(
            make_example_column(list(points)),
            list(points),
            columns,
            cell_names=rule.cell_names,
            start=rule.start,
            exact_names={"output"},
        )

    @override
    def compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Any:
        return self.rule.compute_cell(index % len(self.labels), name, row, previous)

    @override
    def diagnose_cell(self, cell: CheckedCell) -> Diagnosis:
        return diagnose_cell(self.rule, cell, self.get_heading(cell.name))

    @override
    def is_finished(self, row_count: int, last_row: Values) -> bool:
        return self.rule.meets_stop_rule(row_count, last_row)

    @override
    def describe_stop(self) -> str:
        return describe_stop_rule(self.rule.stop, self.rule.stop_count)

    @override
    def iter_rows(self) -> Iterator[Values]:
        """Yield the true rows, but end at a cycle or at `MAX_CELLS`."""
        seen: set[Hashable] = set()
        for index, row in enumerate(islice(super().iter_rows(), MAX_CELLS // len(self.cell_names))):
            yield row
            if not self.rule.stop_count and index % len(self.labels) == 0:
                state = (row["correct_count"], *(row[name] for name in self.rule.weight_cells))
                if state in seen:
                    return
                seen.add(state)

    @property
    def end(self) -> Values:
        """The last true row."""
        return self.reference[-1] if self.reference else self.start


def _sort_classes(labels: Iterable[str]) -> Sequence[str]:
    names = sort_naturally(labels)
    try:
        return sorted(names, key=parse_number)
    except Unreadable:
        return names


def _parse_weights(start: Mapping[str, Chosen], label: str, input_count: int) -> list[Rational]:
    names = [f"w{index}" for index in range(input_count + 1)]
    if label not in start:
        return [0] * len(names)
    weights = start[label].value
    if start[label].name == "list":
        weights = {f"w{index}": weight for index, weight in enumerate(weights)}
    if sorted(map(str.lower, weights)) != sorted(names):
        raise Unreadable(
            f"A class needs exactly the weights {listing(names)}.", code="wrong-length", path=("start", label)
        )
    by_name = {name.lower(): weight for name, weight in weights.items()}
    return [narrow_to_integer(by_name[name]) for name in names]


GIVEN = Record(
    MulticlassProblem,
    examples=ListOf(
        Record(dict, **POINT_FIELDS, **{"class": Text().about("Its class: any label.")}), least=1
    ).about("The examples, each like `{name: a, x: [0, 1], class: B}`."),
    inputs=INPUTS.optional(None, "The inputs' names in order; x1, x2, … by default."),
    start=MapOf(OneOf(names=MapOf(Number(), key="weight"), list=ListOf(Number())), key="class").optional(
        {},
        "The first weights of a class, such as {B: {w0: 1, w1: 0, w2: 0}}. Other classes start from zeros.",
    ),
    rate=trace_shape.GIVEN.fields["rate"],
    ties=Choice("first", "last").optional("first", "Which class wins among equal sums, in natural order."),
    stop=replace(trace_shape.GIVEN.fields["stop"], doc="As for perceptron/trace; `clean_epoch` by default."),
    ask=trace_shape.GIVEN.fields["ask"],
)
