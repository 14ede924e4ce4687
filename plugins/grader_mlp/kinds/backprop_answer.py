"""Converts between the fields of an answer to mlp/backprop and its cells."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from grader.api import ExportedAnswer, FieldPath, Message, Notation, Number, Part, Record, Shape, Unreadable
from grader.parsing.nodes import MappingNode, Node, ScalarNode, SequenceNode
from grader.toolkit.threshold.net_shape import NET_UNIT
from grader_mlp.messages import findings, questions
from grader_mlp.solvers.activations import SOFTMAX
from grader_mlp.solvers.backprop import OUTPUTS, UPDATED, Cell, TrainingStep
from grader_mlp.solvers.network import Network, Unit

type BackpropAnswer = Mapping[str, Any]


def _name_weights(node: Node, sources: Sequence[str]) -> Node:
    """Rewrite a list of `weights`, or the keys `w0`, `w1`, …, to a mapping from `sources`."""
    node = NET_UNIT.normalize(node, in_net=True)
    if not isinstance(node, MappingNode):
        return node
    entries = []
    for key, value in node.entries:
        if key.text.casefold() == "weights" and isinstance(value, SequenceNode):
            if len(value.items) != len(sources):
                raise Unreadable(findings.describe_weight_count(sources), code="wrong-length", line=key.line)
            names = [ScalarNode(source, value.line) for source in sources]
            value = _make_mapping(value, list(zip(names, value.items, strict=True)))
        entries.append((key, value))
    return _make_mapping(node, entries)


def _make_mapping(original: MappingNode | SequenceNode, entries: Sequence[Any]) -> MappingNode:
    mapping = MappingNode(original.source, original.start, original.line)
    mapping.end, mapping.entries = original.end, list(entries)
    return mapping


def _keep_fields(fields: dict[str, Any], **_: object) -> dict[str, Any]:
    return fields


UNIT_PARAMETERS: Notation[dict[str, Any], dict[str, Any]] = Notation(
    "mlp/parameters", _keep_fields, _keep_fields, _name_weights
)


def make_answer_shape(network: Network, fields: Sequence[str]) -> Record[BackpropAnswer]:
    """Return the shape of `fields`. Each number is a `Part`, so a missing one costs only itself."""
    outputs = _make_parts(dict.fromkeys(network.units, Number()))
    parameters = _make_parts({name: _make_unit_shape(unit) for name, unit in network.units.items()})
    return Record(
        dict,
        **{
            field: Part(outputs if field == OUTPUTS else parameters).about(
                questions.BACKPROP_FIELDS[field], label=questions.BACKPROP_LABELS[field]
            )
            for field in fields
        },
    )


def _make_parts(shapes: Mapping[str, Shape[Any]]) -> Record[dict[str, Any]]:
    return Record(dict, **{name: Part(shape) for name, shape in shapes.items()})


def _make_unit_shape(unit: Unit) -> Shape[dict[str, Any]]:
    weights = _make_parts(dict.fromkeys(unit.weights, Number()))
    fields: Record[dict[str, Any]] = Record(
        dict,
        weights=Part(weights).about("", label=Message("weights")),
        bias=Part(Number()).about("", label=Message("bias")),
    )
    return fields.refine(UNIT_PARAMETERS, sources=unit.sources)


def get_path(cell: Cell) -> FieldPath:
    """Return the keys under which an answer has `cell`."""
    if cell.field == OUTPUTS:
        return cell.field, cell.unit
    return (cell.field, cell.unit, "bias") if cell.source is None else (*cell[:2], "weights", cell.source)


def read_cells(answer: BackpropAnswer, cells: Sequence[Cell]) -> dict[Cell, Fraction]:
    """Return the numbers that `answer` has for `cells`."""
    numbers = {}
    for cell in cells:
        value: Any = answer
        for key in get_path(cell):
            value = None if value is None else value.get(key)
        if value is not None:
            numbers[cell] = value
    return numbers


def write_cells(numbers: Mapping[Cell, Fraction]) -> BackpropAnswer:
    """Return the answer that has `numbers`."""
    answer: dict[Any, Any] = {}
    for cell, value in numbers.items():
        *keys, last_key = get_path(cell)
        parent = answer
        for key in keys:
            parent = parent.setdefault(key, {})
        parent[last_key] = value
    return answer


def export_net(step: TrainingStep, answer: BackpropAnswer) -> ExportedAnswer:
    """Return the field `updated` as a `net`. It is trivial if it is incomplete, uniform or unchanged."""
    network, cells = step.network, [cell for cell in step.cells if cell.field == UPDATED]
    numbers = read_cells(answer, cells)
    if len(numbers) < len(cells):
        return ExportedAnswer(is_trivial=True)
    units = write_cells(numbers)[UPDATED]
    for name, unit in network.units.items():
        units[name]["activation"] = "linear" if unit.activation == SOFTMAX else unit.activation
    given = {
        "net": {"units": {name: units[name] for name in network.units}},
        "inputs": network.inputs,
        "outputs": network.outputs,
        "softmax": "yes" if network.has_softmax else "no",
    }
    # A student could choose an easy net, such as one of zeros, or keep the old one.
    is_easy = len(set(numbers.values())) < 3 <= len({step.reference[cell] for cell in cells})
    is_unchanged = all(numbers[cell] == step.get_parameter(cell) for cell in cells)
    return ExportedAnswer(given, is_trivial=is_easy or is_unchanged)
