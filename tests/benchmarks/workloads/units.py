"""Single units, their inequalities and recipes."""

from fractions import Fraction
from operator import mul

from tests.benchmarks.workload import Workload


def _draw_examples(rng, count, size, score=None):
    weights = [rng.randint(-99, 99) for _ in range(size)]
    score = score or (lambda x: sum(map(mul, weights, x, strict=True)) + 7)
    points = {tuple(Fraction(rng.randint(-999, 999), 100) for _ in range(size)): 0 for _ in range(count)}
    return [{"x": list(x), "class": 1 if score(x) > 0 else -1} for x in points]


def build_weights(rng):
    return Workload(
        "70 points", "perceptron/weights", {"examples": _draw_examples(rng, 70, 2)}, None, "correct"
    )


def build_majority_unit(rng):
    given = {"formula": f"atleast(51, {', '.join(f'x{i}' for i in range(1, 102))})"}
    answer = {"weights": [rng.randint(1000, 1009) for _ in range(101)], "threshold": 50_900}
    return Workload(
        "majority of 101 under other weights", "perceptron/weights", given, answer, "correct", 0.25
    )


def build_separable_points(rng):
    given = {"examples": _draw_examples(rng, 1000, 10)}
    return Workload("1,000 points in 10 dimensions", "perceptron/separable", given, None, "correct", 0.5)


def build_inseparable_points(rng):
    examples = _draw_examples(rng, 1000, 10)
    for example in examples[:10]:
        example["class"] *= -1
    name = "1,000 points in 10 dimensions, with a conflict"
    return Workload(name, "perceptron/separable", {"examples": examples}, None, "correct", 0.5)


def build_inequalities(rng):
    examples = _draw_examples(rng, 50, 3)
    lines = [
        " + ".join(f"{x} w{j}" for j, x in enumerate(example["x"], 1))
        + (" > θ" if example["class"] > 0 else " <= θ")
        for example in examples
    ]
    given, answer = {"examples": examples}, {"inequalities": lines}
    return Workload(
        "50 inequalities, wrong in strictness", "perceptron/inequalities", given, answer, "partial"
    )


def build_line(rng):
    given = {"unit": {"weights": [rng.randint(1, 99) for _ in range(20)], "bias": 3}}
    return Workload("20 inputs", "perceptron/line", given, {"fires_when": "x20 >= x1 - 3"}, "wrong")


def build_polynomial(rng):
    given = {"examples": _draw_examples(rng, 80, 3, lambda x: x[0] ** 3 - x[1] * x[2] - 5), "degree": 3}
    return Workload("80 points, degree 3", "perceptron/polynomial", given, None, "correct")


def build_recipe(rng):
    answer = {"weight": 1, "bias": f"1/2 - n + 1/(1 + 10(n - {rng.randint(10**6, 10**7)})^4)"}
    return Workload("first fails past a million", "perceptron/recipe", {"gate": "and"}, answer, "wrong")


def build_cnf_recipe(rng):
    hidden = {"positive": 1, "negated": -1, "hidden_bias": f"k - 1/2 + p/{rng.randint(10**6, 10**7)}"}
    answer = hidden | {"output_weight": 1, "output_bias": "1/2 - c"}
    return Workload("first fails on a long clause", "cnf/recipe", {}, answer, "partial")


WORKLOADS = [
    build_weights,
    build_majority_unit,
    build_separable_points,
    build_inseparable_points,
    build_inequalities,
    build_line,
    build_polynomial,
    build_recipe,
    build_cnf_recipe,
]
