"""Networks in floating point, with gradients by finite differences. It shares no code with the plugin."""

import math
from copy import deepcopy

FUNCTIONS = {
    "step": lambda z: float(z >= 0),
    "linear": lambda z: z,
    "relu": lambda z: max(z, 0.0),
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
}
STEP_SIZE = 1e-5


def draw_given(rng, activations):
    """Return a `given` with skip connections and shuffled units, and the units in topological order."""
    inputs = [f"x{index}" for index in range(1, rng.randint(2, 4))]
    hidden = [f"h{index}" for index in range(rng.randint(0, 4))]
    outputs = [f"o{index}" for index in range(rng.randint(1, 3))]
    has_softmax = len(outputs) > 1 and rng.random() < 0.4
    units = {}
    for name in hidden + outputs:
        candidates = inputs + [other for other in units if other in hidden or not has_softmax]
        sources = rng.sample(candidates, rng.randint(1, len(candidates)))
        units[name] = {
            "weights": {source: rng.randint(-12, 12) / 10 for source in sources},
            "bias": rng.randint(-95, 95) / 100 + 0.003,
            "activation": "linear" if has_softmax and name in outputs else rng.choice(activations),
        }
    shuffled = dict(rng.sample(list(units.items()), len(units)))
    given = {"inputs": inputs, "net": {"units": shuffled}, "outputs": outputs}
    return given | ({"softmax": "yes"} if has_softmax else {}), list(units)


def run_forward(given, order, x, adjust=lambda name, value: value):
    """Return each unit's output. Later units read `adjust(name, output)`."""
    values = dict(zip(given["inputs"], x, strict=True))
    softmax_names = given["outputs"] if "softmax" in given else []
    for name in order:
        unit = given["net"]["units"][name]
        z = unit["bias"] + sum(weight * values[source] for source, weight in unit["weights"].items())
        values[name] = (
            math.exp(z) if name in softmax_names else adjust(name, FUNCTIONS[unit["activation"]](z))
        )
    total = sum(values[name] for name in softmax_names)
    return {name: values[name] / total if name in softmax_names else values[name] for name in order}


def compute_loss(given, order):
    values = run_forward(given, order, given["x"])
    pairs = [(values[name], t) for name, t in zip(given["outputs"], given["target"], strict=True)]
    if given["loss"] != "cross_entropy":
        return sum((y - t) ** 2 for y, t in pairs) / (1 if given["loss"] == "squared" else 2)
    if "softmax" in given:
        return -sum(t * math.log(y) for y, t in pairs)
    return -sum(t * math.log(y) + (1 - t) * math.log(1 - y) for y, t in pairs)


def estimate_gradients(given, order):
    def differentiate(name, source):
        losses = []
        for change in (STEP_SIZE, -STEP_SIZE):
            changed = deepcopy(given)
            unit = changed["net"]["units"][name]
            (unit["weights"] if source else unit)[source or "bias"] += change
            losses.append(compute_loss(changed, order))
        return (losses[0] - losses[1]) / (2 * STEP_SIZE)

    return {
        name: {
            "weights": {source: differentiate(name, source) for source in unit["weights"]},
            "bias": differentiate(name, None),
        }
        for name, unit in given["net"]["units"].items()
    }


def estimate_descent_step(function, point, rate):
    def differentiate(name):
        above, below = (function(**point | {name: point[name] + h}) for h in (STEP_SIZE, -STEP_SIZE))
        return (above - below) / (2 * STEP_SIZE)

    return {name: value - rate * differentiate(name) for name, value in point.items()}
