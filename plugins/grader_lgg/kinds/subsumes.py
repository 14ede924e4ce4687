"""lgg/subsumes: whether one clause θ-subsumes another, and by which substitution."""

from collections.abc import Sequence
from functools import cached_property
from typing import override

from grader.api import Block, Chosen, Field, Finding, Flag, Kind, Message, Part, Record, Shape, Verdict
from grader_lgg.kinds import lgg_answers
from grader_lgg.kinds.given import GIVEN_CLAUSE_OR_TERM, VARIABLES, UnresolvedText, make_ask_field
from grader_lgg.kinds.lgg_answers import Answer
from grader_lgg.kinds.notations import build_substitution_shape
from grader_lgg.prolog.clauses import is_lone_term, parse_lone_term
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause, Substitution, is_anonymous, list_variables
lazy from grader_lgg.generators.subsumes import SubsumesGenerator
lazy from grader_lgg.kinds.diagnosis import diagnose_with_fallback, validate_solvable
lazy from grader_lgg.messages import explanations, questions
lazy from grader_lgg.messages import subsumption as messages
lazy from grader_lgg.messages.clauses import add_conflict
lazy from grader_lgg.messages.substitutions import report_unused_bindings, report_wrong_instance
lazy from grader_lgg.solvers.clause_diagnosis import create_diagnosis_budget, find_conflict
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.substitution_target import SubstitutionTarget
lazy from grader_lgg.solvers.subsumption import create_budget, find_substitution


class SubsumesProblem:
    """The clauses C (`general`) and D (`specific`), and a substitution from C into D if there is one."""

    def __init__(
        self,
        general: UnresolvedText[Clause],
        specific: UnresolvedText[Clause],
        ask: Sequence[str],
        variables: VariableConvention,
    ) -> None:
        self.general = general.resolve_variables(variables, "general")
        self.specific = specific.resolve_variables(variables, "specific")
        # Beside a term such as `X => Y`, `a => b` is a term too, and not an implication.
        if any(map(is_lone_term, (self.general, self.specific))):
            self.general = parse_lone_term(general.text, variables) or self.general
            self.specific = parse_lone_term(specific.text, variables) or self.specific
        self.asks_substitution, self.convention = "substitution" in ask, variables
        self.named_variables = [name for name in list_variables(self.general) if not is_anonymous(name)]
        self.target = SubstitutionTarget(self.specific)

    @cached_property
    def theta(self) -> Substitution | None:
        return find_substitution(self.general, ClauseIndex(self.specific), create_budget())

    @property
    def named_bindings(self) -> Substitution:
        return {name: value for name, value in (self.theta or {}).items() if not is_anonymous(name)}

    @cached_property
    def refutation(self) -> Finding:
        """Why C does not subsume D. It requires that `theta` is None."""

        def locate_mistake() -> Finding:
            conflict = find_conflict(self.general, ClauseIndex(self.specific), create_diagnosis_budget())
            return add_conflict(messages.DOES_NOT_SUBSUME, conflict, self.specific)

        return diagnose_with_fallback(locate_mistake, messages.DOES_NOT_SUBSUME)


class SubsumesKind(Kind[SubsumesProblem, Answer]):
    """Whether the clause `general` θ-subsumes the clause `specific`, and if so by which substitution.

    The two are renamed apart, and only the variables of `general` may be bound. Any substitution that maps
    it into `specific` is correct. A correct yes without one is `partial`; a correct no earns both criteria.
    """

    name = "lgg/subsumes"
    given = Record(
        SubsumesProblem,
        general=GIVEN_CLAUSE_OR_TERM.about("The clause or term C, whose variables may be bound."),
        specific=GIVEN_CLAUSE_OR_TERM.about("The clause or term D, whose variables are rigid."),
        ask=make_ask_field("subsumes", ("subsumes", "substitution")),
        variables=VARIABLES,
    )
    example = (
        "general: linked(X, Y) :- road(X, Z), road(Z, Y)\n"
        "specific: linked(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye)\n"
    )
    criteria = {
        "subsumes": Message("the yes or no is correct"),
        "substitution": Message(
            "a correct no, or a correct yes with a substitution that proves it, if asked for"
        ),
    }
    codes = {
        "does-not-subsume": "the answer is yes, but a literal has no image",
        "does-subsume": "the answer is no, but there is a substitution",
        "no-substitution": "a correct yes comes without a substitution that can be read",
        "unified": "a variable of the specific clause is bound, as in unification",
        "constant-for-variable": lgg_answers.LGG_CODES["constant-for-variable"],
        **lgg_answers.SUBSTITUTION_CODES,
    }

    @property
    @override
    def generator(self) -> SubsumesGenerator:
        return SubsumesGenerator()

    @override
    def verify(self, problem: SubsumesProblem) -> list[Finding]:
        return validate_solvable(lambda: problem.theta, "general")

    @override
    def describe(self, problem: SubsumesProblem) -> list[Block]:
        return questions.describe_subsumes_problem(
            problem.general, problem.specific, problem.convention, asks_substitution=problem.asks_substitution
        )

    @override
    def answer_shape(self, problem: SubsumesProblem) -> Shape[Answer]:
        fields: dict[str, Field] = {"subsumes": Part(Flag()).about("", label=questions.SUBSUMES_LABEL)}
        if problem.asks_substitution:
            description = questions.describe_substitution_field(problem.convention)
            fields["substitution"] = Part(build_substitution_shape(problem.convention)).optional(
                None, description, label=Message("substitution")
            )
        return Record(dict, **fields)

    @override
    def solve(self, problem: SubsumesProblem) -> Answer:
        has_substitution = problem.asks_substitution and problem.theta is not None
        return {
            "subsumes": problem.theta is not None,
            "substitution": Chosen("text", problem.named_bindings) if has_substitution else None,
        }

    @override
    def explain(self, problem: SubsumesProblem) -> list[Block]:
        if problem.theta is None:
            return [problem.refutation.message]
        return explanations.explain_subsumption(problem.general, problem.theta, problem.named_bindings)

    @override
    def grade(self, problem: SubsumesProblem, answer: Answer) -> Verdict:
        claim, written = answer["subsumes"], answer.get("substitution")
        is_correct = is_proved = claim is (problem.theta is not None)
        findings = []
        if claim is not None and not is_correct:
            findings = [
                problem.refutation
                if claim
                else messages.report_subsumption(problem.general, problem.named_bindings)
            ]
        elif claim and problem.asks_substitution and (written or problem.named_variables):
            is_proved, findings = _check_substitution(problem, written)
        if problem.asks_substitution:
            return Verdict({"subsumes": int(is_correct), "substitution": int(is_proved)}, findings)
        return Verdict({"subsumes": int(is_correct)}, findings)


def _check_substitution(problem: SubsumesProblem, written: Chosen | None) -> tuple[bool, list[Finding]]:
    """Return whether `written` maps C into D, and the findings."""
    if written is None:
        return False, [messages.NO_SUBSTITUTION]
    bindings = written.value
    theta = {name: bindings[name] for name in problem.named_variables if name in bindings}
    literal = problem.target.find_missing_literal(problem.general, theta)
    if literal is None:
        return True, report_unused_bindings(bindings, theta) if len(bindings) > len(theta) else []
    findings = [report_wrong_instance(literal, theta, problem.specific, None, bindings, problem.convention)]
    if rigid := [name for name in list_variables(problem.specific) if name in bindings and name not in theta]:
        findings.append(messages.report_bound_rigid_variables(rigid))
    return False, findings
