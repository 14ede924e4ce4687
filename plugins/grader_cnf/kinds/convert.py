"""cnf/convert: a formula or a table in conjunctive or disjunctive normal form."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import override

from grader.api import (
    Block,
    Choice,
    ExportedAnswer,
    Finding,
    Kind,
    Message,
    Record,
    Shape,
    Undecided,
    Verdict,
)
from grader.toolkit.boolean.formula import Formula, make_formula_shape, parse_formula
from grader.toolkit.boolean.normal_forms import CNF, DNF, MAX_GROUPS, NormalForm, find_form_violation
from grader.toolkit.boolean.target_shape import BOOLEAN_FIELDS
from grader_cnf.solvers.convert import ConvertProblem
lazy from grader.toolkit.boolean.exports import export_formula
lazy from grader_cnf.generators.convert import ConvertGenerator
lazy from grader_cnf.messages import convert as messages

type Answer = Mapping[str, Formula]


class ConvertKind(Kind[ConvertProblem, Answer]):
    """Write a formula or a table in conjunctive or disjunctive normal form.

    Any equivalent formula in that form is accepted, however long. Anything else earns nothing.

    Limits: the normal form that is computed for a formula may have 2,000 clauses or terms. Up to 20 inputs
    every row is tried. A formula of more goes to a SAT solver, and past its limits on wires and steps
    the answer is undecided.
    """

    name = "cnf/convert"
    given = Record(
        ConvertProblem,
        **BOOLEAN_FIELDS,
        form=Choice("cnf", "dnf").optional("cnf", "The normal form to convert to."),
    )
    example = "formula: P -> (Q and not R)\n"
    criteria = {"answer": Message("the formula is equivalent and in the normal form")}
    codes = {
        "not-equivalent": "the formula has another value on the input shown",
        "negated": "the formula is the negation of the target",
        "not-in-form": "the normal form does not allow the operator shown at its position",
        "other-form": "the formula is in the other normal form",
    }

    @property
    @override
    def generator(self) -> ConvertGenerator:
        return ConvertGenerator()

    @override
    def verify(self, problem: ConvertProblem) -> Iterator[Finding]:
        if problem.groups is None:
            groups = "clauses" if problem.form is CNF else "terms"
            message = f"The normal form exceeds the limit of {MAX_GROUPS:,} {groups}."
            yield Finding("limit", message, problem.target.path)

    @override
    def describe(self, problem: ConvertProblem) -> list[Block]:
        return messages.describe_problem(problem.target, problem.form)

    @override
    def answer_shape(self, problem: ConvertProblem) -> Shape[Answer]:
        formula = make_formula_shape(problem.target.inputs)
        return Record(
            dict, formula=formula.about(messages.FORMULA_FIELDS[problem.form], label=Message("formula"))
        )

    @override
    def solve(self, problem: ConvertProblem) -> Answer:
        return {"formula": parse_formula(problem.form.format_groups(problem.groups or []))}

    @override
    def explain(self, problem: ConvertProblem) -> list[Block]:
        return messages.explain_solution(problem.target, problem.form, problem.groups or [])

    @override
    def export_answer(self, problem: ConvertProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        return export_formula(answer["formula"], key, problem.target.inputs)

    @override
    def grade(self, problem: ConvertProblem, answer: Answer) -> Verdict:
        findings = _check_form(problem.form, answer["formula"])
        try:
            findings = _check_equivalence(problem, answer["formula"]) + findings
        except Undecided:
            # A formula in the wrong form earns nothing, whether or not it is equivalent.
            if not findings:
                raise
        return Verdict({"answer": int(not findings)}, findings)


def _check_form(form: NormalForm, formula: Formula) -> list[Finding]:
    if not (node := find_form_violation(formula, form)):
        return []
    is_in_other_form = not find_form_violation(formula, DNF if form is CNF else CNF)
    return [messages.report_form_violation(form, formula, node, is_in_other_form=is_in_other_form)]


def _check_equivalence(problem: ConvertProblem, formula: Formula) -> list[Finding]:
    if not (row := problem.find_wrong_row(formula)):
        return []
    group = problem.find_deciding_group(formula, row)
    findings = [messages.report_wrong_row(problem.target, problem.form, row, group)]
    with suppress(Undecided):
        if not problem.find_wrong_row(formula, is_negated=True):
            findings.append(messages.report_negation(problem.target, row))
    return findings
