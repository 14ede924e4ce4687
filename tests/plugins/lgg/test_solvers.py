"""The laws of generalisation and reduction, and the search against brute force."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Undecided
from grader_lgg.prolog.clauses import parse_clause
from grader_lgg.prolog.parser import parse_term
from grader_lgg.prolog.variables import get_convention
from grader_lgg.solvers import subsumption as search
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.generalisation import generalise_terms
from grader_lgg.solvers.matching import match_term
from grader_lgg.solvers.plotkin import ClauseLgg
from grader_lgg.solvers.reduction import apply_reduction, iter_reduction_steps
from grader_lgg.solvers.subsumption import create_budget, find_substitution, subsumes
from grader_lgg.solvers.terms import apply_substitution, number_variables
from tests.oracles import term_trees

PROLOG = get_convention("uppercase")
seeds = st.integers(0, 2**32).map(random.Random)


def build_term(tree):
    return parse_term(term_trees.write_tree(tree), PROLOG)


def build_clause(literals):
    return parse_clause(term_trees.write_clause(literals), PROLOG)


def compute_lgg(terms):
    return generalise_terms(terms, PROLOG.iter_fresh_names(terms))


def reduce_clause(literals):
    return apply_reduction(literals, list(iter_reduction_steps(literals, create_budget())))


def are_equivalent(first, second):
    return subsumes(first, ClauseIndex(second), create_budget()) and subsumes(
        second, ClauseIndex(first), create_budget()
    )


@given(seeds, st.integers(2, 4))
def test_term_lgg_covers_inputs_in_any_order(rng, count):
    inputs = term_trees.draw_similar_terms(rng, count)
    terms = [build_term(tree) for tree in inputs]
    general = compute_lgg(terms)
    assert all(apply_substitution(general, match_term(general, term)) == term for term in terms)
    assert number_variables(general)[0] == number_variables(compute_lgg(rng.sample(terms, count)))[0]
    assert number_variables(general)[0] == number_variables(build_term(term_trees.compute_lgg(inputs, {})))[0]


@given(seeds)
def test_any_common_generalisation_of_terms_subsumes_the_lgg(rng):
    common = term_trees.draw_term(rng, 3)
    terms = [
        build_term(
            term_trees.apply_substitution(common, {name: term_trees.draw_term(rng, 1) for name in "XY"})
        )
        for _ in range(3)
    ]
    assert match_term(build_term(common), compute_lgg(terms)) is not None


@given(seeds, st.integers(2, 3))
def test_clause_lgg_is_least_reduced_generalisation(rng, count):
    common = term_trees.draw_clause(rng, 2)
    inputs = []
    for _ in range(count):
        theta = {name: term_trees.draw_term(rng, 0) for name in "XYZW"}
        inputs.append(
            [(sign, term_trees.apply_substitution(atom, theta)) for sign, atom in common]
            + term_trees.draw_clause(rng, 2)
        )
    clauses = [build_clause(literals) for literals in inputs]
    result = ClauseLgg(clauses, (f"N{number}" for number in range(9999)), must_reduce=True)
    for theta, clause in zip(result.thetas, clauses, strict=True):
        assert {apply_substitution(literal, theta) for literal in result.clause} <= set(clause)
    assert subsumes(build_clause(common), result.target, create_budget())
    assert are_equivalent(result.clause, build_clause(term_trees.compute_clause_lgg(inputs[::-1])))
    assert reduce_clause(result.clause) == result.clause


@pytest.fixture(params=[1, search.MAX_PROPAGATED_IMAGES], ids=["lazy", "eager"])
def propagation_limit(request, monkeypatch):
    """Make small clauses also take the code path of large ones."""
    monkeypatch.setattr(search, "MAX_PROPAGATED_IMAGES", request.param)


def test_subsumption_agrees_with_brute_force(propagation_limit):
    rng, subsumed_count = random.Random(5), 0
    for _ in range(1000):
        general, specific = (
            term_trees.draw_clause(rng, rng.randint(0, 6), "XYZWVU"),
            term_trees.draw_clause(rng, 12),
        )
        theta = find_substitution(build_clause(general), ClauseIndex(build_clause(specific)), create_budget())
        assert (theta is not None) == term_trees.subsumes(general, specific), (general, specific)
        if theta is not None:
            subsumed_count += 1
            assert {apply_substitution(literal, theta) for literal in build_clause(general)} <= set(
                build_clause(specific)
            )
    assert 200 < subsumed_count < 800


def test_reduction_is_minimal_and_each_step_is_valid(propagation_limit):
    rng = random.Random(6)
    for _ in range(600):
        literals = term_trees.draw_clause(rng, rng.randint(1, 8), [*"XYZWVU", ("a",)][: rng.randint(3, 7)])
        remaining = build_clause(literals)
        for step in iter_reduction_steps(remaining, create_budget()):
            image = {apply_substitution(literal, step.theta) for literal in remaining}
            assert step.dropped
            assert image == set(remaining) - set(step.dropped)
            remaining = apply_reduction(remaining, [step])
        assert len(remaining) == term_trees.compute_reduced_size(literals), literals
        assert reduce_clause(remaining) == remaining


@pytest.mark.parametrize(
    ("lengths", "expected_size"), [((6, 3), 3), ((4, 6), 10), ((6, 4, 2), 2), ((9, 3, 5), 8)]
)
def test_cycle_reduces_to_cycle_whose_length_divides_its_own(lengths, expected_size):
    edges = [f"e(C{c}_{i}, C{c}_{(i + 1) % size})" for c, size in enumerate(lengths) for i in range(size)]
    assert len(reduce_clause(parse_clause(":- " + ", ".join(edges), PROLOG))) == expected_size


def test_search_cost_is_independent_of_earlier_searches():
    def build_clique(size, name):
        edges = [f"e({name}{i}, {name}{j})" for i in range(size) for j in range(size) if i != j]
        return parse_clause(":- " + ", ".join(edges), PROLOG)

    cached_index, remaining_steps = ClauseIndex(build_clique(5, "c")), []
    subsumes(parse_clause(":- e(c3, X), e(X, c1)", PROLOG), cached_index, create_budget())
    for target in (ClauseIndex(build_clique(5, "c")), cached_index, cached_index):
        budget = create_budget()
        assert not subsumes(build_clique(6, "X"), target, budget)
        remaining_steps.append(budget.remaining_steps)
    assert len(set(remaining_steps)) == 1
    with pytest.raises(Undecided):
        subsumes(build_clique(6, "X"), cached_index, create_budget(budget.steps - budget.remaining_steps - 1))
