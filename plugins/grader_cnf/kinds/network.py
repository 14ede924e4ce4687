"""cnf/network: the two-layer net of a formula in conjunctive normal form."""

from collections.abc import Sequence
from copy import replace
from fractions import Fraction
from typing import override

from grader.api import Block, Finding, Flag, Message, Record, Verdict
from grader.toolkit.boolean.normal_forms import CNF
from grader.toolkit.boolean.target_shape import BOOLEAN_FIELDS, VALUES
from grader.toolkit.threshold.constraints import LIMIT_FIELDS
from grader.toolkit.threshold.diagnoses import match_groups
from grader.toolkit.threshold.integer_net import IntegerNet
from grader.toolkit.threshold.net_kind import NetKind
from grader.toolkit.threshold.unit_shape import AT_ZERO
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_cnf.solvers.network import (
    NetworkProblem,
    OutputRange,
    find_non_clause_unit,
    has_uniform_hidden_units,
    select_clause_attempts,
)
lazy from grader_cnf.generators.network import NetworkGenerator
lazy from grader_cnf.messages import network as messages


class NetworkKind(NetKind[NetworkProblem]):
    """Give a net of threshold units, in two layers, that computes a formula in conjunctive normal form.

    Any net is accepted that is right on every input. The right function beyond a limit earns half.
    A wrong function earns up to half, by the share of the clauses that a hidden unit computes or negates.
    Each hidden unit beyond the number of clauses cancels a right one. A net with a constant output unit
    earns nothing, unless that unit's bias only has the wrong sign or is off by one. Hidden units that all
    have the same weights, up to sign, and the same bias count only if the output unit is an AND or a NOR, or
    if they are all right and the values are 0 and 1.

    Limits: none on the number of inputs. Up to 20 inputs every row is tried. A formula of more goes to a SAT
    solver, and past its limits on wires and steps the answer is undecided.
    """

    name = "cnf/network"
    given = Record(
        NetworkProblem,
        **BOOLEAN_FIELDS,
        values=VALUES,
        at_zero=AT_ZERO,
        **{**LIMIT_FIELDS, "layers": replace(LIMIT_FIELDS["layers"], default=2)},
        one_unit_per_clause=Flag().optional(False, "Whether each clause must have exactly one hidden unit."),
    )
    example = "formula: (A or B) and (not B or C or not D)\n"
    criteria = {
        "function": Message(
            "the net computes the formula; if not, the share of clauses with a right hidden unit"
        ),
        "limits": Message("it computes the formula within the limits"),
    }
    codes = {
        **NetKind.codes,
        "clause-not-computed": "no hidden unit computes or negates the clauses shown",
        "clauses-right": "every clause has a right hidden unit, but the output is wrong",
        "surplus-units": "there are more hidden units than clauses, and each extra one cancels a right one",
        "constant-output": "the output unit does not depend on the hidden units, so they earn nothing",
        "uniform-bias": "the hidden units share one bias and the output unit is no AND, so they earn nothing",
        "not-one-unit-per-clause": "the hidden units do not correspond one to one with the clauses",
    }

    @property
    @override
    def generator(self) -> NetworkGenerator:
        return NetworkGenerator()

    @override
    def describe(self, problem: NetworkProblem) -> Sequence[Block]:
        blocks = super().describe(problem)
        if not problem.one_unit_per_clause:
            return blocks
        rule = messages.UNIT_PER_GIVEN_CLAUSE if problem.clauses else messages.UNIT_PER_CHOSEN_CLAUSE
        return [*blocks, rule]

    @override
    def grade_net(self, problem: NetworkProblem, answer: WeightedNet) -> Verdict:
        compiled, violations = problem.compile_net(answer), list(problem.limits.find_violations(answer))
        if row := compiled.find_wrong_row(problem.target):
            share, clause_findings = _grade_clause_units(problem, compiled)
            findings = problem.report_wrong_row(answer, compiled, row)
            is_clause_named = findings[-1].code == "missing-clause"
            if is_clause_named:
                clause_findings = [item for item in clause_findings if item.code != "clause-not-computed"]
            return Verdict({"function": share, "limits": 0}, findings + clause_findings + violations)
        if problem.one_unit_per_clause:
            violations += _check_unit_per_clause(problem, compiled)
        return Verdict({"function": 1, "limits": int(not violations)}, violations)


def _check_unit_per_clause(problem: NetworkProblem, net: IntegerNet) -> list[Finding]:
    """Report why the correct `net` does not have one hidden unit for each clause."""
    hidden, clauses = net.units[:-1], problem.clauses
    if not clauses:  # The student chose the CNF.
        name = find_non_clause_unit(problem.target, net)
        return [] if name is None else [messages.report_non_clause_unit(name)]
    if not hidden and len(set(map(frozenset, clauses))) == 1:
        return []
    matching = match_groups(net, problem.target.inputs, CNF, clauses)
    if missing := matching.missing_groups:
        return [messages.report_missing_clauses("not-one-unit-per-clause", missing, len(clauses))]
    if len(hidden) > problem.written_clause_count:
        name = next(iter(matching.unmatched_units), hidden[-1].name)
        return [messages.report_unit_count(name, len(hidden), problem.written_clause_count)]
    return []


def _grade_clause_units(problem: NetworkProblem, net: IntegerNet) -> tuple[Fraction, list[Finding]]:
    """Return the share of the clauses that hidden units compute or negate, less deductions for guessing."""
    clauses, inputs, (*hidden, output) = problem.clauses, problem.target.inputs, net.units
    if not clauses or not hidden:
        return Fraction(0), []
    matching = match_groups(net, inputs, CNF, clauses)
    missing = matching.missing_groups
    findings = []
    if missing:
        findings.append(messages.report_missing_clauses("clause-not-computed", missing, len(clauses)))
    if len(missing) == len(clauses):
        return Fraction(0), findings

    # A net that lists every possible clause has the right ones too.
    guesses = select_clause_attempts(net, inputs).intersection(matching.unmatched_units)
    matched_clauses = {frozenset(clause) for clause in set(clauses).difference(missing)}
    # One unit matches both of the clauses `A` and `not A`.
    matched_unit_count = min(len(matched_clauses), len(hidden) - len(matching.unmatched_units))
    surplus_count = max(0, matched_unit_count + len(guesses) - problem.written_clause_count)
    if surplus_count:
        findings.append(messages.report_surplus_units(guesses, surplus_count))
    elif not missing:
        findings.append(messages.report_correct_clauses(output.name))

    output_range = OutputRange(net)
    if output_range.is_constant() and not output_range.is_nearly_and():
        return Fraction(0), [*findings, messages.report_constant_output(output.name)]
    # A copy of the literals' signs with one fixed bias suits some clauses by chance, and over ±1 often all.
    if has_uniform_hidden_units(net) and (missing or net.values[0]) and not output_range.is_and(output.bias):
        return Fraction(0), [*findings, messages.report_uniform_bias(output.name)]
    return Fraction(max(0, len(clauses) - len(missing) - surplus_count), len(clauses)), findings
