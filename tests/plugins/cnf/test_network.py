import random
from fractions import Fraction
from functools import partial
from itertools import compress, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import pose
from tests.benchmarks.workloads import boolean as large
from tests.benchmarks.workloads.boolean import build_clause_net, format_normal_form
from tests.oracles import boolean as oracle
from tests.oracles.boolean import NAMES, evaluate_weighted_net, get_codes

KIND = "cnf/network"
CLAUSES = [{"A": 1, "B": 1}, {"B": -1, "C": 1, "D": -1}, {"D": 1, "E": -1}]
FORMULA = {"formula": format_normal_form(CLAUSES, "or", "and")}
clause_lists = st.lists(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from([1, -1]), min_size=1), min_size=1, max_size=4
)


def evaluate_clause(clause, bits):
    return any(bits[name] == (sign > 0) for name, sign in clause.items())


def update_units(net, **units):
    updated = {name: net["units"].get(name, {}) | fields for name, fields in units.items()}
    return {"units": net["units"] | updated, "output": "y"}


def get_bias(unit):
    return Fraction(unit["bias"]) if "bias" in unit else -Fraction(unit["threshold"])


def compute_output_factor(net, has_every_clause):
    """Return what the output unit multiplies the share of clauses by, from its own truth table."""
    unit = net["units"]["y"]
    weights = [Fraction(weight) for weight in unit["weights"].values() if Fraction(weight)]
    bias = get_bias(unit)
    sums = [sum(compress(weights, bits)) for bits in product((0, 1), repeat=len(weights))]
    step = min(map(abs, weights), default=0)
    firing_count, *repaired_counts = (
        sum(total + other >= 0 for total in sums) for other in (bias, -bias, bias + step, bias - step)
    )
    if firing_count in (0, len(sums)) and 1 not in repaired_counts:
        return 0
    hidden = [net["units"][name] for name, weight in unit["weights"].items() if Fraction(weight)]
    numbers = {
        (get_bias(source), abs(Fraction(weight)))
        for source in hidden
        for weight in source["weights"].values()
        if Fraction(weight)
    }
    return int(has_every_clause or firing_count == 1 or len(numbers) > 1)


@given(clause_lists, st.sampled_from([0, 30]), st.data())
def test_credit_for_a_mutated_net_is_that_of_brute_force(clauses, unused_input_count, data):
    net = build_clause_net(clauses)
    name = data.draw(st.sampled_from(list(net["units"])))
    net["units"][name] = data.draw(oracle.weighted_units(list(net["units"])[:-1] if name == "y" else NAMES))
    problem = {
        "formula": format_normal_form(clauses, "or", "and"),
        "inputs": NAMES + large.make_input_names(unused_input_count),
    }
    result = pose(KIND, problem).check(net)

    def tabulate_unit(unit, is_negated=False):
        return oracle.build_truth_table(
            lambda bits: evaluate_weighted_net(net, bits, name=unit) != is_negated, NAMES
        )

    def evaluate_formula(bits):
        return all(evaluate_clause(clause, bits) for clause in clauses)

    if tabulate_unit("y") == oracle.build_truth_table(evaluate_formula, NAMES):
        assert result.status == "correct"
        return
    sources = [unit for unit, weight in net["units"]["y"]["weights"].items() if Fraction(weight)]
    computed = {tabulate_unit(unit, is_negated) for unit in sources for is_negated in (False, True)}
    are_computed = [
        oracle.build_truth_table(partial(evaluate_clause, clause), NAMES) in computed for clause in clauses
    ]
    assert result.credit == Fraction(sum(are_computed), 2 * len(clauses)) * compute_output_factor(
        net, all(are_computed)
    )
    bits = result.findings[0].witness["inputs"]
    assert evaluate_weighted_net(net, bits) != evaluate_formula(bits)


@given(
    oracle.formula_trees(),
    st.sampled_from(["positive", "negative", "mistake"]),
    st.sampled_from([[0, 1], [-1, 1]]),
)
def test_any_formula_is_solved_with_one_unit_per_clause(tree, at_zero, values):
    problem = {"formula": oracle.format_tree(tree), "inputs": NAMES, "at_zero": at_zero, "values": values}
    net = pose(KIND, problem | {"one_unit_per_clause": "true", "shortcuts": "false"}).solution
    for bits in oracle.list_assignments(NAMES):
        point = {name: values[bit] for name, bit in bits.items()}
        assert evaluate_weighted_net(net, point, at_zero, values) == oracle.evaluate_tree(tree, bits)


