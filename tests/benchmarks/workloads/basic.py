"""Large numbers of cells, long derivatives, many kinks and towers of powers."""

from string import ascii_lowercase

from tests.benchmarks.workload import Workload


def build_many_options(rng):
    labels = rng.sample(ascii_lowercase, 13)
    given = {"options": [f"Option {index}" for index in range(26)], "expected": labels, "multiple": True}
    return Workload("26 options", "basic/choice", given, {"choice": labels}, "correct")


def build_irrational_matrix(rng):
    rows = [[f"sigmoid({rng.randint(-99, 99)}/17)" for _ in range(30)] for _ in range(30)]
    return Workload(
        "900 irrational cells", "basic/number", {"expected": rows, "decimals": 4}, None, "correct"
    )


def build_deep_derivative(rng):
    definitions = {f"h{layer}": f"tanh({rng.randint(2, 9)}/7 h{layer - 1} + b)" for layer in range(1, 21)}
    given = {"variables": ["h0", "b"], "definitions": definitions, "derivative": {"of": "h20", "by": "b"}}
    return Workload("a derivative through 20 layers", "basic/expression", given, None, "correct")


def build_many_kinks(rng):
    arguments = [f"{rng.randint(1, 9)} x - {rng.randint(1, 9)} y + {rng.randint(1, 9)}" for _ in range(8)]
    given = {"variables": ["x", "y"], "expected": " + ".join(f"relu({text})" for text in arguments)}
    answer = {"expression": " + ".join(f"(abs({text}) + {text})/2" for text in arguments)}
    return Workload("8 kinks in 2 variables", "basic/expression", given, answer, "correct")


def build_tower(rng):
    given, answer = {"variables": ["d"], "expected": "d 2^d"}, {"expression": "^".join(["(2 + d^2)"] * 500)}
    return Workload("a tower of 500 powers", "basic/expression", given, answer, "undecided")


WORKLOADS = [
    build_many_options,
    build_irrational_matrix,
    build_deep_derivative,
    build_many_kinks,
    build_tower,
]
