"""Long traces, regions with many edges, and automata."""

from fractions import Fraction

from tests.benchmarks.workload import Workload
from tests.oracles.perceptron_simulator import classify_example, format_table, get_inputs

ACTIONS = {2: "add", -2: "subtract", 0: "none"}


def build_trace(rng, steps, status, target_seconds=None):
    """The classes are not separable, so updates never stop. A `partial` table has one propagated error."""
    examples = [
        {"name": f"e{n}", "x": [rng.randint(-9, 9), f"{rng.randint(-9, 9)}/2"], "class": (-1) ** n}
        for n in range(20)
    ]
    given = {
        "examples": examples,
        "start": {"w0": "-0.5", "w1": 0, "w2": 1},
        "update": "error",
        "rate": "0.1",
        "stop": {"steps": steps},
    }
    weights, rows = {name: Fraction(value) for name, value in given["start"].items()}, []
    for step in range(steps):
        example = examples[step % len(examples)]
        total, output = classify_example(given, weights, example)
        error = example["class"] - output
        weights = {
            name: weights[name] + error * x / Fraction(10) for name, x in get_inputs(given, example).items()
        }
        weights["w1"] += status == "partial" and step == steps // 2
        rows.append(
            {"example": example["name"], "sum": total, "output": output, "action": ACTIONS[error], **weights}
        )
    name = f"a trace of {steps:,} rows, {'correct' if status == 'correct' else 'with one error'}"
    return Workload(name, "perceptron/trace", given, {"table": format_table(rows)}, status, target_seconds)


def build_medium_trace(rng):
    return build_trace(rng, 240, "partial")


def build_long_trace(rng):
    return build_trace(rng, 10_000, "correct", 0.5)


def build_long_trace_with_error(rng):
    return build_trace(rng, 10_000, "partial", 0.5)


def draw_parabola_corners(rng, corners):
    return [[x, x * x] for x in sorted(rng.sample(range(-300, 300), corners))]


def build_convex_region(rng):
    given = {"polygons": [draw_parabola_corners(rng, 100)], "boundary": "inside", "layers": 2}
    return Workload("a convex region of 100 edges", "perceptron/region", given, None, "correct", 1)


def build_jagged_region(rng):
    top = [[x, rng.randint(1, 90)] for x in range(50)]
    bottom = [[x, -rng.randint(1, 90)] for x in reversed(range(50))]
    given = {"polygons": [top + bottom], "boundary": "inside"}
    return Workload("a jagged region of 100 edges", "perceptron/region", given, None, "correct", 1)


def draw_region_formula(rng, term_count):
    """Return an OR of wedges, each the AND of two inequalities."""
    wedges = [
        f"(x2 >= {rng.randint(1, 9)} (x1 - {5 * n}) and x2 > {rng.randint(1, 9)} ({5 * n} - x1))"
        for n in range(term_count)
    ]
    return {"region": " or ".join(wedges), "boundary": "inside"}


def build_small_formula_region(rng):
    return Workload(
        "a region of 4 inequalities", "perceptron/region", draw_region_formula(rng, 2), None, "correct", 0.01
    )


def build_large_formula_region(rng):
    return Workload(
        "a region of 40 inequalities", "perceptron/region", draw_region_formula(rng, 20), None, "correct"
    )


def build_region_with_tiny_error(rng):
    corners, units = draw_parabola_corners(rng, 100), {}
    for index, ((a, b), (c, d)) in enumerate(zip(corners, [*corners[1:], corners[0]], strict=True)):
        units[f"h{index}"] = {
            "weights": [b - d, c - a],
            "bias": a * d - b * c + Fraction(index == 98, 10**12),
        }
    units["y"] = {"weights": dict.fromkeys(units, 1), "threshold": 100}
    name = "a region of 100 edges, with a bias off by 1e-12"
    return Workload(name, "perceptron/region", {"polygons": [corners]}, {"units": units}, "wrong", 1)


def build_automaton(rng):
    states = [f"q{n}" for n in range(40)]
    given = {
        "alphabet": ["a", "b", "c"],
        "start": "q0",
        "accept": rng.sample(states, 15),
        "next": {state: {symbol: rng.choice(states) for symbol in "abc"} for state in states},
    }
    return Workload("an automaton of 40 states", "mcp/automaton", given, None, "correct")


WORKLOADS = [
    build_medium_trace,
    build_long_trace,
    build_long_trace_with_error,
    build_convex_region,
    build_jagged_region,
    build_small_formula_region,
    build_large_formula_region,
    build_region_with_tiny_error,
    build_automaton,
]
