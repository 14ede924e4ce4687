"""Truth tables, the SAT solver and decision diagrams each agree with adding up row by row."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Budget, Undecided
from grader.toolkit.boolean import circuit
from grader.toolkit.boolean.backend import TruthTables, build_input_columns
from grader.toolkit.boolean.bdd import BddManager
from grader.toolkit.boolean.circuit import Circuit
from grader.toolkit.boolean.formula import parse_formula
from tests.oracles.boolean import NAMES, evaluate_tree, format_tree, formula_trees, list_assignments

sums = st.tuples(st.lists(st.tuples(st.integers(-9, 9), formula_trees()), max_size=6), st.integers(-9, 15))


def build_threshold_function(backend, columns, terms, threshold):
    inputs = dict(zip(NAMES, columns, strict=True))
    functions = [
        (weight, parse_formula(format_tree(tree)).build_function(backend, inputs)) for weight, tree in terms
    ]
    return backend.build_threshold(functions, threshold)


def compute_expected_outputs(terms, threshold):
    return [
        sum(weight * evaluate_tree(tree, bits) for weight, tree in terms) >= threshold
        for bits in list_assignments(NAMES)
    ]


@given(sums)
def test_truth_table_agrees_with_oracle(weighted):
    table = build_threshold_function(TruthTables(16), build_input_columns(4), *weighted)
    assert [bool(table >> row & 1) for row in range(16)] == compute_expected_outputs(*weighted)


@pytest.mark.parametrize("method", ["solver", "solver with adders", "diagrams"])
@given(weighted=sums)
def test_models_are_exactly_the_true_rows(method, weighted):
    backend = BddManager(4, Budget(10**6, "")) if method == "diagrams" else Circuit(4)
    with pytest.MonkeyPatch.context() as patch:
        if method == "solver with adders":
            patch.setattr(circuit, "_MAX_THRESHOLD_BDD_SIZE", 0)
        function = build_threshold_function(backend, backend.inputs, *weighted)
    found = set()
    while bits := backend.find_model(function):
        found.add(bits)
        function = backend.build_and(
            [function, backend.build_or(map(int.__xor__, backend.inputs, bits, strict=True))]
        )
    assert found == {
        tuple(bits.values())
        for bits, on in zip(list_assignments(NAMES), compute_expected_outputs(*weighted), strict=True)
        if on
    }


def test_equal_threshold_functions_are_one_gate():
    backend = Circuit(21)
    majority = backend.build_threshold([(1, wire) for wire in backend.inputs], 11)
    assert backend.build_threshold([(-1000 - wire, wire) for wire in backend.inputs], -10_500) == majority ^ 1


@pytest.mark.parametrize("limit", ["MAX_PROPAGATIONS", "MAX_CONFLICTS"])
def test_a_search_that_runs_out_of_steps_is_undecided(monkeypatch, limit):
    monkeypatch.setattr(circuit, limit, 40)
    monkeypatch.setattr(circuit, "MAX_BDD_STEPS", 10)
    backend = Circuit(30)
    forwards, backwards = 0, 0
    for first, last in zip(backend.inputs, reversed(backend.inputs), strict=True):
        forwards, backwards = backend.build_xor(forwards, first), backend.build_xor(backwards, last)
    with pytest.raises(Undecided):
        backend.find_model(backend.build_xor(forwards, backwards))
    monkeypatch.setattr(circuit, "MAX_BDD_STEPS", 10_000)
    assert backend.find_model(backend.build_xor(forwards, backwards)) is None
