import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Diagram, Plot
from grader.testing import pose
from tests.benchmarks.workloads import boolean as large
from tests.oracles import boolean as oracle
from tests.oracles.boolean import evaluate_weighted_net, get_codes
from tests.oracles.separation import AT_ZERO_RULES, ENCODINGS

KIND = "perceptron/net"
ABC = ["A", "B", "C"]
XOR = "formula: x1 xor x2"


def make_bit_function(net, at_zero, values):
    return lambda bits: evaluate_weighted_net(
        net, {name: values[bit] for name, bit in bits.items()}, at_zero, values
    )


def write_xor_net(p="[1, -1], bias: -0.5", q="[-1, 1], bias: -0.5", y="{p: 1, q: 1}, bias: -0.5"):
    return f"units:\n  p: {{weights: {p}}}\n  q: {{weights: {q}}}\n  y: {{weights: {y}}}\n"


@given(oracle.nets(oracle.weighted_units, ABC), AT_ZERO_RULES, ENCODINGS, st.data())
def test_random_net_is_graded_as_by_brute_force(net, at_zero, values, data):
    table = data.draw(
        oracle.perturbed_tables(oracle.build_truth_table(make_bit_function(net, "positive", values), ABC))
    )
    question = pose(KIND, {"table": table, "inputs": ABC, "at_zero": at_zero, "values": values})
    oracle.assert_matches_brute_force(
        question.check(net), ABC, table, make_bit_function(net, at_zero, values)
    )


@given(
    oracle.nets(oracle.weighted_units, oracle.NAMES),
    oracle.formula_trees(),
    AT_ZERO_RULES,
    ENCODINGS,
    st.sampled_from([14, 30]),
)
def test_unused_inputs_do_not_change_the_status(net, tree, at_zero, values, unused_input_count):
    inputs = [*oracle.NAMES[:2], *large.make_input_names(unused_input_count), *oracle.NAMES[2:]]
    problem = {"formula": oracle.format_tree(tree), "inputs": inputs, "at_zero": at_zero, "values": values}
    result, output = pose(KIND, problem).check(net), make_bit_function(net, at_zero, values)
    if all(
        output(bits) == oracle.evaluate_tree(tree, bits) for bits in oracle.list_assignments(oracle.NAMES)
    ):
        assert result.status == "correct"
    else:
        bits = result.findings[0].witness["inputs"]
        assert result.status == "wrong"
        assert output(bits) != oracle.evaluate_tree(tree, bits)


@given(oracle.truth_tables(3), AT_ZERO_RULES, ENCODINGS)
def test_solution_is_correct_and_its_mutations_are_graded_as_by_brute_force(table, at_zero, values):
    problem = {"table": table, "inputs": ABC, "at_zero": at_zero, "values": values}
    question = pose(KIND, problem | {"layers": 2, "shortcuts": "false"})
    net = question.solution
    assert all(
        cell == "-" or make_bit_function(net, at_zero, values)(bits) == int(cell)
        for bits, cell in zip(oracle.list_assignments(ABC), table, strict=True)
    )
    assert question.worked_solution
    for name, unit in net["units"].items():
        mutant = {"units": net["units"] | {name: unit | {"bias": Fraction(unit["bias"]) + Fraction(1, 2)}}}
        oracle.assert_matches_brute_force(
            question.check(mutant), ABC, table, make_bit_function(mutant, at_zero, values)
        )


COORDINATES = st.sampled_from([Fraction(n, 2) for n in range(-3, 4)])
LABELED_POINTS = st.integers(1, 5).flatmap(
    lambda size: st.dictionaries(st.tuples(*[COORDINATES] * size), st.booleans(), min_size=1, max_size=12)
)


