"""lgg/inverse-resolution: the missing parent of a resolvent, or both parents."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, islice
from typing import override

from grader.api import Block, Finding, Kind, Message, Record, Shape, Verdict, Whole
from grader_lgg.kinds.given import GIVEN_CLAUSE, VARIABLES, UnresolvedText
from grader_lgg.kinds.lgg_answers import LGG_CODES, Answer
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause
lazy from grader_lgg.generators.inverse_resolution import InverseResolutionGenerator
lazy from grader_lgg.kinds.clause_lists import build_clause_list_shape
lazy from grader_lgg.kinds.diagnosis import validate_solvable
lazy from grader_lgg.kinds.resolution_checker import ResolutionChecker
lazy from grader_lgg.messages import resolution as messages
lazy from grader_lgg.messages.questions import adapt_example
lazy from grader_lgg.solvers.inverse_resolution import InverseResolver
lazy from grader_lgg.solvers.subsumption import create_budget


class InverseResolutionProblem:
    """A resolvent, and either one `parent` with the `count` of other parents to find, or no parent."""

    def __init__(
        self,
        resolvent: UnresolvedText[Clause],
        parent: UnresolvedText[Clause] | None,
        count: int,
        variables: VariableConvention,
    ) -> None:
        self.resolvent = resolvent.resolve_variables(variables, "resolvent")
        self.parent = None if parent is None else parent.resolve_variables(variables, "parent")
        self.count, self.convention = count, variables
        self.key = "parents" if parent is None else "clauses"
        self.literals = (*self.resolvent, *(self.parent or ()))

    @cached_property
    def resolver(self) -> InverseResolver:
        return InverseResolver(self.resolvent, self.convention.iter_fresh_names)

    @cached_property
    def solution(self) -> tuple[Clause, ...]:
        if self.parent is None:
            return self.resolver.split_resolvent(next(self._iter_new_symbols("link")))
        constants = [((name, 0),) for name in islice(self._iter_new_symbols("item"), self.count)]
        return tuple(islice(self.resolver.iter_clauses(self.parent, constants, create_budget()), self.count))

    def _iter_new_symbols(self, stem: str) -> Iterator[str]:
        used_names = {symbol[0] for symbol in chain.from_iterable(self.literals)}
        stem = stem.capitalize() if self.convention.is_variable(stem) else stem
        return (name for number in count() if (name := f"{stem}{number or ''}") not in used_names)


class InverseResolutionKind(Kind[InverseResolutionProblem, Answer]):
    """Clauses that give `resolvent` when they are resolved with `parent`, or else both of its parents.

    A clause is correct if, renamed apart, it has a resolvent with `parent` that is θ-equivalent to
    `resolvent`. Clauses need not be Horn, and the literals that are resolved upon may be factored.
    The credit is the number of correct `clauses`, of which θ-equivalent ones count once, over `count`, or
    over the number of clauses written if that is larger. Without `parent`, the answer is `parents`: two
    clauses with that resolvent. Neither may be a tautology, because `p :- p` resolves `p` to itself.

    `resolvent` plus the negated literal of `parent`, with new variables as its arguments, is always one
    correct clause. Set `count` to 2 or more, so that it cannot earn all the marks.
    """

    name = "lgg/inverse-resolution"
    given = Record(
        InverseResolutionProblem,
        resolvent=GIVEN_CLAUSE.about("The result of the resolution step."),
        parent=GIVEN_CLAUSE.optional(None, "One parent. Without it, the student gives both."),
        count=Whole(1, 20).optional(1, "How many clauses to give for `parent`."),
        variables=VARIABLES,
    )
    example = "resolvent: hunts(owl) :- eats(owl, vole), flies(owl)\nparent: animal(vole)\ncount: 2\n"
    criteria = {"resolvent": Message("the share of the clauses that are distinct and give the resolvent")}
    codes = {
        "wrong-resolvent": "no resolvent is equivalent to the given one; the finding shows the real ones",
        "too-general": "a resolvent θ-subsumes the given one, but not conversely",
        "several-pairs": "the given resolvent needs more than one complementary pair to be removed",
        "no-resolvent": "the clauses have no complementary literals that unify",
        "same-sign": "the literals that unify have the same sign",
        "equivalent-clauses": "a correct clause is θ-equivalent to an earlier one",
        "too-few-clauses": "there are fewer than `count` clauses",
        "tautology": "one of two `parents` is a tautology",
        "constant-for-variable": LGG_CODES["constant-for-variable"],
    }

    @property
    @override
    def generator(self) -> InverseResolutionGenerator:
        return InverseResolutionGenerator()

    @override
    def verify(self, problem: InverseResolutionProblem) -> list[Finding]:
        if problem.parent is None and problem.count > 1:
            return [Finding("count-without-parent", "`count` requires `parent`.", ("count",))]
        if findings := validate_solvable(lambda: problem.solution, "resolvent"):
            return findings
        if not problem.solution:
            message = (
                "No clause resolves with `parent` to `resolvent`. Without the literal that is resolved upon, "
                "`parent` must θ-subsume `resolvent`, which cannot keep the negation of that literal."
            )
            return [Finding("no-solution", message, ("parent",))]
        if (found := len(problem.solution)) < problem.count:
            message = f"`count` is {problem.count}, but the solver finds only {found}, up to θ-equivalence."
            return [Finding("no-solution", message, ("count",))]
        return []

    @override
    def describe(self, problem: InverseResolutionProblem) -> list[Block]:
        return messages.describe_problem(problem.resolvent, problem.parent, problem.count, problem.convention)

    @override
    def answer_shape(self, problem: InverseResolutionProblem) -> Shape[Answer]:
        is_pair = problem.parent is None
        shape = build_clause_list_shape(
            problem.convention, problem.literals, 2 if is_pair else problem.count, is_exact=is_pair
        )
        field = shape.about(
            messages.describe_field(problem.convention),
            label=Message("parents") if problem.key == "parents" else Message("clauses"),
            file_example=adapt_example("[k(X) :- m(X, Y), n(Y), k(a) :- n(b)]", problem.convention),
        )
        return Record(dict, **{problem.key: field})

    @override
    def solve(self, problem: InverseResolutionProblem) -> Answer:
        return {problem.key: problem.solution}

    @override
    def explain(self, problem: InverseResolutionProblem) -> list[Block]:
        solution, parent = problem.solution, problem.parent
        pairs = [solution] if parent is None else [(clause, parent) for clause in solution]
        derivations = [
            problem.resolver.find_derivation(first, second, create_budget()) for first, second in pairs
        ]
        return messages.explain_derivations(filter(None, derivations), has_parent=parent is not None)

    @override
    def grade(self, problem: InverseResolutionProblem, answer: Answer) -> Verdict:
        checker, clauses = ResolutionChecker(problem.resolver, problem.convention), answer[problem.key]
        if problem.parent is None:
            findings = checker.check_parents(*clauses)
            return Verdict({"resolvent": int(not findings)}, findings)
        correct_count, findings = checker.check_clauses(clauses, problem.parent)
        if len(clauses) < problem.count:
            findings.append(messages.report_clause_count(len(clauses), problem.count))
        return Verdict({"resolvent": Fraction(correct_count, max(problem.count, len(clauses)))}, findings)
