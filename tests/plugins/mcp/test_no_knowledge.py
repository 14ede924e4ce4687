"""Answers that take no knowledge earn almost nothing on the mcp kinds."""

from functools import partial

import pytest

from tests.plugins.net_strategies import get_inputs, get_written_groups
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit


def excite_by_inputs(question, count, threshold):
    return {"excite": get_inputs(question)[:count], "threshold": threshold}


def copy_template_example(question):
    first, second = (get_inputs(question) * 2)[:2]
    return {"excite": [first, first, second], "threshold": 2}


def copy_numerators(question):
    copies = [weight.numerator for weight in question.problem.weights]
    excite = dict(zip(get_inputs(question), copies, strict=True))
    return {"excite": excite, "threshold": question.problem.threshold.numerator}


def wrap_unit(question, strategy, **fields):
    return {"units": {"y": strategy(question)}, **fields}


def copy_term_variables(question):
    groups = get_written_groups(question)
    units = {f"h{index}": {"excite": list(group), "threshold": 1} for index, group in enumerate(groups)}
    return {"units": units | {"y": {"excite": list(units), "threshold": 1}}}


def repeat_table_pattern(question, pattern):
    return {"table": pattern * (2 ** len(get_inputs(question)) // len(pattern))}


def join_inputs(question, operator, count=None):
    return {"formula": f" {operator} ".join(get_inputs(question)[:count])}


UNIT_STRATEGIES = [
    *(
        partial(excite_by_inputs, count=count, threshold=threshold)
        for count, threshold in [(0, 0), (0, 1), (1, 1), (None, 1), (None, 2), (None, 3)]
    ),
    copy_template_example,
]
STRATEGIES = {
    "mcp/gate": UNIT_STRATEGIES,
    "mcp/unweight": [*UNIT_STRATEGIES, copy_numerators],
    "mcp/net": [
        *(partial(wrap_unit, strategy=strategy) for strategy in UNIT_STRATEGIES),
        copy_term_variables,
    ],
    "mcp/analyse": [
        *(partial(repeat_table_pattern, pattern=pattern) for pattern in ("0", "1", "01", "0110")),
        *(partial(join_inputs, operator=operator) for operator in ("and", "or")),
        partial(join_inputs, operator="and", count=1),
    ],
    "mcp/automaton": [
        partial(wrap_unit, strategy=strategy, initially=initially)
        for strategy in UNIT_STRATEGIES
        for initially in ([], ["y"])
    ],
}
"""For each kind: constants, one or all inputs passed through, a copy of the question or the template."""
SETTINGS = [
    *((kind, "{}", "") for kind in STRATEGIES),
    ("mcp/gate", "{inputs: 3}", "inverted_inputs: true"),
    ("mcp/unweight", "{inputs: 3}", ""),
    ("mcp/unweight", "{inputs: 4}", ""),
    ("mcp/net", "{inputs: 3, terms: 2}", "layers: 2"),
    ("mcp/analyse", "{inputs: 3, hidden: 2}", ""),
    ("mcp/automaton", "{states: 2}", ""),
    ("mcp/automaton", "{symbols: 1}", ""),
    ("mcp/automaton", "{states: 2, symbols: 1}", ""),
]


@pytest.mark.parametrize(("kind", "generate", "given"), SETTINGS)
def test_no_strategy_earns_more_than_the_limit(kind, generate, given):
    questions = generate_questions(kind, generate, given)
    credits = {strategy: measure_mean_credit(strategy, questions) for strategy in STRATEGIES[kind]}
    assert {strategy: float(credit) for strategy, credit in credits.items() if credit > MAX_MEAN_CREDIT} == {}
