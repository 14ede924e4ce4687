"""Tables of the perceptron kinds, at their usual size and at ten times that, each with one wrong cell."""

from functools import partial

from tests.benchmarks.workload import Workload
from tests.oracles.perceptron_simulator import (
    classify_example,
    format_table,
    simulate_multiclass,
    simulate_trace,
)

TRACE_SETTINGS = {
    "normalised": {"update": "sign", "normalise": True},
    "LMS": {"update": "lms", "rate": "0.01", "tolerance": "0.001"},
    "Hebb": {"update": "hebb"},
    "error and changes": {"update": "error", "columns": ["example", "sum", "error", "changes", "weights"]},
}


def draw_examples(rng, count, labels):
    return [
        {
            "name": f"e{index}",
            "x": [rng.randint(-5, 5), rng.randint(-5, 5)],
            "class": labels[index % len(labels)],
        }
        for index in range(count)
    ]


def make_workload(name, kind, given, rows, factor):
    answer = {"table": format_table(rows)}
    return Workload(f"{name}, {len(rows)} rows", kind, given, answer, "partial", 0.01 * factor)


def build_trace_table(name, factor, rng):
    given = {
        "examples": draw_examples(rng, 4 * factor, [1, -1]),
        "start": {"w0": 1, "w1": 0, "w2": -1},
        "stop": {"epochs": 3},
    }
    given |= TRACE_SETTINGS[name]
    rows = simulate_trace(given, (5, "w1", 3))[0]
    if "tolerance" in given:
        rows = [
            row | {cell: f"{float(row[cell]):.3f}" for cell in ("sum", "output", *given["start"])}
            for row in rows
        ]
    return make_workload(f"a trace with {name}", "perceptron/trace", given, rows, factor)


def build_evaluation_table(factor, rng):
    points = [{"name": example["name"], "x": example["x"]} for example in draw_examples(rng, 6 * factor, [1])]
    rows = []
    for point in points:
        total, output = classify_example({}, {"w0": 1, "w1": 3, "w2": -2}, point | {"class": 1})
        rows.append({"example": point["name"], "sum": total if rows else 99, "output": output})
    given = {"unit": {"weights": [3, -2], "bias": 1}, "points": points, "values": [-1, 1]}
    return make_workload("an evaluation", "perceptron/evaluate", given, rows, factor)


def build_multiclass_table(factor, rng):
    given = {"examples": draw_examples(rng, 4 * factor, "ABC"), "stop": {"epochs": 3}}
    rows = simulate_multiclass(given, (5, "B", 1, 3))[0]
    return make_workload("a multiclass trace", "perceptron/multiclass", given, rows, factor)


BUILDERS = [
    *(partial(build_trace_table, name) for name in TRACE_SETTINGS),
    build_evaluation_table,
    build_multiclass_table,
]
WORKLOADS = [partial(build, factor) for build in BUILDERS for factor in (1, 10)]
