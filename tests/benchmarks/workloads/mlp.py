"""Networks and descents of ten times the usual size, and answers in which every number needs a diagnosis."""

from itertools import pairwise

from tests.benchmarks.workload import Workload


def _draw_network(rng, *layer_sizes):
    layers = [
        [f"{letter}{index}" for index in range(size)] for letter, size in zip("xho", layer_sizes, strict=True)
    ]
    units = {
        name: {"weights": {source: rng.randint(-9, 9) / 10 for source in sources}, "bias": 0.1}
        for sources, names in pairwise(layers)
        for name in names
    }
    return {"inputs": layers[0], "net": {"units": units}, "activation": "sigmoid", "decimals": 9}


def _draw_backprop(rng, input_count, hidden_count, output_count):
    return _draw_network(rng, input_count, hidden_count, output_count) | {
        "x": [rng.randint(1, 9) / 10 for _ in range(input_count)],
        "target": [1] * output_count,
        "rate": 0.4,
        "ask": ["outputs", "gradients", "updated"],
    }


def _build_wrong_backprop(name, given, target_seconds=None):
    units = given["net"]["units"]
    answer = {"outputs": dict.fromkeys(units, 0.3), "gradients": units, "updated": units}
    return Workload(name, "mlp/backprop", given, answer, "wrong", target_seconds)


def build_large_forward(rng):
    points = [{"x": [rng.randint(-20, 20) / 10 for _ in range(2)]} for _ in range(10)]
    given = _draw_network(rng, 2, 4, 2) | {"points": points}
    return Workload("60 cells", "mlp/forward", given, None, "correct")


def build_large_backprop(rng):
    return Workload("93 parameters", "mlp/backprop", _draw_backprop(rng, 5, 10, 3), None, "correct")


def build_wrong_backprop(rng):
    return _build_wrong_backprop("9 parameters, all wrong", _draw_backprop(rng, 2, 2, 1), 0.01)


def build_large_wrong_backprop(rng):
    return _build_wrong_backprop("93 parameters, all wrong", _draw_backprop(rng, 5, 10, 3))


def build_long_descent(rng):
    start = {name: rng.randint(1, 5) for name in "xy"}
    given = {"f": "3 x^2 + x y + 2 y^2 - 5 x", "start": start, "rate": 0.02, "steps": 30, "decimals": 3}
    return Workload("30 steps", "mlp/descent", given, None, "correct")


WORKLOADS = [
    build_large_forward,
    build_large_backprop,
    build_wrong_backprop,
    build_large_wrong_backprop,
    build_long_descent,
]
