"""Constructs a net of weighted units for a target, with its worked solution."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import replace
from fractions import Fraction
from itertools import count, pairwise, product
from operator import mul

from msgspec import Struct

from grader.api import Block, Budget, Grid, Message, Undecided, join_sentences, show_number
from grader.toolkit.algebra.formatting import format_sum
from grader.toolkit.boolean.messages import plot_target
from grader.toolkit.boolean.normal_forms import NormalForm
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.boolean.threshold_gates import ThresholdGate, make_unique_name
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.constraints import NetConstraints
from grader.toolkit.threshold.fitting import fit_incrementally, fit_weights
from grader.toolkit.threshold.gate_circuits import (
    GateCircuit,
    format_gate,
    generate_circuits,
    remove_shortcuts,
)
from grader.toolkit.threshold.integer_net import IntegerNet, compile_units
from grader.toolkit.threshold.messages import build_net_diagram
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS, HasSources, Net
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet


class ConstructedNet[U: HasSources](Struct, frozen=True):
    """A net. `explain` builds its worked solution on demand."""

    net: Net[U]
    explain: Callable[[], list[Block]]


def select_net_within_limits[U: HasSources](
    limits: NetConstraints, candidates: Iterable[ConstructedNet[U]]
) -> ConstructedNet[U]:
    """Return the first candidate that meets `limits`, or else the first candidate."""
    rejected = []
    for candidate in candidates:
        if limits.are_met_by(candidate.net):
            return candidate
        rejected.append(candidate)
    return rejected[0]


def generate_weighted_nets(
    target: TargetFunction, form: NormalForm, limits: NetConstraints
) -> Iterator[ConstructedNet[ThresholdUnit]]:
    """Yield nets that compute `target`, in order of preference."""
    if target.examples:
        yield from _fit_single_unit(target)
        yield _build_parallel_cuts(target)
        return
    for circuit in generate_circuits(target, form):
        if not limits.shortcuts:
            circuit = replace(circuit, gates=remove_shortcuts(circuit.gates, target.inputs))
        yield _implement_circuit(circuit, target)
    yield from _fit_single_unit(target)


def implement_gate(gate: ThresholdGate, values: tuple[int, int]) -> ThresholdUnit:
    """Put the threshold halfway between two possible sums, so that the rule at zero never matters."""
    weights: dict[str, int] = {}
    for name, negated in gate.literals:
        weights[name] = weights.get(name, 0) + (-1 if negated else 1)
    bias: Rational
    if values[0]:
        bias = len(gate.literals) - 2 * gate.threshold + 1
    else:
        bias = sum(literal.negated for literal in gate.literals) - gate.threshold + Fraction(1, 2)
    return ThresholdUnit(tuple(weights), tuple(weights.values()), bias)


def _implement_circuit(circuit: GateCircuit, target: TargetFunction) -> ConstructedNet[ThresholdUnit]:
    net = Net(
        target.inputs, {name: implement_gate(gate, target.values) for name, gate in circuit.gates.items()}
    )

    def explain_construction() -> list[Block]:
        blocks = [*circuit.explain(), _describe_gate_weights(target.values)]
        if len(circuit.gates) <= MAX_DRAWN_UNITS:
            rows = [
                [name, format_gate(gate), _format_unit(net.units[name])]
                for name, gate in circuit.gates.items()
            ]
            blocks.append(Grid([Message("unit"), Message("computes"), Message("sum")], rows))
        return blocks + build_net_diagram(net, Message("The net."))

    return ConstructedNet(net, explain_construction)


def _describe_gate_weights(values: tuple[int, int]) -> str:
    if values[0]:
        biases = Message(
            "Each true literal then adds 1, and each false literal subtracts 1. So an OR of n literals "
            "needs the bias n − 1, and an AND needs 1 − n."
        )
    else:
        biases = Message(
            "With k negated literals, the weighted inputs add up to the number of true literals minus k. "
            "So an OR needs the bias k − ½, and an AND of n literals needs k + ½ − n."
        )
    weights = Message("Give a positive literal the weight 1, and a negated literal the weight −1.")
    return join_sentences(weights, biases, Message("No sum is ever exactly 0."))


def _format_unit(unit: ThresholdUnit) -> str:
    terms = [(weight, f"·{name}") for name, weight in zip(unit.inputs, unit.weights, strict=True) if weight]
    return format_sum([*terms, (unit.bias, "")])


def _fit_single_unit(target: TargetFunction) -> Iterator[ConstructedNet[ThresholdUnit]]:
    inputs, output = target.inputs, make_unique_name("y", target.inputs)

    def fit_rows(rows: Sequence[Example], budget: Budget) -> WeightedNet | None:
        fitted = fit_weights(rows, len(inputs), budget)
        return fitted and Net(inputs, {output: ThresholdUnit(inputs, tuple(fitted[0]), fitted[1])})

    def find_wrong_row(net: WeightedNet) -> Example | None:
        return IntegerNet(compile_units(net), "mistake", target.values).find_wrong_row(target)

    def explain_construction(net: WeightedNet) -> list[Block]:
        unit = net.units[output]
        step = Message(
            "The function is linearly separable, so one unit is enough. The sum `{sum}` is above 0 "
            "wherever the output must be on, and below 0 wherever it must be off.",
            sum=_format_unit(unit),
        )
        caption = Message("The line where the sum is 0.")
        plot = plot_target(target, caption, [unit.to_line()]) if len(inputs) == 2 else []
        return [step, *plot, *build_net_diagram(net, Message("The net."))]

    fitted_net = None
    with suppress(Undecided):
        fitted_net = fit_incrementally(target, fit_rows, find_wrong_row)
    if fitted_net:
        yield ConstructedNet(fitted_net, lambda: explain_construction(fitted_net))


class _Projection(Struct, frozen=True):
    """The examples along a direction: the class of the first, and the positions where the class changes."""

    direction: tuple[int, ...]
    starts_positive: bool
    cuts: list[Fraction]


def _project_examples(examples: Sequence[Example], direction: tuple[int, ...]) -> _Projection | None:
    points: list[tuple[Rational, bool]] = sorted(
        {(sum(map(mul, direction, row.x, strict=True)), row.is_positive) for row in examples}
    )
    if len(dict(points)) < len(points):
        return None
    cuts = [Fraction(low + high, 2) for (low, before), (high, after) in pairwise(points) if before != after]
    return _Projection(direction, points[0][1], cuts)


def _choose_projection(examples: Sequence[Example], dimension: int) -> _Projection:
    if dimension < 4:
        directions = product((0, 1, -1, 2, -2, 3), repeat=dimension)
        if projections := [
            found for direction in directions if (found := _project_examples(examples, direction))
        ]:
            return min(projections, key=lambda projection: len(projection.cuts))
    # Two points have the same projection on (1, t, t², …) for only finitely many t.
    moment_curve = (tuple(2 ** (n * i) for i in range(dimension)) for n in count())
    return next(filter(None, (_project_examples(examples, direction) for direction in moment_curve)))


def _build_parallel_cuts(target: TargetFunction) -> ConstructedNet[ThresholdUnit]:
    """Build two layers for any examples: parallel cuts between the classes, added with alternating signs."""
    inputs, (off, on) = target.inputs, target.values
    projection = _choose_projection(target.examples, len(inputs))
    prefix, sign = make_unique_name("h", inputs), -1 if projection.starts_positive else 1
    hidden = {
        f"{prefix}{number}": ThresholdUnit(inputs, projection.direction, -cut, as_threshold=True)
        for number, cut in enumerate(projection.cuts, 1)
    }
    weights = tuple(sign * (-1) ** index for index in range(len(hidden)))
    bias = -off * sum(weights) - Fraction(sign * (on - off), 2)
    net = Net(inputs, hidden | {make_unique_name("y", inputs): ThresholdUnit(tuple(hidden), weights, bias)})
    return ConstructedNet(net, lambda: _explain_parallel_cuts(target, projection.direction, net))


def _explain_parallel_cuts(
    target: TargetFunction, direction: tuple[int, ...], net: WeightedNet
) -> list[Block]:
    key = _format_unit(ThresholdUnit(target.inputs, direction, 0)).removesuffix(" + 0")
    blocks: list[Block] = [
        Message(
            "Sort the examples by `{key}`. Examples of different classes never have the same value.", key=key
        )
    ]
    if len(target.examples) <= MAX_DRAWN_UNITS:
        rows = sorted(
            (sum(map(mul, direction, row.x, strict=True)), row.name, target.values[row.is_positive])
            for row in target.examples
        )
        cells = [[name, show_number(value), show_number(label)] for value, name, label in rows]
        blocks.append(Grid([Message("example"), key, Message("class")], cells))
    blocks.append(
        Message(
            "Wherever the class changes, add a hidden unit with its threshold halfway between the two "
            "values. As the value grows, the hidden units start to fire one by one, and each marks a "
            "change of class. So the output gives them the alternating weights 1 and −1."
        )
    )
    hidden = {name: unit for name, unit in net.units.items() if name != net.output}
    if len(target.inputs) == 2 and len(hidden) <= MAX_DRAWN_UNITS:
        lines = [unit.to_line(name) for name, unit in hidden.items()]
        blocks += plot_target(target, Message("The lines of the hidden units."), lines)
    return blocks + build_net_diagram(net, Message("The net."))
