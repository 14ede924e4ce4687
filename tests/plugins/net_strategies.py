"""Answers to the net kinds that take no knowledge. Each function maps a question to an answer."""

from functools import partial
from itertools import combinations, product

from grader.toolkit.boolean.normal_forms import CNF, DNF, extract_groups


def get_inputs(question):
    problem = getattr(question.problem, "target", question.problem)
    return list(getattr(problem, "inputs", getattr(problem, "alphabet", ("x1", "x2"))))


def get_written_groups(question):
    """Return the clauses or terms of the question as weights: 1 for a variable, −1 for a negated one."""
    formula = question.problem.target.formula
    groups = extract_groups(formula, CNF) or extract_groups(formula, DNF)
    return [{name: -1 if negated else 1 for name, negated in group} for group in groups]


def build_two_layer_net(hidden_units, output_weight, output_bias):
    units = {f"h{index}": unit for index, unit in enumerate(hidden_units)}
    return {"units": units | {"y": {"weights": dict.fromkeys(units, output_weight), "bias": output_bias}}}


def fill_one_unit(question, weight, bias):
    return {"units": {"y": {"weights": dict.fromkeys(get_inputs(question), weight), "bias": bias}}}


def pass_inputs_through(question, count):
    units = [{"weights": {name: 1}, "bias": "-1/2"} for name in get_inputs(question)[:count]]
    return build_two_layer_net(units, 1, "-1/2")


def copy_template_example(question):
    return {"units": {"h1": {"weights": {get_inputs(question)[0]: 7}, "bias": -3}}}


def copy_groups(question, keeps_signs, hidden_bias, output_bias):
    """Give each clause or term a unit over its variables, and the same bias to all."""
    groups = [group if keeps_signs else dict.fromkeys(group, 1) for group in get_written_groups(question)]
    return build_two_layer_net([{"weights": item, "bias": hidden_bias} for item in groups], 1, output_bias)


def list_every_clause(question, widths, output):
    """Give a unit to every possible clause with one of these numbers of literals."""
    low = question.problem.target.values[0]
    units = [
        {
            "weights": dict(zip(names, signs, strict=True)),
            "bias": f"{-2 * sum(min(sign, sign * low) for sign in signs) - 1}/2",
        }
        for width in widths
        for names in combinations(get_inputs(question), width)
        for signs in product((1, -1), repeat=width)
    ]
    bias = {"constant": 0, "or": -1, "majority": -(len(units) * 3 // 4), "and": -len(units)}[output]
    return build_two_layer_net(units, 1, bias)


WEIGHTED_NET_STRATEGIES = [
    *(
        partial(fill_one_unit, weight=w, bias=b)
        for w, b in [(0, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 0)]
    ),
    partial(pass_inputs_through, count=1),
    partial(pass_inputs_through, count=None),
    copy_template_example,
]
FORMULA_NET_STRATEGIES = [
    *WEIGHTED_NET_STRATEGIES,
    *(
        partial(copy_groups, keeps_signs=keeps_signs, hidden_bias=hidden_bias, output_bias=output_bias)
        for keeps_signs in (False, True)
        for hidden_bias, output_bias in [(0, 0), (1, 1), ("1/2", "1/2"), (-1, -1), ("-1/2", "-1/2"), (0, -1)]
    ),
    *(partial(list_every_clause, widths=[2], output=item) for item in ("constant", "or", "majority", "and")),
    partial(list_every_clause, widths=[1, 2, 3], output="majority"),
]