def test_solution_has_the_textbook_weights():
    units = pose(KIND, FORMULA).solution["units"]
    assert units["h2"] == {"weights": {"B": "-1", "C": "1", "D": "-1"}, "bias": "1.5"}
    assert units["y"] == {"weights": {"h1": "1", "h2": "1", "h3": "1"}, "bias": "-2.5"}


@pytest.mark.parametrize(
    ("answer", "code", "credit"),
    [
        (
            update_units(build_clause_net(CLAUSES), h1={"bias": "-1/2"}, h2={"bias": "-1/2"}),
            "negations-not-counted",
            "1/6",
        ),
        (update_units(build_clause_net(CLAUSES), y={"threshold": 1}), "and-or-swapped", "1/2"),
        (build_clause_net(CLAUSES[:2]), "missing-clause", "1/3"),
    ],
)
def test_common_mistake_is_diagnosed(answer, code, credit):
    result = pose(KIND, FORMULA).check(answer)
    assert (result.credit, get_codes(result)[1]) == (Fraction(credit), code)


@pytest.mark.parametrize(
    ("answer", "credit", "code"),
    [
        (update_units(build_clause_net(CLAUSES), y={"threshold": -3}), "1/2", "clauses-right"),
        (update_units(build_clause_net(CLAUSES), y={"threshold": 4}), "1/2", "clauses-right"),
        (update_units(build_clause_net(CLAUSES), y={"threshold": 0}), "0", "constant-output"),
        (
            update_units(build_clause_net(CLAUSES), h1={"bias": -2}, y={"threshold": 1}),
            "1/3",
            "clause-not-computed",
        ),
        (
            update_units(
                build_clause_net(CLAUSES), h0={"bias": 0}, h1={"bias": 0}, h2={"bias": 0}, y={"threshold": 1}
            ),
            "0",
            "uniform-bias",
        ),
        (build_clause_net([*CLAUSES, {"A": 1, "E": 1}]), "1/3", "surplus-units"),
        (
            build_clause_net([*CLAUSES, {"A": 1, "E": 1}, {"A": 1, "C": 1}, {"B": 1, "E": 1}]),
            "0",
            "surplus-units",
        ),
    ],
)
def test_guessing_reduces_the_share_of_clauses(answer, credit, code):
    result = pose(KIND, FORMULA).check(answer)
    assert (result.credit, get_codes(result)[-1]) == (Fraction(credit), code)


def test_unit_that_matches_two_clauses_is_counted_once():
    answer = update_units(build_clause_net([{"A": 1}, {"A": -1}]), h1={"bias": 5})
    result = pose(KIND, "formula: A and not A").check(answer)
    assert (result.credit, get_codes(result)[-1]) == (Fraction(1, 2), "clauses-right")


def test_inverters_are_not_surplus_units():
    units = {
        "a": {"weights": {"A": -1}, "bias": 0},
        "b": {"weights": {"B": -1}, "bias": 0},
        "h1": {"weights": {"A": 1, "B": 1}, "bias": -1},
        "h2": {"weights": {"a": 1, "b": 1}, "bias": -1},
        "y": {"weights": {"h1": 1, "h2": 1}, "bias": -1},
    }
    assert pose(KIND, "formula: (A or B) and (not A or not B)").check({"units": units}).credit == 0.5


@pytest.mark.parametrize("clauses", [CLAUSES, CLAUSES[:1]])
def test_no_hint_lists_the_whole_normal_form(clauses):
    result = pose(KIND, {"formula": format_normal_form(clauses, "or", "and")}).check(
        build_clause_net([{"A": -1}])
    )
    finding = next(finding for finding in result.findings if finding.code == "clause-not-computed")
    assert "A or B" in finding.spoiler[0]
    assert "A or B" not in finding.message
    assert len(clauses) > 1 or not finding.witness


