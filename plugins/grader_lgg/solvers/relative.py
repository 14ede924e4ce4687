"""Which body literals of a relative LGG are kept. Courses differ, so the sheet selects a rule."""

from enum import Enum, StrEnum, auto

from grader.api import Budget
from grader_lgg.solvers.terms import HEAD, Clause, Literal, list_variables
lazy from grader_lgg.solvers.clause_diagnosis import find_unmatched_literal
lazy from grader_lgg.solvers.clause_index import ClauseIndex


class KeepRule(StrEnum):
    """The values of the key `keep`."""

    ALL = "all"
    NONGROUND = "nonground"
    HEAD_VARIABLES = "head_variables"
    FEWER_VARIABLES = "fewer_variables"


class ExclusionReason(Enum):
    """Why a `KeepRule` excludes a literal."""

    GROUND = auto()
    VARIABLE_NOT_IN_HEAD = auto()
    ALL_HEAD_VARIABLES = auto()


def filter_literals(rule: KeepRule, product: Clause, *, is_last: bool) -> Clause:
    """Return the literals that `rule` keeps or, unless `is_last`, may still keep after more examples."""
    head_variables = _get_head_variables(product)
    if is_last:
        return tuple(
            literal for literal in product if not _get_exclusion_reason(literal, head_variables, rule)
        )
    if rule is KeepRule.NONGROUND:
        return product
    # More examples can add variables to a literal, but cannot remove one that is not in the head.
    return tuple(literal for literal in product if head_variables.issuperset(list_variables([literal])))


def find_excluded_literal(
    answer: Clause, lgg: ClauseIndex, rule: KeepRule, budget: Budget
) -> tuple[Literal, ExclusionReason | None]:
    """Return a literal of `answer` that has no image in `lgg`, and the reason if `rule` excludes it."""
    head_variables = _get_head_variables(answer)
    reasons = {literal: _get_exclusion_reason(literal, head_variables, rule) for literal in answer}
    ordered = tuple(sorted(answer, key=lambda literal: reasons[literal] is not None))
    literal = ordered[find_unmatched_literal(ordered, lgg, budget)]
    return literal, reasons[literal]


def _get_exclusion_reason(
    literal: Literal, head_variables: set[str], rule: KeepRule
) -> ExclusionReason | None:
    if literal[0] == HEAD or rule is KeepRule.ALL:
        return None
    variables = set(list_variables([literal]))
    if not variables:
        return ExclusionReason.GROUND
    if rule is not KeepRule.NONGROUND and not variables <= head_variables:
        return ExclusionReason.VARIABLE_NOT_IN_HEAD
    if rule is KeepRule.FEWER_VARIABLES and variables == head_variables:
        return ExclusionReason.ALL_HEAD_VARIABLES
    return None


def _get_head_variables(clause: Clause) -> set[str]:
    return set(list_variables(literal for literal in clause if literal[0] == HEAD))
