"""Generalisation in logic: LGGs, θ-subsumption, reduction, unification and inverse resolution."""

from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader_lgg.kinds.clause_lists import CLAUSE_LIST
lazy from grader_lgg.kinds.clauses import ClausesKind
lazy from grader_lgg.kinds.inverse_resolution import InverseResolutionKind
lazy from grader_lgg.kinds.notations import NOTATIONS
lazy from grader_lgg.kinds.reduce import ReduceKind
lazy from grader_lgg.kinds.relative import RelativeKind
lazy from grader_lgg.kinds.subsumes import SubsumesKind
lazy from grader_lgg.kinds.terms import TermsKind
lazy from grader_lgg.kinds.unifier_notation import UNIFIER, UNIFIER_MAPPING
lazy from grader_lgg.kinds.unify import UnifyKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of this plugin."""
    return {
        "lgg/terms": lambda: TermsKind(),
        "lgg/clauses": lambda: ClausesKind(),
        "lgg/subsumes": lambda: SubsumesKind(),
        "lgg/reduce": lambda: ReduceKind(),
        "lgg/relative": lambda: RelativeKind(),
        "lgg/unify": lambda: UnifyKind(),
        "lgg/inverse-resolution": lambda: InverseResolutionKind(),
    }


@hookimpl
def grader_notations() -> list[Notation[Any, Any]]:
    """Return the notations in which answers are written."""
    return [*NOTATIONS, CLAUSE_LIST, UNIFIER, UNIFIER_MAPPING]