def test_tautological_clauses_are_excluded_from_the_share():
    question = pose(KIND, "formula: (A or B) and (C or not C) and (C or D) and (A or true)")
    answer = update_units(build_clause_net([{"A": 1, "B": 1}, {"C": 1}]), h1={"bias": 5})
    assert question.check(answer).credit == Fraction(1, 4)


@pytest.mark.parametrize(
    "answer",
    [
        "units: {y: {weights: {}, bias: 1}}",
        "units: {y: {weights: {A: 1, B: 1}, bias: -1/2}}",
        "units: {on: {weights: {}, bias: 1}, off: {weights: {}, bias: -1},"
        " y: {weights: {on: 1, off: 1}, bias: 0}}",
        "units: {a: {weights: {A: 1}, bias: -1}, d: {weights: {D: 1}, bias: -1},"
        " y: {weights: {a: 1, d: 1}, bias: -2}}",
    ],
)
def test_net_without_knowledge_earns_nothing(answer):
    assert pose(KIND, FORMULA).check(answer).credit == 0


@pytest.mark.parametrize("formula", ["A and (B or C)", "A and B or A and C"])
@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (build_clause_net([{"A": 1}, {"B": 1, "C": 1}]), "correct"),
        (
            "units: {p: {weights: {A: -1}, bias: 0}, q: {weights: {B: -1, C: -1}, bias: 0},"
            " y: {weights: {p: -1, q: -1}, bias: 0}}",
            "correct",
        ),
        ("units: {y: {weights: [2, 1, 1], threshold: 3}}", "partial"),
        (
            "units: {p: {weights: [1, 1, 0], bias: -2}, q: {weights: [1, 0, 1], bias: -2},"
            " y: {weights: {p: 1, q: 1}, bias: -1}}",
            "partial",
        ),
    ],
)
def test_one_unit_per_clause_is_a_further_limit(formula, answer, status):
    assert pose(KIND, {"formula": formula}).check(answer).status == "correct"
    assert pose(KIND, {"formula": formula, "one_unit_per_clause": "yes"}).check(answer).status == status


def test_surplus_unit_violates_one_unit_per_clause():
    result = pose(KIND, FORMULA | {"one_unit_per_clause": "yes"}).check(
        build_clause_net([*CLAUSES, CLAUSES[0]])
    )
    assert (result.status, get_codes(result)) == ("partial", ["not-one-unit-per-clause"])


def test_net_of_200_inputs_and_600_clauses_is_decided():
    correct, wrong = (
        large.build_correct_cnf_net(random.Random(1)),
        large.build_cnf_net_with_wrong_bias(random.Random(1)),
    )
    assert pose(KIND, correct.given).check(correct.answer).status == "correct"
    result = pose(KIND, wrong.given).check(wrong.answer)
    bits = result.findings[0].witness["inputs"]
    assert result.credit == Fraction(599, 1200)
    assert evaluate_weighted_net(update_units(wrong.answer, h599={"bias": "-1/2"}), bits)
    assert not evaluate_weighted_net(wrong.answer, bits)


def test_unconnected_clause_unit_is_reported():
    units = {
        "g": {"weights": {"A": 1}, "bias": -1},
        "h": {"weights": {"B": 1, "C": 1}, "bias": -1},
        "y": {"weights": {"g": 1}, "bias": -1},
    }
    result = pose(KIND, "formula: A and (B or C)").check({"units": units})
    assert get_codes(result) == ["wrong-output", "unused-units", "missing-clause"]


def test_matching_very_many_units_with_clauses_is_undecided():
    units = {f"h{n}": {"weights": [-1, 1], "bias": 0} for n in range(1000)}
    units["y"] = {"weights": dict.fromkeys(units, 1), "bias": -1}
    question = pose(KIND, "formula: A -> B\none_unit_per_clause: true")
    assert question.check({"units": units}).status == "undecided"


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (KIND, {"inputs": 3}),
        (KIND, {"clauses": 12}),
        ("cnf/convert", {"groups": 8}),
        ("mcp/net", {"inputs": 3}),
        ("perceptron/net", {"terms": 8}),
    ],
)
def test_formulas_are_generated_at_the_bounds_of_the_settings(kind, settings):
    question = pose(kind, generate=settings, student="s1")
    assert question.check(question.solution).status == "correct"
