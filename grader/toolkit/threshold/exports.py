"""Converts a unit to the keys of another problem's `given`, for `Kind.export_answer`."""

from grader.api import ExportedAnswer
from grader.toolkit.threshold.unit import ThresholdUnit


def export_unit(
    unit: ThresholdUnit, field: str, key: str, at_zero: str, values: tuple[int, int]
) -> ExportedAnswer:
    """Return `unit` as the `key` `unit` or `start`, or its `field` `weights`, `bias` or `threshold`.

    It is trivial if it is constant, or only gives the sign of one input.
    """
    is_trivial = not unit.sources or (len(unit.sources) == 1 < len(unit.inputs) and not unit.bias)
    numbers = {"weights": unit.weights, "bias": unit.bias, "threshold": -unit.bias}
    if (name := field or key) in numbers:
        return ExportedAnswer({key: numbers[name]}, is_trivial)
    conventions = {"inputs": unit.inputs, "at_zero": at_zero, "values": values}
    if field:
        return ExportedAnswer(is_trivial=is_trivial)
    if key == "start":
        start = {f"w{index}": weight for index, weight in enumerate([unit.bias, *unit.weights])}
        return ExportedAnswer(conventions | {"start": start}, is_trivial)
    if key != "unit":
        return ExportedAnswer(is_trivial=is_trivial)
    constant = "threshold" if unit.as_threshold else "bias"
    weights = dict(zip(unit.inputs, unit.weights, strict=True))
    return ExportedAnswer(conventions | {key: {"weights": weights, constant: numbers[constant]}}, is_trivial)
