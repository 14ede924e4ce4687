"""mcp/analyse: the function that a given net of McCulloch-Pitts units computes."""

from collections.abc import Mapping
from contextlib import suppress
from copy import replace
from typing import Any, override

from grader.api import (
    Block,
    ExportedAnswer,
    Finding,
    Kind,
    Message,
    Notation,
    Record,
    Shape,
    Text,
    Undecided,
    Unreadable,
    Verdict,
)
from grader.toolkit.boolean.equivalence import find_differing_row
from grader.toolkit.boolean.formula import Formula, make_formula_shape, parse_formula
from grader.toolkit.boolean.normal_forms import DNF, compute_normal_form
from grader.toolkit.boolean.target import MAX_ENUMERATED_INPUTS, Example, TargetFunction
from grader.toolkit.boolean.target_shape import INPUTS
from grader.toolkit.boolean.truth_table_text import check_table_length, parse_outputs
from grader.toolkit.threshold.integer_net import IntegerNet
from grader_mcp.generators.analyse import AnalyseGenerator
from grader_mcp.kinds.fixes import MCP_CODES
from grader_mcp.kinds.notations import INVERTED_INPUTS, NET_FIELDS, parse_net
from grader_mcp.messages import analyse as messages
from grader_mcp.messages.units import INHIBITION_AS_WEIGHT, STRICT_THRESHOLD
from grader_mcp.solvers.feedforward import compile_net, format_as_formula
from grader_mcp.solvers.problems import AnalyseProblem
lazy from grader.toolkit.boolean.exports import export_formula

type Answer = Mapping[str, Formula | str | None]

_MAX_SOLUTION_TERMS = 64


def _parse_table(text: str, inputs: int) -> str:
    table = parse_outputs(text, allow_dont_care=False)
    check_table_length(table, inputs)
    return table


TABLE: Notation[str, str] = Notation("truth-table", _parse_table, lambda table, **_: table)


def _make_problem(
    *, inputs: tuple[str, ...], net: Mapping[str, Any], inverted_inputs: bool
) -> AnalyseProblem:
    try:
        return AnalyseProblem(inputs, parse_net(net, inputs, inverted=inverted_inputs))
    except Unreadable as error:
        finding = error.finding
        raise Unreadable(finding.message, code=finding.code, path=("net", *finding.path)) from None


class AnalyseKind(Kind[AnalyseProblem, Answer]):
    """Say which function a net of McCulloch-Pitts units computes, as a formula or as a table.

    Any formula is accepted that agrees with the net on every input. If both are given, both must be right.

    Limits: none on the number of inputs. Up to 20 inputs every row is tried. More go to a SAT solver, and
    past its limits on wires and steps the answer is undecided. Past 16 inputs the solution is a formula
    of at most 1,000,000 characters.
    """

    name = "mcp/analyse"
    given = Record(
        _make_problem,
        inputs=INPUTS.about("The names of the inputs, in order."),
        net=NET_FIELDS.about("The net, in the format of an answer to mcp/net."),
        inverted_inputs=INVERTED_INPUTS,
    )
    example = (
        "inputs: [x1, x2, x3]\n"
        "net:\n"
        "  units:\n"
        "    h: {excite: [x1, x2], inhibit: [x3], threshold: 1}\n"
        "    y: {excite: [h, x1, x3], threshold: 2}\n"
    )
    criteria = {"answer": Message("the formula or table is the net's function")}
    codes = {
        "wrong-output": "the net gives another output on the input shown",
        **{code: MCP_CODES[code] for code in ("inhibition-as-weight", "rule-at-zero")},
    }
    generator = AnalyseGenerator()

    @override
    def describe(self, problem: AnalyseProblem) -> list[Block]:
        return messages.describe_problem(problem)

    @override
    def answer_shape(self, problem: AnalyseProblem) -> Shape[Answer]:
        inputs = problem.inputs
        return Record(
            dict,
            formula=make_formula_shape(inputs).optional(
                None, messages.FORMULA_FIELD, label=Message("formula")
            ),
            table=Text()
            .refine(TABLE, inputs=len(inputs))
            .optional(None, messages.describe_table_field(inputs), label=Message("truth table")),
        )

    @override
    def solve(self, problem: AnalyseProblem) -> Answer:
        if len(problem.inputs) > MAX_ENUMERATED_INPUTS:
            return {"formula": parse_formula(format_as_formula(problem.net))}
        terms = compute_normal_form(problem.target, DNF) or []
        with suppress(Unreadable):  # An input's name may not be valid in a formula.
            if len(terms) <= _MAX_SOLUTION_TERMS:
                return {"formula": parse_formula(DNF.format_groups(terms), problem.inputs)}
        return {"table": problem.target.table}

    @override
    def explain(self, problem: AnalyseProblem) -> list[Block]:
        return messages.explain_solution(problem)

    @override
    def export_answer(self, problem: AnalyseProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        formula = answer.get("formula")
        if formula is None and isinstance(table := answer.get("table"), str):
            terms = compute_normal_form(TargetFunction(problem.inputs, table=table), DNF) or []
            formula = parse_formula(DNF.format_groups(terms))
        return (
            export_formula(formula, key, problem.inputs) if isinstance(formula, Formula) else ExportedAnswer()
        )

    @override
    def grade(self, problem: AnalyseProblem, answer: Answer) -> Verdict:
        claims = {field: claim for field, claim in answer.items() if claim}
        if not claims:
            raise Unreadable(messages.NO_ANSWER, code="missing-key")
        findings = [
            finding for field, claim in claims.items() for finding in _check_claim(problem, field, claim)
        ]
        return Verdict({"answer": int(not findings)}, findings)


def _check_claim(problem: AnalyseProblem, field: str, claim: Formula | str) -> list[Finding]:
    """Compare the net with `claim`, the formula or the table in the answer's `field`."""

    def find_difference(net: IntegerNet) -> Example | None:
        if isinstance(claim, str):
            return net.find_wrong_row(TargetFunction(problem.inputs, table=claim))
        wire_count = net.size + len(claim.nodes)
        return find_differing_row(problem.inputs, net.evaluate_output, claim.build_function, wire_count)

    if not (row := find_difference(problem.compiled)):
        return []
    finding = messages.report_wrong_row(problem, field, row)
    misreadings = (
        (
            "inhibition-as-weight",
            INHIBITION_AS_WEIGHT,
            compile_net(problem.net, is_inhibition_absolute=False),
        ),
        ("rule-at-zero", STRICT_THRESHOLD, replace(problem.compiled, at_zero="negative")),
    )
    with suppress(Undecided):
        for code, message, net in misreadings:
            if not find_difference(net):
                return [finding, Finding(code, message, (field,), finding.witness)]
    return [finding]
