"""Parses a list of inequalities in the weights and the threshold of a unit."""

import re
from collections.abc import Iterator, Sequence
from copy import replace

from msgspec import Struct

from grader.api import Budget, Notation, Undecided, Unreadable
from grader.toolkit.algebra.expression import Comparison, parse_comparisons
from grader.toolkit.algebra.rational_functions import MAX_PRODUCTS
from grader.toolkit.linear.inequalities import Inequality
from grader_perceptron.messages import inequalities as messages
from grader_perceptron.messages.notation import list_weight_names
lazy from grader.toolkit.algebra.typesetting import typeset_expression

MAX_INEQUALITIES = 5000
_BIAS_NAMES = ("w0", "bias", "b")
_THRESHOLD_NAMES = ("θ", "theta", "Θ", "Theta", r"\theta", "threshold")
_RELATION = re.compile(r"[<>≤≥⩽⩾≦≧]|\\[lg][te]")
_SEPARATOR = re.compile(r"[;∧\n]|\b[au]nd\b")
_MAX_REJOINED_LENGTH = 1000


class ParsedInequality(Struct, frozen=True):
    """A normalized inequality in the weights and the bias, with its text and its index in the list."""

    inequality: Inequality
    text: str
    index: int


class InequalitySystem(Struct, frozen=True):
    """The distinct texts of a list, and their inequalities. A chain has several."""

    texts: tuple[str, ...]
    entries: Sequence[ParsedInequality]


def parse_system(items: Sequence[str], inputs: int) -> InequalitySystem:
    """Parse `items` for a unit with so many `inputs`."""
    names = _list_names(inputs)
    index_by_text: dict[str, int] = {}
    for index, text in _split_items(items):
        english_text = re.sub(r"(?i)schwellenwert", "threshold", text).replace("Bias", "bias")
        index_by_text.setdefault(english_text, index)
    entries: list[ParsedInequality] = []
    budget = Budget(2 * MAX_PRODUCTS, "Expanding the inequalities")
    for text, index in index_by_text.items():
        try:
            comparisons = parse_comparisons(text, names, budget)
        except Unreadable as error:
            finding = error.finding
            raise Unreadable(
                finding.message, code=finding.code, path=(index,), blocks=finding.blocks
            ) from None
        except Undecided:
            raise Unreadable(messages.describe_step_limit(2 * MAX_PRODUCTS), code="limit") from None
        if len(entries) + len(comparisons) > MAX_INEQUALITIES:
            raise Unreadable(messages.describe_count_limit(MAX_INEQUALITIES), code="limit")
        entries += [
            ParsedInequality(_merge_constant_names(comparison, inputs), text, index)
            for comparison in comparisons
        ]
    if not entries:
        raise Unreadable(messages.EMPTY_SYSTEM, code="wrong-length")
    return InequalitySystem(tuple(index_by_text), entries)


def _list_names(input_count: int) -> list[str]:
    return [*list_weight_names(input_count), *_BIAS_NAMES, *_THRESHOLD_NAMES]


def _typeset_system(system: InequalitySystem, inputs: int) -> list[str]:
    return [typeset_expression(text, _list_names(inputs)) for text in system.texts]


SYSTEM: Notation[tuple[str, ...], InequalitySystem] = Notation(
    "inequalities", parse_system, lambda system, **_: system.texts, typeset=_typeset_system
)


def _merge_constant_names(comparison: Comparison, input_count: int) -> Inequality:
    """Replace all names of the bias and of the threshold by one unknown, the bias."""
    first_threshold = input_count + len(_BIAS_NAMES)
    inequality = comparison.to_inequality(first_threshold + len(_THRESHOLD_NAMES))
    coefficients = inequality.coefficients
    bias = sum(coefficients[input_count:first_threshold]) - sum(coefficients[first_threshold:])
    return replace(inequality, coefficients=[*coefficients[:input_count], bias]).normalize_scale()


def _split_items(items: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Rejoin items that YAML split at a decimal comma, then split them at `;` and `and`."""
    joined: list[tuple[int, str]] = []
    for index, item in enumerate(items):
        if joined and _is_decimal_comma(joined[-1][1], item):
            index, previous = joined.pop()
            item = f"{previous},{item}"
        joined.append((index, item))
    for index, item in joined:
        yield from ((index, text.strip()) for text in _SEPARATOR.split(item) if text.strip())


def _is_decimal_comma(before: str, after: str) -> bool:
    return (
        before[-1:].isdecimal()
        and after[:1].isdecimal()
        and len(before) < _MAX_REJOINED_LENGTH
        and not (
            _RELATION.search(_SEPARATOR.split(before)[-1]) and _RELATION.search(_SEPARATOR.split(after)[0])
        )
    )