@given(LABELED_POINTS, AT_ZERO_RULES, ENCODINGS, st.data())
def test_real_examples_are_solved_in_two_layers_and_graded_as_by_brute_force(points, at_zero, values, data):
    examples = [{"x": list(x), "class": values[is_positive]} for x, is_positive in points.items()]
    question = pose(KIND, {"examples": examples, "at_zero": at_zero, "values": values, "layers": 2})
    inputs = question.problem.target.inputs

    def list_misclassified(net):
        outputs = [
            evaluate_weighted_net(net, dict(zip(inputs, x, strict=True)), at_zero, values) for x in points
        ]
        return [
            str(n)
            for n, (output, is_positive) in enumerate(zip(outputs, points.values(), strict=True), 1)
            if output != is_positive
        ]

    assert not list_misclassified(question.solution)
    assert question.worked_solution
    net = data.draw(oracle.nets(oracle.weighted_units, inputs))
    result = question.check(net)
    assert (result.status == "wrong") == bool(list_misclassified(net))
    assert not list_misclassified(net) or result.findings[0].witness == {
        "example": list_misclassified(net)[0]
    }


@pytest.mark.parametrize(
    "problem",
    [
        "formula: A and (B or not C)\nlayers: 1",
        "formula: A and (B or C) and (D or B and C)\ninputs: [A, B, C, D, E, F]\nlayers: 2\nunits: 5",
        "table: 00010111\nunits: 1\nat_zero: mistake\nvalues: [-1, 1]",
        "formula: 'true'\ninputs: [A]\nlayers: 1",
        "formula: y xor h1 xor h2",
        f"formula: {' xor '.join(large.make_input_names(24))}\nshortcuts: false",
        f"formula: atleast(20, {', '.join(large.make_input_names(40))})\nlayers: 1",
        f"formula: {' and '.join(f'(x{n} -> x{n + 1})' for n in range(40))}\nlayers: 2",
    ],
)
def test_solution_meets_the_limits(problem):
    question = pose(KIND, problem)
    assert question.check(question.solution).status == "correct"
    assert question.worked_solution


@pytest.mark.parametrize(
    ("limit", "answer", "code"),
    [
        ("layers: 1", write_xor_net(), "too-many-layers"),
        ("units: 2", write_xor_net(), "too-many-units"),
        (
            "shortcuts: false",
            write_xor_net(p="[1, 1], bias: -2", y="{x1: 1, x2: 1, p: -2}, bias: -1"),
            "shortcut",
        ),
    ],
)
def test_correct_function_beyond_a_limit_earns_half(limit, answer, code):
    result = pose(KIND, f"{XOR}\n{limit}").check(answer)
    assert (result.credit, get_codes(result)) == (Fraction(1, 2), [code])


def test_zero_weights_and_unused_units_do_not_count_towards_limits():
    answer = (
        write_xor_net(y="{p: 1, q: 1, x1: 0, y: 0, z: 0}, bias: -0.5")
        + "  z: {weights: {y: 1}, bias: 0}\noutput: y"
    )
    question = pose(KIND, f"{XOR}\nlayers: 2\nunits: 3\nshortcuts: false\nat_zero: mistake")
    assert question.check(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (write_xor_net(p="{y: 1}, bias: 0"), "cycle"),
        (write_xor_net(p="{p: 1}, bias: 0"), "cycle"),
        (write_xor_net(p="{x3: 0}, bias: 0"), "unknown-name"),
        (write_xor_net() + "output: x1", "unknown-name"),
        (write_xor_net().replace("  q:", "  x2:").replace("q: 1", "x2: 1"), "repeated-name"),
        (write_xor_net(p="[1, 1], bias: 1, threshold: -1"), "bias-and-threshold"),
        (write_xor_net(p="[1, 1]"), "missing-key"),
        (write_xor_net(p="[1, 1, 1], bias: 0"), "wrong-length"),
    ],
)
def test_malformed_net_has_status_invalid(answer, code):
    result = pose(KIND, XOR).check(answer)
    assert (result.status, get_codes(result)) == ("invalid", [code])


