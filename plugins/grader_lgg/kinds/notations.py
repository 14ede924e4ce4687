"""How terms, clauses and substitutions are written in answers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import replace
from itertools import accumulate
from typing import Any

from grader.api import ListOf, MapOf, Message, Notation, Shape, Spellings, Text, Unreadable
from grader_lgg.prolog.clauses import list_overloaded_predicates, parse_clause
from grader_lgg.prolog.parser import parse_term
from grader_lgg.prolog.substitution_lists import (
    check_direction,
    parse_labelled_substitutions,
    parse_named_substitution,
    parse_pairs_or_substitutions,
)
from grader_lgg.prolog.variables import UPPERCASE, VariableConvention, get_convention
from grader_lgg.prolog.writer import write_clause, write_pairs, write_substitution, write_term
from grader_lgg.solvers.terms import (
    Clause,
    Pairs,
    Substitution,
    Term,
)

_LABEL = r"(?i)\s*(?:{})\s*=(?![=<.\\]|:=)"
_LGG = re.compile(_LABEL.format(r"r?lgg(?:\([^=]*\))?|clause"))
_THETA = re.compile(_LABEL.format("subst|substitution|theta|θ|σ"))
STARTS_WITH_THETA = re.compile(r"(?:[θσ]|theta|sigma)[\d₀-₉_]*(?:$|\s*=)")


def strip_curly_quotes(text: str) -> str:
    """Remove curly quotes around all of `text`. A word processor writes them for YAML's straight quotes."""
    if text[0] in "“‘" and re.fullmatch(r"“[^“”]*”|‘(?![\w ]* [\w ]*’)[^‘’]*’", text):
        return f" {text[1:-1]} "
    return text


def make_notation[T](
    name: str,
    read: Callable[..., T],
    write: Callable[[T], str],
    labels: re.Pattern[str],
    may_be_one_item: Callable[[str, str], bool] | None = None,
) -> Notation[str, T]:
    """Return a notation whose text may start with one of `labels`, such as `lgg =`."""

    def read_answer(text: str, variables: str = UPPERCASE, **options: object) -> T:
        text = strip_curly_quotes(text)
        label = labels.match(text)
        return read(text, get_convention(variables), label.end() if label else 0, **options)

    def write_answer(value: T, variables: str = UPPERCASE, **_: object) -> str:
        text = write(value)
        return f"lgg = {text}" if labels.match(text) else text

    return Notation(name, read_answer, write_answer, may_be_one_item=may_be_one_item)


def may_be_one_clause(first: str, second: str) -> bool:
    """Return True if a literal after `p :- q`, or before `q -> p`, may belong to that body."""
    if first.rstrip().endswith("."):
        return False
    if re.search(r":[-–—−]|<-|[←⟵⇐⟸]", first):
        return not re.search(r":[-–—−]|<-", second) and _is_literal(second)
    return _is_literal(first) and bool(re.search("->|=>|[→⟶⇒⟹]", _remove_arguments(second)))


def _is_literal(text: str) -> bool:
    return not re.search(r":[-–—−]|<-|->|=>|[←⟵⇐⟸→⟶⇒⟹∨|{]", _remove_arguments(text))


def _remove_arguments(text: str) -> str:
    depths = accumulate((character in "([") - (character in ")]") for character in text)
    return "".join(character for character, depth in zip(text, depths, strict=True) if not depth)


TERM = make_notation("lgg/term", parse_term, write_term, _LGG)
CLAUSE = make_notation("lgg/clause", parse_clause, write_clause, _LGG, may_be_one_clause)
SUBSTITUTION = make_notation("lgg/substitution", parse_named_substitution, write_substitution, _THETA)
PAIRS = make_notation("lgg/pairs", parse_pairs_or_substitutions, write_pairs, _THETA)


def _read_nested_term(text: str, variables: str, *path: str | int) -> Term:
    try:
        return TERM.read(text, variables)
    except Unreadable as error:
        error.finding = replace(error.finding, path=path)
        raise


def _read_substitution_mapping(mapping: Mapping[str, str], variables: str) -> Substitution:
    """Read a mapping from variables to values. YAML also reads `θ: {X/a}` and `θ = {X: a}` as mappings."""
    if any(STARTS_WITH_THETA.match(key) for key in mapping):
        return SUBSTITUTION.read("\n".join(f"{key}: {text}" for key, text in mapping.items()), variables)
    theta = {name: _read_nested_term(text, variables, name) for name, text in mapping.items()}
    return check_direction(theta, get_convention(variables))


def _read_pairs_mapping(mapping: Mapping[str, Sequence[str]], variables: str) -> Pairs:
    """Read a mapping whose keys are variables, names of substitutions, or prefixes such as `θ1 = {X`."""
    if any(re.search(r"[={[]", key) for key in mapping):
        return PAIRS.read(
            "\n".join(f"{key}: {', '.join(values)}" for key, values in mapping.items()), variables
        )
    text = "\n".join(f"{key}: {{{', '.join(items)}}}" for key, items in mapping.items())
    if (pairs := parse_labelled_substitutions(text, get_convention(variables))) is not None:
        return pairs
    return {
        name: tuple(_read_nested_term(item, variables, name, index) for index, item in enumerate(items))
        for name, items in mapping.items()
    }


SUBSTITUTION_MAPPING: Notation[Mapping[str, str], Substitution] = Notation(
    "lgg/substitution-mapping",
    _read_substitution_mapping,
    lambda theta, variables: {write_term((name,)): write_term(term) for name, term in theta.items()},
)
PAIRS_MAPPING: Notation[Mapping[str, tuple[str, ...]], Pairs] = Notation(
    "lgg/pairs-mapping",
    _read_pairs_mapping,
    lambda pairs, variables: {
        write_term((name,)): tuple(map(write_term, values)) for name, values in pairs.items()
    },
)
NOTATIONS: list[Notation[Any, Any]] = [TERM, CLAUSE, SUBSTITUTION, PAIRS, SUBSTITUTION_MAPPING, PAIRS_MAPPING]


def _build_text_shape[T](notation: Notation[str, T], convention: VariableConvention) -> Shape[T]:
    return Text(long=True).refine(notation, variables=convention.setting)


def build_term_shape(convention: VariableConvention) -> Shape[Term]:
    """Return the shape of a term."""
    return _build_text_shape(TERM, convention)


def build_clause_shape(convention: VariableConvention, given: Iterable[Clause]) -> Shape[Clause]:
    """Return the shape of a clause in an answer to a problem with the clauses `given`."""
    predicates = list_overloaded_predicates(given)
    return Text(long=True).refine(CLAUSE, variables=convention.setting, predicates=predicates)


def build_substitution_shape(convention: VariableConvention) -> Spellings:
    """Return the shape of one substitution, as text or as a mapping."""
    mapping = MapOf(Text(), Message("variable")).refine(SUBSTITUTION_MAPPING, variables=convention.setting)
    return Spellings(text=_build_text_shape(SUBSTITUTION, convention), mapping=mapping)


def build_pairs_shape(convention: VariableConvention) -> Spellings:
    """Return the shape of the values of each variable in each input, as text or as a mapping."""
    mapping = MapOf(ListOf(Text()), Message("variable")).refine(PAIRS_MAPPING, variables=convention.setting)
    return Spellings(text=_build_text_shape(PAIRS, convention), mapping=mapping)
