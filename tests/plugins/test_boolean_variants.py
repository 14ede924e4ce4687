"""The generators of the kinds whose problems are Boolean functions."""

from itertools import product

import pytest

from grader.testing.factories import build_sheet
from grader.toolkit.boolean.target import tabulate_function
from tests.support.no_knowledge import generate_questions


def build_questions(kind, count, given="", **settings):
    sheet = build_sheet(kind, given, generate=settings)
    return [sheet.get_instance(f"s{number}").exercises[0] for number in range(count)]


@pytest.mark.parametrize(
    ("kind", "given", "settings"),
    [
        ("mcp/gate", "inputs: [p, q, r]\ninverted_inputs: true", {}),
        ("mcp/gate", "", {"inputs": 6}),
        ("mcp/net", "layers: 2\nshortcuts: false", {"inputs": 3, "terms": 2}),
        ("mcp/net", "", {"inputs": 6, "terms": 5}),
        ("mcp/unweight", "", {"inputs": 3}),
        ("mcp/unweight", "", {"inputs": 6}),
        ("mcp/analyse", "", {"inputs": 5, "hidden": 2}),
        ("cnf/network", "at_zero: mistake\nvalues: [-1, 1]\none_unit_per_clause: true", {"clauses": 6}),
        ("cnf/network", "", {"inputs": 8, "clauses": 4}),
        ("cnf/convert", "form: dnf", {"inputs": 3, "groups": 2}),
        ("cnf/convert", "", {"inputs": 6, "groups": 6}),
        ("perceptron/net", "layers: 1", {}),
    ],
)
def test_settings_and_conventions_are_respected(kind, given, settings):
    for question in build_questions(kind, 3, given, **settings):
        inputs = getattr(question.problem, "target", question.problem).inputs
        assert len(inputs) == settings.get("inputs", len(inputs))
        assert "inputs" not in given or inputs == ("p", "q", "r")
        assert question.check(question.solution_text).status == "correct"


def get_function(question):
    """Return what an answer must compute. Problems with the same value accept the same answers."""
    problem = question.problem
    match question.kind.name:
        case "mcp/unweight":
            return tabulate_function(problem.inputs, problem.compiled.evaluate_output).outputs
        case "mcp/automaton":
            words = [word for length in range(5) for word in product(problem.alphabet, repeat=length)]
            return tuple(problem.trace_states(word)[-1] in problem.accepting for word in words)
        case "perceptron/region":
            return frozenset(problem.region.outlines[0])
    return problem.target.outputs


@pytest.mark.parametrize(
    ("kind", "measure_size", "sizes"),
    [
        ("cnf/convert", lambda problem: len(problem.groups), {3}),
        ("cnf/network", lambda problem: sum(map(len, problem.clauses)), {8}),
        ("mcp/gate", lambda problem: problem.target.formula.text.count(" or ") + 1, {3, 4, 5, 6}),
        ("mcp/net", lambda problem: problem.target.formula.text.count("x"), {8}),
        ("mcp/analyse", lambda problem: (len(problem.inputs), len(problem.net.reachable_units)), {(4, 4)}),
        ("mcp/unweight", lambda problem: len(problem.weights), {5}),
        ("mcp/automaton", lambda problem: len(problem.list_reachable_states()), {3}),
        ("perceptron/net", lambda problem: problem.target.formula.text.count("x"), {8}),
        ("perceptron/region", lambda problem: len(problem.region.outlines[0]), {4}),
    ],
)
def test_default_variants_are_alike_in_size_and_seldom_equal(kind, measure_size, sizes):
    variants = generate_questions(kind, student_count=200)
    assert len({get_function(question) for question in variants}) >= 150
    assert {measure_size(question.problem) for question in variants} == sizes