@pytest.mark.parametrize(
    ("settings", "answer", "code"),
    [
        ("", write_xor_net(y="{p: -1, q: -1}, bias: 0.5"), "signs-flipped"),
        ("", write_xor_net().replace("bias", "threshold"), "bias-threshold-confused"),
        ("", write_xor_net().replace("-0.5", "0"), "rule-at-zero"),
        ("at_zero: negative", write_xor_net().replace("-0.5", "-1"), "rule-at-zero"),
        ("at_zero: mistake", write_xor_net(p="[1, -1], bias: -1"), "zero-sum"),
        ("", write_xor_net(y="{p: 1, q: 1}, bias: -1.5"), "and-or-swapped"),
        ("", write_xor_net(p="[1, -1], bias: -1.5", q="[-1, 1], bias: -1.5"), "negations-not-counted"),
        ("values: [-1, 1]", write_xor_net(), "other-values"),
        ("", write_xor_net() + "output: p", "other-output"),
        ("", write_xor_net(y="{x1: 1, x2: 1}, bias: -0.5"), "unused-units"),
    ],
)
def test_common_mistake_is_diagnosed(settings, answer, code):
    result = pose(KIND, f"{XOR}\n{settings}").check(answer)
    assert result.status == "wrong"
    assert code in get_codes(result)


def test_witness_has_arithmetic_diagram_and_plot():
    examples = [{"x": x, "class": is_positive} for x, is_positive in [([0, 0], 0), ([2, 0], 1), ([2, 2], 1)]]
    finding = pose(KIND, {"examples": examples}).check(write_xor_net()).findings[0]
    assert finding.witness == {"example": "3"}
    assert "1·0 + 1·0 − 0.5 = −0.5" in finding.message
    _, diagram, plot = finding.blocks
    assert isinstance(diagram, Diagram)
    assert [vertex.value for vertex in diagram.vertices] == ["2", "2", "0", "0", "0"]
    assert isinstance(plot, Plot)
    assert [point.label for point in plot.points if point.marked] == ["3"]


@pytest.mark.parametrize(
    "unit", ["{weights: {}, bias: 1}", "{weights: [0, 0], bias: 0}", "{weights: [1, 0], bias: -1}"]
)
def test_trivial_net_within_the_limits_earns_nothing(unit):
    assert pose(KIND, f"{XOR}\nlayers: 2\nunits: 3").check(f"units: {{y: {unit}}}").credit == 0


def test_single_counterexample_among_60_inputs_is_found():
    workload = large.build_net_with_one_counterexample(random.Random(1))
    bits = pose(KIND, workload.given).check(workload.answer).findings[0].witness["inputs"]
    assert bits == {name: int(sign > 0) for name, sign in workload.answer["units"]["one"]["weights"].items()}


def test_majority_of_101_with_threshold_off_by_one_is_wrong():
    workload = large.build_majority_net(random.Random(1))
    question, weights = pose(KIND, workload.given), workload.answer["units"]["y"]["weights"]
    heaviest_minority = sum(sorted(weights)[-50:])

    def check(threshold):
        return question.check({"units": {"y": {"weights": weights, "threshold": threshold}}})

    assert check(heaviest_minority + 1).status == "correct"
    bits = check(heaviest_minority).findings[0].witness["inputs"]
    assert sum(bits.values()) == 50
    assert sum(map(int.__mul__, weights, bits.values(), strict=True)) == heaviest_minority


def test_chain_of_3000_units_is_graded():
    units = {f"u{n}": {"weights": {f"u{n + 1}" if n < 3000 else "A": 1}, "threshold": 1} for n in range(3001)}
    assert pose(KIND, "formula: A").check({"units": units, "output": "u0"}).status == "correct"


@pytest.mark.parametrize("count", [8, 60])
def test_denominators_past_the_bit_limit_are_undecided(count):
    unit = {"weights": [f"{10**900}/{10**900 + n}" for n in range(count)], "threshold": 2.5}
    question = pose(KIND, {"formula": f"atleast(3, {', '.join(large.make_input_names(count))})"})
    assert question.check({"units": {"y": unit}}).status == "undecided"
