"""Converts a formula to threshold gates in which only inputs are negated."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, override

from msgspec import Struct

from grader.toolkit.boolean.backend import BooleanBackend, WeightedTerms
from grader.toolkit.boolean.formula import Formula


class Literal(NamedTuple):
    """An input or a gate, or its negation."""

    name: str
    negated: bool = False

    @override
    def __str__(self) -> str:
        return f"not {self.name}" if self.negated else self.name

    def get_complement(self) -> Literal:
        """Return the complementary literal."""
        return Literal(self.name, not self.negated)


class ThresholdGate(Struct, frozen=True):
    """True if at least `threshold` of its `literals` are true. A literal may be repeated."""

    threshold: int
    literals: Sequence[Literal]


class _GateRecorder(BooleanBackend):
    """Records every operation as a threshold gate. Functions are numbered as in a `Circuit`."""

    true = 1

    def __init__(self, input_count: int) -> None:
        self.input_count = input_count
        self.gates: dict[tuple[int, tuple[int, ...]], int] = {}

    @override
    def build_and(self, functions: Iterable[int]) -> int:
        operands = [function for function in dict.fromkeys(functions) if function != 1]
        if len(operands) < 2 or 0 in operands:
            return min(operands, default=1)
        return self.build_positive_threshold([(1, operand) for operand in operands], len(operands))

    @override
    def build_positive_threshold(self, terms: WeightedTerms, threshold: int) -> int:
        gate = threshold, tuple(function for weight, function in terms for _ in range(weight))
        return self.gates.setdefault(gate, 2 * (1 + self.input_count + len(self.gates)))


def make_unique_name(prefix: str, inputs: Sequence[str]) -> str:
    """Append underscores to `prefix` until none of `inputs` is that name, with or without a number."""
    while any(name.startswith(prefix) and not name[len(prefix) :].strip("0123456789") for name in inputs):
        prefix += "_"
    return prefix


def convert_to_gates(formula: Formula, inputs: Sequence[str]) -> dict[str, ThresholdGate]:
    """Return the negation normal form as named gates, in topological order with the output last."""
    recorder = _GateRecorder(len(inputs))
    literals = {2 * n + bit: Literal(name, bool(bit)) for n, name in enumerate(inputs, 1) for bit in (0, 1)}
    root = formula.build_function(recorder, {name: 2 * n for n, name in enumerate(inputs, 1)})
    output, prefix = make_unique_name("y", inputs), make_unique_name("h", inputs)
    if root < 2:
        return {output: ThresholdGate(1 - root, [])}
    if root in literals:
        return {output: ThresholdGate(1, [literals[root]])}
    gates = {}
    for number, (function, threshold, operands) in enumerate(_push_negations(recorder, root), 1):
        name = output if function == root else f"{prefix}{number}"
        literals[function] = Literal(name)
        gates[name] = ThresholdGate(threshold, [literals[operand] for operand in operands])
    return gates


def _push_negations(recorder: _GateRecorder, root: int) -> list[tuple[int, int, list[int]]]:
    """Return (function, threshold, operands) for each gate or negated gate that `root` depends on."""
    reachable, gates = {root}, []
    for (count, operands), function in reversed(recorder.gates.items()):
        # De Morgan: fewer than k of n are true if at least n − k + 1 are false.
        for complement, threshold in enumerate((count, len(operands) - count + 1)):
            if function ^ complement in reachable:
                signed_operands = [operand ^ complement for operand in operands]
                gates.append((function ^ complement, threshold, signed_operands))
                reachable.update(signed_operands)
    return gates[::-1]
