"""Large problems of generalisation, unification and inverse resolution."""

from itertools import permutations, product

from tests.benchmarks.workload import Workload


def _draw_term_pair(rng, node_count):
    """Return two terms with the same structure and random leaves."""
    level = [[rng.choice("abcdefgh") for _ in "12"] for _ in range(node_count // 2 + 1)]
    while len(level) > 1:
        joined = [
            [f"f({s},{t})" for s, t in zip(*level[index : index + 2], strict=True)]
            for index in range(0, len(level) - 1, 2)
        ]
        level = joined + level[2 * len(joined) :]
    return level[0]


def _draw_edges(rng, count, node_count):
    return rng.sample(list(permutations(range(node_count), 2)), count)


def _write_graph(edges, name):
    return ":- " + ", ".join(f"e({name}{source}, {name}{target})" for source, target in edges)


def build_medium_terms(rng):
    return Workload(
        "two terms of 200 nodes",
        "lgg/terms",
        {"terms": _draw_term_pair(rng, 200), "ask": ["lgg", "substitution"]},
        None,
        "correct",
    )


def build_large_terms(rng):
    return Workload(
        "two terms of 100,000 nodes",
        "lgg/terms",
        {"terms": _draw_term_pair(rng, 100_000)},
        None,
        "correct",
        0.5,
    )


def build_long_lists(rng):
    terms = [f"[{','.join(rng.choices('abc', k=100_000))}]" for _ in "12"]
    return Workload("two lists of 100,000 items", "lgg/terms", {"terms": terms}, None, "correct")


def build_clause_product(rng):
    given = {"clauses": [_write_graph(_draw_edges(rng, 20, 10), name) for name in "ab"], "form": "reduced"}
    return Workload("the reduced LGG of two 20-literal clauses", "lgg/clauses", given, None, "correct", 0.5)


def build_large_reduction(rng):
    edges = [
        (f"{a}_{c}", f"{b}_{d}")
        for (a, b), (c, d) in product(_draw_edges(rng, 20, 12), _draw_edges(rng, 20, 12))
    ]
    return Workload(
        "reducing 400 literals", "lgg/reduce", {"clause": _write_graph(edges, "X")}, None, "correct", 0.5
    )


def build_large_subsumption(rng):
    edges = _draw_edges(rng, 60, 20)
    given = {"general": _write_graph(rng.sample(edges, 30), "X"), "specific": _write_graph(edges, "c")}
    return Workload("30 literals into 60", "lgg/subsumes", given, None, "correct")


def build_large_background(rng):
    facts = [
        f"{name}(c{source}, c{target})" for name in "pqrs" for source, target in _draw_edges(rng, 50, 20)
    ]
    given = {"examples": ["h(c0, c1)", "h(c2, c3)"], "background": facts, "keep": "nonground"}
    return Workload("a background of 200 facts", "lgg/relative", given, None, "correct", 0.5)


def build_pigeonhole(rng):
    holes = rng.randint(12, 14)
    given = {"clauses": [_write_graph(permutations(range(holes), 2), "c"), ":- e(a, a)"]}
    answer = {"lgg": _write_graph(permutations(range(holes + 1), 2), "X")}
    return Workload("a pigeonhole", "lgg/clauses", given, answer, "undecided", 5)


def build_long_unification(rng):
    equations = [rng.sample([f"X{index}", f"g(X{index + 1}, a)"], 2) for index in range(40)]
    terms = [f"p({', '.join(side)})" for side in zip(*rng.sample(equations, 40), strict=True)]
    return Workload("40 bindings, ten times the usual", "lgg/unify", {"terms": terms}, None, "correct")


def build_exponential_unifier(rng):
    variables = [f"X{index}" for index in range(501)]
    terms = [
        f"p({', '.join(variables[1:])})",
        f"p({', '.join(f'f({name}, {name})' for name in variables[:-1])})",
    ]
    return Workload("a unifier of 2^500 symbols", "lgg/unify", {"terms": terms}, None, "correct")


def build_long_resolvent(rng):
    body = [f"{rng.choice('pqs')}(X{index}, X{index + 1})" for index in range(40)]
    given = {
        "resolvent": f"h(X0) :- {', '.join(body)}",
        "parent": f"r(X10, X30) :- {', '.join(body[10:30])}",
        "count": 2,
    }
    return Workload("40 literals, ten times the usual", "lgg/inverse-resolution", given, None, "correct")


WORKLOADS = [
    build_medium_terms,
    build_large_terms,
    build_long_lists,
    build_clause_product,
    build_large_reduction,
    build_large_subsumption,
    build_large_background,
    build_pigeonhole,
    build_long_unification,
    build_exponential_unifier,
    build_long_resolvent,
]
