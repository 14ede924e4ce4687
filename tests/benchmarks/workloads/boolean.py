"""Large formulas and nets."""

from itertools import chain, combinations, product

from tests.benchmarks.workload import Workload


def make_input_names(count):
    return [f"x{number}" for number in range(1, count + 1)]


def draw_satisfiable_clauses(rng, inputs, count):
    """Clauses of three literals, as mappings from name to sign, that one hidden input satisfies."""
    truth = {name: rng.choice([1, -1]) for name in make_input_names(inputs)}
    clauses = []
    while len(clauses) < count:
        clause = {name: rng.choice([1, -1]) for name in rng.sample(list(truth), 3)}
        if any(truth[name] == sign for name, sign in clause.items()):
            clauses.append(clause)
    return clauses


def format_normal_form(groups, inner, outer):
    literals = [[name if sign > 0 else f"not {name}" for name, sign in group.items()] for group in groups]
    return f" {outer} ".join(f"({f' {inner} '.join(group)})" for group in literals)


def build_clause_net(clauses):
    units = {
        f"h{number}": {"weights": clause, "bias": f"{2 * list(clause.values()).count(-1) - 1}/2"}
        for number, clause in enumerate(clauses)
    }
    return {"units": units | {"y": {"weights": dict.fromkeys(units, 1), "threshold": len(clauses)}}}


def build_correct_cnf_net(rng):
    clauses = draw_satisfiable_clauses(rng, 200, 600)
    given = {"formula": format_normal_form(clauses, "or", "and"), "inputs": make_input_names(200)}
    return Workload(
        "200 inputs, 600 clauses", "cnf/network", given, build_clause_net(clauses), "correct", 0.25
    )


def build_cnf_net_with_wrong_bias(rng):
    # The last clause has inputs of its own, so that it cannot follow from the others.
    clauses = [*draw_satisfiable_clauses(rng, 197, 599), {"x198": 1, "x199": 1, "x200": 1}]
    answer = build_clause_net(clauses)
    answer["units"]["h599"]["bias"] = "-3/2"
    given = {"formula": format_normal_form(clauses, "or", "and"), "inputs": make_input_names(200)}
    return Workload("200 inputs, 600 clauses, one wrong bias", "cnf/network", given, answer, "partial", 0.1)


def build_majority_net(rng):
    weights = [1000 + rng.randrange(10) for _ in range(101)]
    given = {"formula": f"atleast(51, {', '.join(make_input_names(101))})"}
    answer = {"units": {"y": {"weights": weights, "threshold": 50_900}}}
    return Workload("majority of 101, other weights", "perceptron/net", given, answer, "correct", 0.25)


def build_near_majority_net(rng):
    weights = [1000 + rng.randrange(20) for _ in range(101)]
    given = {"formula": f"atleast(51, {', '.join(make_input_names(101))})"}
    answer = {"units": {"y": {"weights": weights, "threshold": sum(sorted(weights)[:51]) + 1}}}
    return Workload("majority of 101, a near miss", "perceptron/net", given, answer, "wrong", 0.3)


def build_pigeonhole_formula(rng):
    holes = range(rng.randint(28, 30))
    pigeons = [[f"x{len(holes) * pigeon + hole + 1}" for hole in holes] for pigeon in range(len(holes) + 1)]
    clauses = [dict.fromkeys(names, 1) for names in pigeons]
    clauses += [{a[hole]: -1, b[hole]: -1} for a, b in combinations(pigeons, 2) for hole in holes]
    given = {"formula": " and ".join(["not x1", *chain(*pigeons)])}
    answer = {"formula": format_normal_form(clauses, "or", "and")}
    return Workload("a pigeonhole formula", "cnf/convert", given, answer, "undecided", 10)


def build_net_with_one_counterexample(rng):
    term = {name: rng.choice([1, -1]) for name in make_input_names(60)}
    units = {
        "all": {"weights": [2] * 60, "threshold": 119},
        "one": {"weights": term, "threshold": list(term.values()).count(1)},
        "y": {"weights": {"all": 1, "one": 1}, "threshold": 1},
    }
    given = {"formula": " and ".join(make_input_names(60))}
    return Workload("one wrong input in 2^60", "perceptron/net", given, {"units": units}, "wrong")


def build_examples_net(rng):
    points = rng.sample(list(product(range(-20, 20), repeat=2)), 60)
    examples = [{"x": list(point), "class": rng.randrange(2)} for point in points]
    return Workload("a net for 60 examples", "perceptron/net", {"examples": examples}, None, "correct")


def build_mcp_gate(rng):
    inputs = make_input_names(40)
    given = {"formula": f"atleast({rng.randrange(10, 20)}, {', '.join(inputs[1:])}) and not x1"}
    return Workload("a gate of 40 inputs", "mcp/gate", given, None, "correct")


def build_mcp_net(rng):
    given = {"formula": format_normal_form(draw_satisfiable_clauses(rng, 30, 30), "and", "or"), "layers": 2}
    return Workload("an MCP net of 30 terms", "mcp/net", given, None, "correct")


def build_weighted_unit(rng):
    weights = [f"{rng.randrange(1, 10)}/{rng.choice([2, 5, 10])}" for _ in range(30)]
    return Workload("30 weights", "mcp/unweight", {"weights": weights, "threshold": 20}, None, "correct")


def build_net_to_analyse(rng):
    inputs = make_input_names(10)
    units = {f"h{n}": {"excite": rng.sample(inputs, 4), "threshold": 3} for n in range(30)}
    net = {"units": units | {"y": {"excite": list(units), "threshold": 10}}}
    return Workload("a net of 30 units", "mcp/analyse", {"inputs": inputs, "net": net}, None, "correct")


def build_implications(rng):
    implications = [f"(x{n} -> x{n + 1} and not x{rng.randrange(1, 31)})" for n in range(1, 30)]
    return Workload(
        "30 implications", "cnf/convert", {"formula": " and ".join(implications)}, None, "correct"
    )


WORKLOADS = [
    build_correct_cnf_net,
    build_cnf_net_with_wrong_bias,
    build_majority_net,
    build_near_majority_net,
    build_pigeonhole_formula,
    build_net_with_one_counterexample,
    build_examples_net,
    build_mcp_gate,
    build_mcp_net,
    build_weighted_unit,
    build_net_to_analyse,
    build_implications,
]
