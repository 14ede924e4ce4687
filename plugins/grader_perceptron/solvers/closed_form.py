"""Units whose weights follow from the structure of a formula, for any number of inputs."""

from collections import Counter

from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.threshold.unit import ThresholdUnit
lazy from grader.toolkit.boolean.threshold_gates import convert_to_gates


def derive_unit_from_formula(target: TargetFunction) -> ThresholdUnit | None:
    """Return the unit for "at least k of these literals", also inside ANDs and ORs with further literals.

    >>> from grader.toolkit.boolean.formula import parse_formula
    >>> formula = parse_formula("a or (b and not c)")
    >>> unit = derive_unit_from_formula(TargetFunction(("a", "b", "c"), formula=formula))
    >>> unit.weights, unit.bias
    ((4, 2, -2), -1)
    """
    if not target.formula:
        return None
    # Invariant: `inner_gates[0]` is true if the weights of its true literals total at least `threshold`.
    inner_gates: list[str] = []
    weights: Counter[str] = Counter()
    threshold = total_weight = negated_weight = 0
    inputs = set(target.inputs)
    for name, gate in convert_to_gates(target.formula, target.inputs).items():
        literals = [literal for literal in gate.literals if literal.name in inputs]
        if [literal.name for literal in gate.literals if literal.name not in inputs] != inner_gates:
            return None
        if not inner_gates:
            weight, threshold = 1, gate.threshold
        elif gate.threshold == 1:
            weight = threshold
        elif gate.threshold == len(gate.literals):
            weight = total_weight - threshold + 1
            threshold += weight * len(literals)
        else:
            return None
        for literal in literals:
            weights[literal.name] += -weight if literal.negated else weight
        negated_weight += weight * sum(literal.negated for literal in literals)
        total_weight += weight * len(literals)
        inner_gates = [name]
    # Doubled weights allow an integer threshold that no sum equals.
    off, on = target.values
    scale = 2 // (on - off)
    bias = 2 * (negated_weight - threshold) + 1 - off * scale * weights.total()
    return ThresholdUnit(target.inputs, tuple(scale * weights[name] for name in target.inputs), bias)
