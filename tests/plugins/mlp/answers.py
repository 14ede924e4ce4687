"""Builds answers to the mlp kinds."""

import math


def write_table(headings, rows):
    return {"table": "\n".join(" ".join(map(str, row)) for row in [headings, *rows])}


def map_numbers(tree, function):
    if isinstance(tree, dict):
        return {key: map_numbers(value, function) for key, value in tree.items()}
    return function(tree)


def list_codes(result):
    return [finding.code for finding in result.findings]


def simulate_backprop(problem, *, mistake=None, wrong_cell=None, continues_rounded=False):
    """Return the answer of a student for a net of sigmoid units with the loss `half_squared`.

    `mistake` is a misconception's code. `wrong_cell` is the (field, unit, source) whose number is off.
    """
    step = problem.step
    units, rate = step.network.units, float(step.rate)
    answer = {"outputs": {}, "gradients": {}, "updated": {}}

    def write_number(value, field, name, source=None):
        value += 0.0537 * ((field, name, source) == wrong_cell)
        text = f"{value:.{problem.decimals}f}"
        if field == "outputs":
            answer[field][name] = text
        else:
            entry = answer[field].setdefault(name, {"weights": {}})
            (entry["weights"] if source else entry)[source or "bias"] = text
        return float(text) if continues_rounded and field in problem.fields else value

    y, deltas, weights = {name: float(value) for name, value in step.x.items()}, {}, {}
    for name, unit in units.items():
        z = unit.bias + sum(weight * y[source] for source, weight in unit.weights.items())
        y[name] = write_number(1 / (1 + math.exp(-z)), "outputs", name)
    for name, unit in reversed(list(units.items())):
        if name in step.targets:
            error = (y[name] - step.targets[name]) * {"wrong-sign": -1, "loss-factor": 2}.get(mistake, 1)
        else:
            error = sum(weights[k].get(name, 0) * delta for k, delta in deltas.items())
        derivative = 1 if mistake == "missing-derivative" else y[name] * (1 - y[name])
        deltas[name] = write_number(error * derivative, "gradients", name)
        factor = {"ascent": -rate, "missing-rate": 1}.get(mistake, rate)
        write_number(unit.bias - factor * deltas[name], "updated", name)
        weights[name] = dict(unit.weights)
        for source, weight in unit.weights.items():
            value = 1 if mistake == "missing-input" else y[source]
            gradient = write_number(deltas[name] * value, "gradients", name, source)
            updated = write_number(weight - factor * gradient, "updated", name, source)
            if mistake == "updated-weights-used":
                weights[name][source] = updated
    return {field: answer[field] for field in problem.fields}
