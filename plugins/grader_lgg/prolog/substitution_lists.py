"""Parses substitutions that have names or come one for each input, as in `θ1 = {X/a}, θ2 = {X/b}`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, pairwise
from unicodedata import normalize

from msgspec import Struct

from grader.api import Ambiguous, Message, Unreadable, quote_input
from grader_lgg.prolog.substitutions import SEPARATORS, list_bindings, parse_pairs, parse_substitution
from grader_lgg.prolog.tokens import TokenError, get_token_pattern, unquote_token
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import ANONYMOUS, Pairs, Substitution, Term, is_anonymous, is_variable

_SEPARATOR = "|".join(map(re.escape, SEPARATORS))
_FIRST_BINDING = rf"""[\s\[{{("']*+(?:[^\W\d]\w*+\s*+(?:{_SEPARATOR})|[]}}∅ε])"""
_LABEL = rf"(\w++(?: \d++)?)\s*+(?::=|=|:)(?={_FIRST_BINDING})"
_CONVENTIONAL_NAME = r"(?i)(?:[θϑσ𝜃𝜎]|theta|sigma|subst|substitution)[\d₀-₉_]*|.* \d+"
_OPENERS = ("{", "[", "(")
_MAX_NESTING = 3


class _Label(Struct, frozen=True):
    name: str
    start: int
    end: int


def parse_named_substitution(text: str, convention: VariableConvention, start: int = 0) -> Substitution:
    """Parse one substitution, which may have a name such as `θ1`."""
    text = text if text.isascii() else normalize("NFC", text)
    if (label := re.compile(_LABEL).match(text, start)) and re.fullmatch(_CONVENTIONAL_NAME, label[1]):
        text, start = _strip_yaml(text), label.end()
    return check_direction(parse_substitution(text, convention, start), convention)


def parse_pairs_or_substitutions(text: str, convention: VariableConvention, start: int = 0) -> Pairs:
    """Parse the values of each variable, or one substitution for each input.

    >>> convention = VariableConvention("uppercase")
    >>> parse_pairs_or_substitutions("θ1 = {X/a}, θ2 = {X/b}", convention)
    {'X': ((('a', 0),), (('b', 0),))}
    """
    stripped = _strip_yaml(normalize("NFC", text[start:]))
    # `text[:start]` can be the name of the first of several substitutions, as in `θ = {X/a}, σ = {X/b}`.
    is_first_of_several = start > 0 and stripped.lstrip().startswith(_OPENERS) and any(_find_labels(stripped))
    labelled = text[:start] + stripped if is_first_of_several else stripped
    if (pairs := parse_labelled_substitutions(labelled, convention)) is not None:
        return pairs
    try:
        return parse_pairs(text, convention, start)
    except Unreadable:
        if (pairs := _parse_unlabelled_substitutions(stripped, convention)) is None:
            raise
        return pairs


def parse_labelled_substitutions(text: str, convention: VariableConvention) -> Pairs | None:
    """Return None unless `text` starts with the name of a substitution."""
    if ":" not in text and "=" not in text:
        return None
    text = _strip_brackets(text)
    labels = list(_find_labels(text))
    if not labels or text[: labels[0].start].strip():
        return None
    if _is_substitution_name(labels[0].name, convention):
        labels = [label for label in labels if _is_substitution_name(label.name, convention)]
        if len(labels) == 1:
            with suppress(Unreadable):
                return parse_pairs(text, convention, labels[0].end)
        return _transpose_substitutions(_parse_after_labels(text, labels, convention))
    # In `A = {X/a}, B = {X/b}`, A and B could be variables, but then they would not bind the same names.
    with suppress(Unreadable):
        first, *others = thetas = _parse_after_labels(text, labels, convention)
        binds_variables = first and all(map(convention.is_variable, first))
        if binds_variables and others and all(other.keys() == first.keys() for other in others):
            return _transpose_substitutions(thetas)
    return None


def check_direction(theta: Substitution, convention: VariableConvention) -> Substitution:
    """Return `theta`, unless it may be written in the `value/variable` order of some textbooks."""
    if all(map(is_variable, theta.values())) and not all(map(convention.is_variable, theta)):
        raise Ambiguous(
            Message(
                "It is not clear which side of each binding is the variable. "
                "Write the variable first and its value second, as in `X/a`."
            ),
            code="ambiguous-substitution",
        )
    return theta


def _is_substitution_name(name: str, convention: VariableConvention) -> bool:
    return bool(re.fullmatch(_CONVENTIONAL_NAME, name)) or not convention.is_variable(name)


def _parse_after_labels(
    text: str, labels: Sequence[_Label], convention: VariableConvention
) -> list[Substitution]:
    """Return the substitutions in the order of their numbers if all have one, or else as written."""
    ends = [*(label.start for label in labels[1:]), len(text)]
    thetas = [_parse_span(text, label.end, end, convention) for label, end in zip(labels, ends, strict=True)]
    numbers = [re.sub(r"\D", "", normalize("NFKC", label.name)) for label in labels]
    if not all(numbers):
        return thetas
    by_number = {number.zfill(9): theta for number, theta in zip(numbers, thetas, strict=True)}
    if len(by_number) < len(thetas):
        message = Message("Two substitutions have the same number. Give each one the number of its input.")
        raise Ambiguous(message, code="ambiguous-substitution")
    return [by_number[number] for number in sorted(by_number)]


def _parse_unlabelled_substitutions(
    text: str, convention: VariableConvention, nesting: int = 0
) -> Pairs | None:
    """Return None if `text` holds no more than one substitution."""
    text = _strip_brackets(text)
    tokens = [
        token for token in _find_top_level_tokens(text) if token[1] not in (",", ";", ".", "and", "und", "")
    ]
    if nesting > _MAX_NESTING or not tokens:
        return None
    if all(token[1][0] in "'\"" for token in tokens):
        items = "\n".join(_unquote_if_valid(token[1]) for token in tokens)
        pairs = parse_labelled_substitutions(items, convention)
        return _parse_unlabelled_substitutions(items, convention, nesting + 1) if pairs is None else pairs
    if len(tokens) > 1 and all(token[1][0] in (*_OPENERS, "∅", "ε") for token in tokens):
        spans = pairwise([*(token.start(1) for token in tokens), len(text)])
        return _transpose_substitutions([_parse_span(text, start, end, convention) for start, end in spans])
    try:
        bindings = list_bindings(text, convention)
    except Unreadable:
        return None
    return _group_by_variable(bindings)


def _group_by_variable(bindings: Sequence[tuple[str, Term]]) -> Pairs | None:
    """Assign the nth binding of each variable to the nth input."""
    values: dict[str, list[Term]] = {}
    for name, term in bindings:
        values.setdefault(name, []).append(term)
    counts = set(map(len, values.values()))
    if counts <= {1} or any(term[0] == ("{}", 1) for _, term in bindings):
        return None
    if len(counts) > 1:
        rarest = min(values, key=lambda name: len(values[name]))
        raise Ambiguous(
            Message(
                "It is not clear which input the binding of {variable} belongs to. "
                "Write each substitution in braces, as in `θ1 = {{X/a}}, θ2 = {{X/b}}`.",
                variable=quote_input(rarest),
            ),
            code="ambiguous-substitution",
        )
    return {name: tuple(terms) for name, terms in values.items()}


def _parse_span(text: str, start: int, end: int, convention: VariableConvention) -> Substitution:
    head = text[:end].rstrip().removesuffix(" and").removesuffix("\nand").rstrip().rstrip(",;")
    return check_direction(parse_substitution(head, convention, start), convention)


def _transpose_substitutions(thetas: Sequence[Substitution]) -> Pairs:
    """Return the values of each variable. Where a substitution does not bind it, it is its own value."""
    numbered = [_number_underscores(theta) for theta in thetas]
    names = dict.fromkeys(name for theta in numbered for name in theta)
    return {name: tuple(theta.get(name, (name,)) for theta in numbered) for name in names}


def _number_underscores(theta: Substitution) -> Mapping[str, Term]:
    numbers = count()
    return {
        f"{ANONYMOUS}{next(numbers)}" if is_anonymous(name) else name: term for name, term in theta.items()
    }


def _find_labels(text: str) -> Iterator[_Label]:
    end = 0
    for token in _find_top_level_tokens(text):
        if token.start(1) >= end and (label := re.compile(_LABEL).match(text, token.start(1))):
            end = label.end()
            yield _Label(label[1], label.start(), end)


def _find_top_level_tokens(text: str) -> Iterator[re.Match[str]]:
    """Yield the tokens outside brackets. A bracketed part is represented by its opening token."""
    depth = 0
    for token in get_token_pattern(text).finditer(text):
        if not depth:
            yield token
        if token[1] in _OPENERS or token[1].endswith("("):
            depth += 1
        elif token[1] in (")", "]", "}"):
            depth -= 1


def _strip_brackets(text: str) -> str:
    """Remove one pair of brackets around all of `text`."""
    body = text.strip().removesuffix(".")
    is_enclosed = body[:1] + body[-1:] in ("{}", "[]", "()")
    if is_enclosed and sum(bool(token[1]) for token in _find_top_level_tokens(body)) == 1:
        return f" {body[1:-1]}"
    return text


def _strip_yaml(text: str) -> str:
    """Remove list dashes and the quotes of keys and values, and turn a list number `1.` into a label."""
    if "\n" in text or not text[:1].isalpha():
        text = re.sub(r"(?m)^ *+(?:- +)+", lambda dashes: " " * len(dashes[0]), text)
        text = re.sub(r"(?m)^ *+\(?(\d++)[.)] ", r"\1: ", text)
    if "'" not in text and '"' not in text:
        return text

    def unquote_next_to_colon(token: re.Match[str]) -> str:
        is_key = text.startswith(":", token.end())
        is_value = text.endswith(":", 0, token.start()) and token[0] != token[1]
        return (
            f" {_unquote_if_valid(token[1])}"
            if token[1][:1] in ("'", '"') and (is_key or is_value)
            else token[0]
        )

    return get_token_pattern(text).sub(unquote_next_to_colon, text)


def _unquote_if_valid(token: str) -> str:
    try:
        return unquote_token(token)
    except TokenError:
        return token  # The parser reports it, with its column.
