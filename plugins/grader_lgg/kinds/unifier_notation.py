"""How a unifier is written in an answer. The value of `none` is None."""

import re
from collections.abc import Mapping

from grader.api import MapOf, Message, Notation, Spellings, Text
from grader_lgg.kinds.notations import STARTS_WITH_THETA, SUBSTITUTION_MAPPING, make_notation
from grader_lgg.prolog.unifiers import parse_unifier
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import write_substitution
from grader_lgg.solvers.terms import Substitution

_LABEL = re.compile(
    r"(?i)\s*(?:mgu(?:\([^=]*\))?|unifier|unifikator|subst|substitution|theta|sigma|θ|σ)\s*(?::=|=|:)(?![=<.\\])"
)


def _write_unifier(theta: Substitution | None) -> str:
    return str(Message("none")) if theta is None else write_substitution(theta)


def _read_mapping(mapping: Mapping[str, str], variables: str) -> Substitution | None:
    """Read a mapping as text, so that the `_` of different values are different variables."""
    if any(STARTS_WITH_THETA.match(key) or _LABEL.match(f"{key}:") for key in mapping):
        return UNIFIER.read("\n".join(f"{key}: {text}" for key, text in mapping.items()), variables)
    return UNIFIER.read(", ".join(f"{key}: ({text})" for key, text in mapping.items()) or "{}", variables)


UNIFIER = make_notation("lgg/unifier", parse_unifier, _write_unifier, _LABEL)
UNIFIER_MAPPING: Notation[Mapping[str, str], Substitution | None] = Notation(
    "lgg/unifier-mapping", _read_mapping, SUBSTITUTION_MAPPING.write
)


def build_unifier_shape(convention: VariableConvention) -> Spellings:
    """Return the shape of a substitution or `none`, as text or as a mapping."""
    return Spellings(
        text=Text(long=True).refine(UNIFIER, variables=convention.setting),
        mapping=MapOf(Text(), Message("variable")).refine(UNIFIER_MAPPING, variables=convention.setting),
    )
