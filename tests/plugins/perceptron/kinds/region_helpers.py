"""Builds, mutates and grades nets for `perceptron/region`."""

import copy
from fractions import Fraction

from grader.testing import pose
from tests.oracles import regions

KIND = "perceptron/region"


def make_unit(threshold, **weights):
    return {"weights": weights, "threshold": threshold}


def check_net(given, units):
    """Grade a net, and verify its witness with the oracle."""
    result = pose(KIND, given).check({"units": units})
    if result.status == "wrong":
        point = [Fraction(text) for text in result.findings[0].witness["point"]]
        assert regions.evaluate_net(given, units, point) != regions.is_in_region(given, point)
    return result


def mutate_units(rng, units):
    units = copy.deepcopy(units)
    name = rng.choice(list(units))
    change = rng.choice([1, -1, Fraction(1, 2), Fraction(-1, 4), Fraction(1, 10**12)])
    source = rng.choice([None, None, "x1", "x2", *list(units)[: list(units).index(name)][:2]])
    if source and len(units[name]["weights"]) < 4:
        units[name]["weights"][source] = Fraction(units[name]["weights"].get(source, 0)) + change
    else:
        units[name]["threshold"] = Fraction(units[name]["threshold"]) + change
    return units
