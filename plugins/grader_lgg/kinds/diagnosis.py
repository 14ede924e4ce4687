"""Checks that several kinds share, and what they report when a search exceeds its step limit."""

from collections.abc import Callable, Iterable
from copy import replace
from itertools import chain

from grader.api import Finding, Undecided
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause, Term
lazy from grader_lgg.messages.clauses import report_not_reduced, report_redundant_literal
lazy from grader_lgg.messages.terms import report_constant_for_variable
lazy from grader_lgg.solvers.clause_diagnosis import create_diagnosis_budget
lazy from grader_lgg.solvers.reduction import iter_reduction_steps


def validate_solvable(solve: Callable[[], object], key: str) -> list[Finding]:
    """Return the instructor's finding at `key` if `solve` exceeds a limit."""
    try:
        solve()
    except Undecided as error:
        return [Finding("limit", f"This exercise is too large to grade. {error}.", (key,))]
    return []


def diagnose_with_fallback(locate_mistake: Callable[[], Finding], fallback: Finding) -> Finding:
    """Return `fallback` if `diagnose` exceeds its step limit. The verdict is certain in either case."""
    try:
        return locate_mistake()
    except Undecided:
        return fallback


def diagnose_unreduced_clause(clause: Clause, reduced: Clause, key: str) -> Finding:
    """Return the finding for a `clause` that is equivalent to `reduced` but longer."""
    fallback = report_not_reduced(key)

    def locate_mistake() -> Finding:
        finding = report_redundant_literal(next(iter_reduction_steps(clause, create_diagnosis_budget())), key)
        if len(reduced) == 1:
            # The literal or its image can be the whole solution.
            return replace(fallback, spoiler=[finding.message, *finding.spoiler])
        return finding

    return diagnose_with_fallback(locate_mistake, fallback)


def diagnose_letter_case(
    answer: Iterable[Term], inputs: Iterable[Term], convention: VariableConvention, key: str
) -> list[Finding]:
    """Report the first one-letter constant that is in no input and would be a variable in the other case."""
    input_symbols = set(chain.from_iterable(inputs))
    for symbol in dict.fromkeys(chain.from_iterable(answer)):
        if isinstance(symbol, str) or symbol[1] or symbol in input_symbols:
            continue
        name = symbol[0]
        variable = name[0].swapcase() + name[1:]
        if name[0].isalpha() and len(name.rstrip("0123456789")) == 1 and convention.is_variable(variable):
            return [report_constant_for_variable(name, variable, key)]
    return []
