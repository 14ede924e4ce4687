"""Base classes for kinds that ask for a net of weighted units that computes a target."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, override

from grader.api import (
    Block,
    ExportedAnswer,
    Finding,
    Frame,
    Kind,
    Message,
    NetEditor,
    NetInputs,
    Shape,
    Verdict,
    join_sentences,
)
from grader.toolkit.boolean.normal_forms import DNF
from grader.toolkit.boolean.target import Example, is_trivial_function
from grader.toolkit.boolean.target_shape import find_contradictions, make_target
from grader.toolkit.threshold import diagnoses
from grader.toolkit.threshold.constraints import LIMIT_CODES, NET_CRITERIA, NetConstraints
from grader.toolkit.threshold.integer_net import IntegerNet, compile_units
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader.toolkit.threshold.net_shape import make_net_shape
from grader.toolkit.threshold.readings import grade_readings
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet, list_first_layer_lines, run_forward_pass
lazy from grader.toolkit.boolean.messages import (
    describe_expected_output,
    describe_target,
    introduce_row,
    plot_target,
)
lazy from grader.toolkit.threshold.construction import (
    ConstructedNet,
    generate_weighted_nets,
    select_net_within_limits,
)
lazy from grader.toolkit.threshold.messages import (
    NET_GOALS,
    build_forward_pass_blocks,
    build_net_diagram,
    describe_conventions,
    describe_output,
    simulate_net,
)


class NetProblem:
    """A target, the rule at zero, and limits. `form` is the normal form that the solver starts from."""

    form = DNF

    def __init__(
        self, *, at_zero: str, layers: int | None, units: int | None, shortcuts: bool, **target: Any
    ) -> None:
        self.target, self.at_zero = make_target(**target), at_zero
        self.limits = NetConstraints(layers, units, shortcuts)

    @cached_property
    def solution(self) -> ConstructedNet[ThresholdUnit]:
        return select_net_within_limits(
            self.limits, generate_weighted_nets(self.target, self.form, self.limits)
        )

    def compile_net(self, net: WeightedNet) -> IntegerNet:
        """Scale `net` to integers, with the conventions of this problem."""
        return IntegerNet(compile_units(net), self.at_zero, self.target.values)

    def report_wrong_row(self, net: WeightedNet, compiled: IntegerNet, row: Example) -> list[Finding]:
        """Report the forward pass of `net` on the wrong `row`, and the common mistake if there is one."""
        target = self.target
        forward_pass = run_forward_pass(net, row.x, self.at_zero, target.values)
        code = "zero-sum" if forward_pass.fired is None else "wrong-output"
        message = join_sentences(
            introduce_row(target, row), describe_output(forward_pass, describe_expected_output(target, row))
        )
        blocks = [*build_forward_pass_blocks(forward_pass), *self.plot_first_layer(net, row.name)]
        fixes = chain(
            diagnoses.generate_output_fixes(net, self.compile_net),
            diagnoses.generate_encoding_fixes(compiled),
            diagnoses.generate_and_or_fixes(compiled, ("units", net.output)),
            diagnoses.generate_weight_fixes(compiled, target.inputs),
        )
        diagnosis = diagnoses.diagnose_net(net, compiled, target, row, fixes)
        return [
            Finding(code, message, ("units", forward_pass.last_unit), target.make_witness(row), blocks),
            *diagnosis,
        ]

    def plot_first_layer(self, net: WeightedNet, marked: str = "") -> list[Block]:
        """Plot two-dimensional examples with the lines of the first layer of `net`."""
        if not self.target.examples or len(net.inputs) != 2 or len(net.reachable_units) > MAX_DRAWN_UNITS:
            return []
        caption = Message("The examples, and the lines of your first layer.")
        return plot_target(self.target, caption, list_first_layer_lines(net), [marked])


class NetKind[T: NetProblem](Kind[T, WeightedNet]):
    """Grades the function and the constraints. A subclass adds `name`, `given` and a generator."""

    criteria = NET_CRITERIA
    codes = diagnoses.NET_CODES | diagnoses.WEIGHT_CODES | LIMIT_CODES

    @override
    def verify(self, problem: T) -> Iterable[Finding]:
        return find_contradictions(problem.target)

    @override
    def describe(self, problem: T) -> Sequence[Block]:
        target = problem.target
        return [
            join_sentences(Message("Give a net of threshold units."), NET_GOALS[target.source]),
            *describe_target(target),
            describe_conventions(problem.at_zero, target.values),
            *problem.limits.describe_limits(),
        ]

    @override
    def answer_shape(self, problem: T) -> Shape[WeightedNet]:
        return make_net_shape(problem.target.inputs)

    @override
    def solve(self, problem: T) -> WeightedNet:
        return problem.solution.net

    @override
    def explain(self, problem: T) -> Sequence[Block]:
        return problem.solution.explain()

    @override
    def export_answer(self, problem: T, answer: WeightedNet, field: str, key: str) -> ExportedAnswer:
        target, compiled = problem.target, problem.compile_net(answer)
        conventions = {"inputs": target.inputs, "at_zero": problem.at_zero, "values": target.values}
        if target.examples:
            return ExportedAnswer(
                conventions,
                is_trivial=not any(
                    name in target.inputs for unit in answer.reachable_units.values() for name in unit.sources
                ),
            )
        return ExportedAnswer(conventions, is_trivial_function(target.inputs, compiled.evaluate_output))

    @override
    def grade(self, problem: T, answer: WeightedNet) -> Verdict:
        return grade_readings(lambda net: self.grade_net(problem, net), answer)

    def grade_net(self, problem: T, answer: WeightedNet) -> Verdict:
        """Grade one reading of the answer."""
        compiled, violations = problem.compile_net(answer), list(problem.limits.find_violations(answer))
        if row := compiled.find_wrong_row(problem.target):
            return Verdict(
                {"function": 0, "limits": 0}, problem.report_wrong_row(answer, compiled, row) + violations
            )
        return Verdict({"function": 1, "limits": int(not violations)}, violations)

    @override
    def sketch(self, problem: T, answer: WeightedNet) -> Sequence[Block]:
        return build_net_diagram(answer, Message("Your net."))

    @override
    def get_editor(self, problem: T) -> NetEditor:
        target = problem.target
        return NetEditor("weighted", target.inputs, None if target.examples else target.values)

    @override
    def simulate(self, problem: T, answer: WeightedNet, inputs: NetInputs) -> Sequence[Frame]:
        return simulate_net(answer, inputs, problem.at_zero, problem.target.values)
