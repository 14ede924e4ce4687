"""Rewrites a unit written as `{w0, w1, w2}` to `weights` and `bias`, the only fields that forms offer."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from grader.api import Ambiguous, Message, Unreadable, quote_input
from grader.parsing.nodes import MappingEntry, MappingNode, Node, ScalarNode, SequenceNode, is_empty

_CONSTANT_KEYS = frozenset(["bias", "threshold"])
_STANDARD_KEYS = _CONSTANT_KEYS | {"weights"}
_KEY_ALIASES = {"θ": "threshold", "theta": "threshold"}


def normalize_unit(node: Node, inputs: Sequence[str] | None = None, *, in_net: bool = False) -> Node:
    """Return `node` with `w0` as `bias`, and with `w1`, `w2`, … as the list `weights`."""
    if not isinstance(node, MappingNode):
        return node
    # In a net or a `given`, a key under `weights` may be the name of a unit or an input.
    entries = node.entries if in_net or inputs is None else _flatten_weights(node.entries, inputs)
    if inputs and not in_net:
        _check_bias_not_in_list(entries, len(inputs))
    if all(key.text in _STANDARD_KEYS for key, _ in entries):
        return node
    numbered: dict[int, Node] = {}
    others: list[MappingEntry] = []
    for key, value in entries:
        if (index := _parse_weight_index(key.text)) is None:
            alias = _KEY_ALIASES.get(_fold_key(key.text))
            others.append((ScalarNode(alias, key.line) if alias else key, value))
        elif index in numbered:
            raise Unreadable(
                Message("{key} is given twice.", key=quote_input(key.text)),
                code="repeated-key",
                line=key.line,
            )
        elif not is_empty(value):
            numbered[index] = value
    _check_single_reading(
        numbered, {_fold_key(key.text) for key, value in others if not is_empty(value)}, inputs
    )
    if bias := numbered.pop(0, None):
        others.append((ScalarNode("bias", bias.line), bias))
    if numbered:
        weights = _build_weight_list(numbered, 0 if in_net else len(inputs or ()))
        others.append((ScalarNode("weights", weights.line), weights))
    normalized = MappingNode(node.source, node.start, node.line)
    normalized.end, normalized.entries = node.end, others
    return normalized


def _fold_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _parse_weight_index(text: str) -> int | None:
    """
    >>> [_parse_weight_index(text) for text in ("w0", "W_1", "w₁₂", "weights")]
    [0, 1, 12, None]
    """
    match = re.fullmatch(r"w_?([0-9]{1,9})", _fold_key(text))
    return int(match[1]) if match else None


def _flatten_weights(entries: Sequence[MappingEntry], inputs: Sequence[str]) -> list[MappingEntry]:
    """Move the entries of `weights: {w1: …, w2: …}` up one level, unless they name inputs."""
    flattened: list[MappingEntry] = []
    for key, value in entries:
        nested = value.entries if isinstance(value, MappingNode) and _fold_key(key.text) == "weights" else []
        is_numbered = all(_parse_weight_index(name.text) is not None for name, _ in nested)
        names_inputs = is_numbered and any(name.text in inputs for name, _ in nested)
        flattened += nested if nested and is_numbered and not names_inputs else [(key, value)]
    return flattened


def _check_bias_not_in_list(entries: Sequence[MappingEntry], input_count: int) -> None:
    match [(key, value) for key, value in entries if not is_empty(value)]:
        case [(key, SequenceNode(items=items))] if (
            _fold_key(key.text) == "weights" and len(items) > input_count
        ):
            raise Ambiguous(
                Message(
                    "The list has more numbers than there are inputs, so the bias may be its first or its "
                    "last number. Write the bias under `bias`, and only the weights of the inputs "
                    "under `weights`."
                ),
                code="ambiguous-unit",
                path=("weights",),
            )


def _check_single_reading(numbered: Mapping[int, Node], keys: set[str], inputs: Sequence[str] | None) -> None:
    if "weights" in keys and any(numbered):
        message = Message("The weights are given twice. Write either `weights`, or `w1`, `w2` and so on.")
        raise Unreadable(message, code="repeated-key")
    if 0 in numbered and (constant_keys := keys & _CONSTANT_KEYS):
        raise Ambiguous(
            Message(
                "The unit has both `w0` and `{key}`, so `w0` may be the bias or the first "
                "weight. Write only one of the two, and write the first weight as `w1`.",
                key=min(constant_keys),
            ),
            code="ambiguous-unit",
        )
    for position, name in enumerate(inputs or (), 1):
        subscript = re.search(r"[0-9]{1,9}$", _fold_key(name))
        if subscript and (index := int(subscript[0])) != position and index in numbered:
            raise Ambiguous(
                Message(
                    "It is not clear whether `w{index}` is the weight of {name}, because that input is "
                    "at position {position}. Write `weights` with the names of the inputs.",
                    index=index,
                    name=quote_input(name),
                    position=position,
                ),
                code="ambiguous-unit",
            )


def _build_weight_list(numbered: Mapping[int, Node], input_count: int) -> SequenceNode:
    indices = range(1, max(len(numbered), input_count) + 1)
    if missing_index := next((index for index in indices if index not in numbered), None):
        raise Unreadable(
            Message("The weight `w{index}` is missing.", index=missing_index), code="missing-key"
        )
    items = [numbered[index] for index in indices]
    weights = SequenceNode(f"[{', '.join(item.text for item in items)}]", 0, items[0].line)
    weights.items = items
    return weights
