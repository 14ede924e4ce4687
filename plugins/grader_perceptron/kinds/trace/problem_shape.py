"""How a trace is written in a sheet."""

from collections.abc import Mapping, Sequence
from copy import replace
from fractions import Fraction
from typing import Any

from grader.api import (
    Choice,
    Chosen,
    Flag,
    ListOf,
    MapOf,
    Number,
    OneOf,
    Record,
    Text,
    Unreadable,
    Whole,
    listing,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.boolean.target_shape import EXAMPLE_FIELDS, make_target
from grader_perceptron.solvers.trace.learning import Conventions
from grader_perceptron.solvers.trace.problem import WORK_COLUMNS, TraceProblem

_COLUMNS = ("example", "weights", "sum", "output", "error", "action", "changes")


def make_problem(**given: Any) -> TraceProblem:
    """Build a problem from the fields of `given`, or raise `Unreadable`."""
    target = make_target(**{key: given[key] for key in EXAMPLE_FIELDS})
    first_index = 1 if given["bias_input"] == "none" else 0
    weight_names = [f"w{index}" for index in range(first_index, len(target.inputs) + 1)]
    start = _normalize_keys("start", given["start"], weight_names)
    if missing := [f"`{name}`" for name in weight_names if name not in start]:
        hint = " A unit without it has `bias_input: none`." if missing == ["`w0`"] else ""
        raise Unreadable(f"`start` lacks {listing(missing)}.{hint}", code="missing-key", path=("start",))
    conventions = _make_conventions(given, [example.name for example in target.examples])
    return TraceProblem(
        target=target,
        start=start,
        conventions=conventions,
        columns=given["columns"] or _get_default_columns(conventions),
        headings=_normalize_keys(
            "headings",
            given["headings"],
            ["example", *WORK_COLUMNS, *weight_names, *(f"d{name}" for name in weight_names)],
        ),
        ask=given["ask"],
        tolerance=given["tolerance"],
    )


def check_rate(rate: Fraction) -> None:
    """Raise `Unreadable` unless the field `rate` is positive."""
    if rate <= 0:
        raise Unreadable("The rate must be above 0.", code="out-of-range", path=("rate",))


def parse_stop(stop: Chosen | None, order: str = "cyclic") -> tuple[str, int]:
    """Return the name of the rule in the field `stop`, and its number of epochs or steps, or 0."""
    if stop is None:
        return {"any": "separated", "list": "list"}.get(order, "clean_epoch"), 0
    if stop.name == "rule":
        return stop.value, 0
    counts = [(unit, count) for unit, count in stop.value.items() if count]
    if len(counts) != 1:
        raise Unreadable("Give either `epochs` or `steps`.", code="wrong-shape", path=("stop",))
    return counts[0]


def _make_conventions(given: Mapping[str, Any], example_names: Sequence[str]) -> Conventions:
    check_rate(given["rate"])
    fields = {key: given[key] for key in Conventions.__struct_fields__ if key in given}
    fields["order"], fields["sequence"] = _parse_order(given["order"], example_names)
    fields["stop"], fields["stop_count"] = parse_stop(given["stop"], fields["order"])
    if given["normalise"]:
        fields["at_zero"] = "mistake"
    conventions = Conventions(**fields)
    if conventions.always_updates and conventions.rows == "updates":
        return replace(conventions, rows="epochs" if conventions.mode == "batch" else "steps")
    return conventions


def _get_default_columns(conventions: Conventions) -> Sequence[str]:
    if conventions.has_epoch_rows:
        return ["weights"]
    if conventions.rows == "updates" or conventions.update == "hebb":
        return ["example", "weights"]
    if conventions.normalise or conventions.update == "lms":
        return ["example", "sum", "weights"]
    return ["example", "sum", "output", "action", "weights"]


def _normalize_keys(field: str, written: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """Return the mapping `written` with lower-case keys, which must be `known`."""
    values = {}
    for name, value in written.items():
        if name.lower() not in known:
            message = f"{quote_input(name)} is not known here. {suggest_spelling(name, known)}"
            raise Unreadable(message, code="unknown-name", path=(field, name))
        if name.lower() in values:
            raise Unreadable(f"{quote_input(name)} is given twice.", code="repeated-key", path=(field, name))
        values[name.lower()] = value
    return values


def _parse_order(order: Chosen, names: Sequence[str]) -> tuple[str, tuple[int, ...]]:
    if order.name == "rule":
        return order.value, ()
    indices = {name: index for index, name in enumerate(names)}
    for position, name in enumerate(order.value):
        if name not in indices:
            message = f"No example is named {quote_input(name)}. {suggest_spelling(name, names)}"
            raise Unreadable(message, code="unknown-name", path=("order", position))
    return "list", tuple(indices[name] for name in order.value)


GIVEN = Record(
    make_problem,
    **EXAMPLE_FIELDS,
    start=MapOf(Number(), key="weight").about(
        "The first weights, such as {w0: -0.5, w1: 0, w2: 1}; w0 is the constant input's. "
        "The table shows them in this order."
    ),
    update=Choice("error", "sign", "lms", "hebb").about(
        "`error`: w + η(t − y)x, a step of 2ηx on classes ±1. "
        "`sign`: after a mistake, w + ηx for a positive example and w − ηx for a negative one. "
        "`lms` (Widrow-Hoff): w + η(t − w·x)x at every step; the output y is the sum. "
        "`hebb`: w + ηtx at every step. These two need a `stop` of epochs or steps."
    ),
    normalise=Flag().optional(
        False,
        "Negate each negative example, with its constant input. "
        "`sum` is then t·(w·x), and a sum of 0 or less "
        "adds η times that vector. Needs `update: sign`, and replaces `at_zero`.",
    ),
    rate=Number().optional(Fraction(1), "The learning rate η."),
    bias_input=Choice("1", "-1", "none", aliases={"+1": "1"}).optional(
        "1", "The constant input of w0. With -1, w0 is a learned threshold; with `none` there is no w0."
    ),
    threshold=Number().optional(Fraction(0), "The fixed value that the sum is compared with."),
    at_zero=Choice("positive", "negative", "mistake", "zero").optional(
        "positive",
        "The output when the sum equals the threshold: on, off, the wrong class, or 0 on classes ±1.",
    ),
    dead_band=Number(0).optional(
        Fraction(0), "With `at_zero: zero`, the output is also 0 this near to the threshold."
    ),
    mode=Choice("online", "batch").optional(
        "online", "`batch` adds an epoch's changes at its end, and that is one update."
    ),
    order=OneOf(rule=Choice("cyclic", "restart", "any"), names=ListOf(Text(), least=1)).optional(
        Chosen("rule", "cyclic"),
        "`restart` begins a new epoch after each update; with `any` the student chooses; "
        "a list of names ends the trace where it ends.",
    ),
    stop=OneOf(
        rule=Choice("clean_epoch", "clean_run", "separated"),
        count=Record(
            dict,
            epochs=Whole(1).optional(None, "Stop after this many epochs."),
            steps=Whole(1).optional(None, "Stop after this many examples."),
        ),
    ).optional(
        None,
        "`clean_epoch` (default): a whole pass from the first example without a mistake. `clean_run`: every "
        "example in a row without one. `separated` (default with `order: any`): as soon as the weights "
        "classify everything. Or {epochs: 2}, or {steps: 5}.",
    ),
    rows=Choice("steps", "updates", "epochs").optional("steps", "What the table has a row for."),
    show=Choice("after", "before").optional(
        "after", "Whether a row has the weights after or before its update."
    ),
    columns=ListOf(Choice(*_COLUMNS), least=1).optional(
        None,
        "`error` is t − y, and `changes` are Δw0, Δw1, … (`dw0` in `headings`). The default is all but these "
        "two for steps, [example, sum, weights] with `lms` or `normalise`, [example, weights] with `hebb` or "
        "for updates, and [weights] for epochs.",
    ),
    headings=MapOf(Text(), key="column").optional({}, "The course's own headings: {sum: Prediction, w0: b}."),
    ask=ListOf(Choice("table", "final", "updates"), least=1).optional(
        ("table",), "What to answer: the table, the final weights, the number of updates."
    ),
    tolerance=Number(0).optional(
        Fraction(0),
        "How far a written number may be from the exact one. "
        "Grading continues from the exact value, and with `lms` also from the written one.",
    ),
)
