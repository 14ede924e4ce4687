"""Compares a net with a region by vertical decomposition. It shares no code with the plugin."""

import ast
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product


@cache
def compile_formula(text):
    """A region's formula must also be a Python expression, so that Python's parser is the oracle."""
    return eval(f"lambda x1, x2: {text}")


def is_in_region(given, point):
    if "region" in given:
        return compile_formula(given["region"])(*map(Fraction, point))
    polygons = given["polygons"]
    return any(
        is_in_polygon([tuple(map(Fraction, corner)) for corner in polygon], *point) for polygon in polygons
    )


def is_in_polygon(polygon, x, y):
    crossings = 0
    for (a, b), (c, d) in pairwise([*polygon, polygon[0]]):
        if (c - a) * (y - b) == (d - b) * (x - a) and (x - a) * (x - c) + (y - b) * (y - d) <= 0:
            return True
        crossings += (b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b)
    return crossings % 2 == 1


def evaluate_net(given, units, point):
    """Return True if the last unit fires. `units` are in order, with weights by name and a threshold."""
    values = dict(zip(["x1", "x2"], point, strict=True))
    for name, unit in units.items():
        total = sum(Fraction(w) * values[source] for source, w in unit["weights"].items())
        total -= Fraction(unit["threshold"])
        fires = total > 0 or (total == 0 and given.get("at_zero", "positive") == "positive")
        values[name] = given.get("values", [0, 1])[fires]
    return fires


def iter_formula_lines(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Compare):
            for left, right in pairwise([node.left, *node.comparators]):
                difference = compile_formula(f"({ast.unparse(left)}) - ({ast.unparse(right)})")
                c, a, b = (Fraction(difference(*point)) for point in ((0, 0), (1, 0), (0, 1)))
                yield a - c, b - c, c


def collect_lines(given, units):
    lines = set(iter_formula_lines(given.get("region", "")))
    for polygon in given.get("polygons", ()):
        for p, q in pairwise([*polygon, polygon[0]]):
            a, b, c, d = map(Fraction, (*p, *q))
            lines.add((b - d, c - a, a * d - b * c))
    for unit in units.values():
        weights = {source: Fraction(w) for source, w in unit["weights"].items()}
        a, b = weights.pop("x1", Fraction(0)), weights.pop("x2", Fraction(0))
        for values in product(given.get("values", [0, 1]), repeat=len(weights)) if a or b else ():
            rest = sum(w * value for w, value in zip(weights.values(), values, strict=True))
            lines.add((a, b, rest - Fraction(unit["threshold"])))
    return {tuple(number / (line[0] or line[1]) for number in line) for line in lines if any(line[:2])}


def list_probes(cuts, includes_cuts):
    cuts = sorted(cuts) or [Fraction(0)]
    between = [(a + b) / 2 for a, b in pairwise([cuts[0] - 1, *cuts, cuts[-1] + 1])]
    return between + cuts if includes_cuts else between


def is_net_correct(given, units):
    lines, checks_boundary = collect_lines(given, units), given.get("boundary") == "inside"
    xs = {
        (b * r - q * c) / (a * q - b * p) for (a, b, c), (p, q, r) in combinations(lines, 2) if a * q != b * p
    }
    xs |= {-c / a for a, b, c in lines if not b}
    return all(
        evaluate_net(given, units, (x, y)) == is_in_region(given, (x, y))
        for x in list_probes(xs, checks_boundary)
        for y in list_probes({(-c - a * x) / b for a, b, c in lines if b}, checks_boundary)
    )
