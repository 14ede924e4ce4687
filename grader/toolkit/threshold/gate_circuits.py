"""The textbook circuits for a Boolean target, in gates that any type of unit can implement."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from grader.api import Block, Code, Message
from grader.toolkit.boolean.messages import explain_normal_form
from grader.toolkit.boolean.normal_forms import CNF, DNF, Group, NormalForm, compute_normal_form
from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.boolean.threshold_gates import Literal, ThresholdGate, convert_to_gates, make_unique_name

type Gates = dict[str, ThresholdGate]

_MAX_SHOWN_GROUPS = 40


class GateCircuit(Struct, frozen=True):
    """Named gates with the output last. `explain` builds the worked solution on demand."""

    gates: Gates
    explain: Callable[[], list[Block]]


def generate_circuits(
    target: TargetFunction, first_form: NormalForm, *, negate_clauses: bool = False
) -> Iterator[GateCircuit]:
    """Yield two layers from `first_form`, two from the other normal form, then one gate for each operator.

    With `negate_clauses`, hidden gates detect false clauses, so that every gate is an AND.
    """
    for form in (first_form, CNF if first_form is DNF else DNF):
        if (groups := compute_normal_form(target, form)) is not None:
            yield _build_two_layers(target, form, groups, is_negated=negate_clauses and form is CNF)
    if target.formula:
        step = Message("Move each `not` to a variable by De Morgan's laws, and give each operator a unit.")
        yield GateCircuit(convert_to_gates(target.formula, target.inputs), lambda: [step])


def remove_shortcuts(gates: Gates, inputs: Sequence[str]) -> Gates:
    """Insert identity gates wherever an edge of `gates` skips a layer."""
    prefix = make_unique_name("pass", inputs)
    layer = dict.fromkeys(inputs, 0)
    copies: dict[Literal, list[Literal]] = {}
    layered: Gates = {}
    for name, gate in gates.items():
        layer[name] = 1 + max([layer[literal.name] for literal in gate.literals], default=0)
        operands = []
        for literal in gate.literals:
            chain, distance = copies.setdefault(literal, [literal]), layer[name] - layer[literal.name]
            while len(chain) < distance:
                chain.append(Literal(f"{prefix}{len(layered) + 1}"))
                layered[chain[-1].name] = ThresholdGate(1, [chain[-2]])
            operands.append(chain[distance - 1])
        layered[name] = ThresholdGate(gate.threshold, operands)
    return layered


def format_gate(gate: ThresholdGate) -> str:
    """Format `gate` as a formula.

    >>> format_gate(ThresholdGate(2, [Literal("A"), Literal("B", negated=True)]))
    'A and not B'
    """
    threshold, operands = gate.threshold, list(map(str, gate.literals))
    if not 0 < threshold <= len(operands):
        return "0" if threshold > 0 else "1"
    if threshold in (1, len(operands)):
        return (" or " if threshold == 1 else " and ").join(operands)
    return f"atleast({threshold}, {', '.join(operands)})"


def _build_two_layers(
    target: TargetFunction, form: NormalForm, groups: Sequence[Group], *, is_negated: bool
) -> GateCircuit:
    prefix, output = make_unique_name("h", target.inputs), make_unique_name("y", target.inputs)
    if is_negated:
        hidden = [_make_gate("and", [literal.get_complement() for literal in group]) for group in groups]
    else:
        hidden = [_make_gate(form.inner, group) for group in groups]
    if len(hidden) == 1 and not is_negated:
        gates = {output: hidden[0]}
    else:
        gates = {f"{prefix}{number}": gate for number, gate in enumerate(hidden, 1)}
        gates[output] = _make_gate(form.outer, [Literal(name, is_negated) for name in gates])

    def explain_construction() -> list[Block]:
        formula = [Code(form.format_groups(groups))] if len(groups) <= _MAX_SHOWN_GROUPS else []
        layers = _describe_two_layers(form, len(groups), is_negated=is_negated)
        return [*explain_normal_form(target, form, groups), *formula, layers]

    return GateCircuit(gates, explain_construction)


def _make_gate(operator: str, literals: Sequence[Literal]) -> ThresholdGate:
    return ThresholdGate(1 if operator == "or" else len(literals), literals)


def _describe_two_layers(form: NormalForm, group_count: int, *, is_negated: bool) -> Message:
    if not group_count:
        return Message("The function is constant.")
    if is_negated:
        return Message(
            "Give each clause a hidden unit that fires when the clause is false. "
            "The output fires when no hidden unit fires."
        )
    if group_count == 1:
        if form is CNF:
            return Message("There is one clause, so one unit is enough.")
        return Message("There is one term, so one unit is enough.")
    if form is CNF:
        return Message("Give each clause a hidden unit, and let the output be their AND.")
    return Message("Give each term a hidden unit, and let the output be their OR.")
