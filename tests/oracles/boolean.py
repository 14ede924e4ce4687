"""Formulas and nets as plain Python, evaluated row by row. Nothing here uses the grader's own logic."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

NAMES = ["A", "B", "C", "D"]
BINARY = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "xor": lambda a, b: a != b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "->": lambda a, b: not a or b,
    "<->": lambda a, b: a == b,
}


def formula_trees(names=NAMES):
    """A name, a constant, ("not", tree), (operator, tree, tree) or ("atleast", k, trees)."""
    return st.recursive(
        st.sampled_from([*names, *names, *names, "0", "1"]),
        lambda inner: st.one_of(
            st.tuples(st.just("not"), inner),
            st.tuples(st.sampled_from(sorted(BINARY)), inner, inner),
            st.tuples(st.sampled_from(["and", "or"]), inner, inner),
            st.tuples(st.just("atleast"), st.integers(0, 3), st.lists(inner, min_size=1, max_size=4)),
        ),
        max_leaves=10,
    )


def format_tree(tree):
    match tree:
        case ("not", inner):
            return f"not {format_tree(inner)}"
        case ("atleast", threshold, operands):
            return f"atleast({threshold}, {', '.join(map(format_tree, operands))})"
        case (operator, left, right):
            return f"({format_tree(left)} {operator} {format_tree(right)})"
    return tree


def evaluate_tree(tree, bits):
    match tree:
        case ("not", inner):
            return not evaluate_tree(inner, bits)
        case ("atleast", threshold, operands):
            return sum(evaluate_tree(operand, bits) for operand in operands) >= threshold
        case (operator, left, right):
            return BINARY[operator](evaluate_tree(left, bits), evaluate_tree(right, bits))
    return bool(bits[tree]) if tree in bits else tree == "1"


def list_assignments(names):
    return [dict(zip(names, bits, strict=True)) for bits in product((0, 1), repeat=len(names))]


def build_truth_table(function, names):
    return "".join(str(int(function(bits))) for bits in list_assignments(names))


def truth_tables(count, symbols="01-"):
    return st.text(symbols, min_size=2**count, max_size=2**count)


def evaluate_weighted_net(net, point, at_zero="positive", values=(0, 1), name=None):
    """Whether a net that is written as an answer fires, or None at a forbidden sum of 0."""
    name = name or net.get("output") or list(net["units"])[-1]
    unit = net["units"][name]
    total = Fraction(unit["bias"]) if "bias" in unit else -Fraction(unit["threshold"])
    for source, weight in unit["weights"].items():
        if source in point:
            total += Fraction(weight) * Fraction(point[source])
        elif Fraction(weight):
            fired = evaluate_weighted_net(net, point, at_zero, values, source)
            if fired is None:
                return None
            total += Fraction(weight) * values[fired]
    return total > 0 if total else {"positive": True, "negative": False, "mistake": None}[at_zero]


def evaluate_mcp_net(net, bits, line=None):
    line = line or net.get("output") or list(net["units"])[-1]
    if line.removeprefix("not ") in bits:
        return bool(bits[line.removeprefix("not ")]) != line.startswith("not ")
    unit = net["units"][line]
    excite = unit.get("excite", [])
    copies = excite.items() if isinstance(excite, dict) else [(name, 1) for name in excite]
    count = sum(int(n) * evaluate_mcp_net(net, bits, name) for name, n in copies)
    inhibited = any(evaluate_mcp_net(net, bits, name) for name in unit.get("inhibit", []))
    return count >= int(unit["threshold"]) and not inhibited


def mcp_units(lines):
    return st.fixed_dictionaries(
        {
            "excite": st.lists(st.sampled_from(lines), max_size=5),
            "inhibit": st.lists(st.sampled_from(lines), max_size=2),
            "threshold": st.integers(0, 3),
        }
    )


def weighted_units(sources):
    numbers = st.sampled_from(["-3", "-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "2", "3"])
    weights = st.dictionaries(st.sampled_from(sources), numbers, min_size=1)
    return st.builds(
        lambda w, key, n: {"weights": w, key: n}, weights, st.sampled_from(["bias", "threshold"]), numbers
    )


@st.composite
def nets(draw, units_over, lines):
    """Up to four units, written in any order."""
    units = {}
    for name in ["p", "q", "r", "y"][draw(st.integers(0, 3)) :]:
        units[name] = draw(units_over([*lines, *units]))
    return {"units": dict(draw(st.permutations(list(units.items())))), "output": "y"}


@st.composite
def perturbed_tables(draw, table):
    """The table itself, or with a row flipped or made "either"."""
    row, change = draw(st.integers(0, len(table) - 1)), draw(st.sampled_from(["same", "flip", "either"]))
    cell = {"same": table[row], "flip": "10"[int(table[row])], "either": "-"}[change]
    return table[:row] + cell + table[row + 1 :]


def assert_matches_brute_force(result, names, table, output):
    """The function is accepted just when brute force accepts it, and else the witness is a wrong row."""
    wrong = [
        bits
        for bits, cell in zip(list_assignments(names), table, strict=True)
        if cell != "-" and output(bits) != int(cell)
    ]
    if wrong:
        assert result.status in ("wrong", "partial")
        assert result.findings[0].witness["inputs"] in wrong
    else:
        assert (result.status, get_codes(result)) == ("correct", [])


def get_codes(result):
    return [finding.code for finding in result.findings]
