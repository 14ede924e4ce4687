"""Generates problems for mlp/forward and mlp/backprop."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Protocol, override

from grader.api import Flag, Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.target import make_input_names
from grader_mlp.solvers.backprop import GRADIENTS, TrainingStep
from grader_mlp.solvers.network import ForwardPass, Network

type Settings = Mapping[str, int]

# Without 0 and ±1, no product can be skipped.
_WEIGHTS = [Fraction(tenths, 10) for tenths in range(-9, 10) if tenths]
_INPUT_VALUES = [Fraction(halves, 2) for halves in (-4, -3, -1, 1, 3, 4)]
_MIN_GRADIENT = Fraction(1, 1000)
_SIZES = {
    "inputs": Whole(1, 4).optional(2, "How many inputs."),
    "hidden": Whole(1, 4).optional(2, "How many hidden units."),
    "outputs": Whole(1, 3).optional(1, "How many output units; at least 2 under `softmax`."),
}


class _SolvedForward(Protocol):
    network: Network

    @property
    def passes(self) -> Mapping[str, ForwardPass]: ...


class _SolvedBackprop(Protocol):
    @property
    def step(self) -> TrainingStep: ...


class ForwardGenerator(Generator[_SolvedForward, Settings]):
    """A fully connected net with one hidden layer, by default of sigmoid units."""

    settings = Record(
        dict,
        **_SIZES,
        points=Whole(1, 8).optional(None, "How many points; by default 2, or 5 with `activation: step`."),
    )

    @override
    def draw(
        self, settings: Settings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        input_count = len(_list_inputs(settings, fixed))
        # Few zeros and ones could be guessed.
        point_count = settings["points"] or (5 if fixed.get("activation") == "step" else 2)
        points = [{"name": name, "x": _draw_point(input_count, dice)} for name in "abcdefgh"[:point_count]]
        return _draw_network(settings, fixed, dice) | {"points": points, "decimals": 3}

    @override
    def fair(self, settings: Settings, problem: _SolvedForward) -> bool:
        rows = [tuple(forward.values.values()) for forward in problem.passes.values()]
        is_on = [
            forward.values[name] > 0
            for forward in problem.passes.values()
            for name, unit in problem.network.units.items()
            if unit.activation in ("step", "relu")
        ]
        # Some of these units are off, but at most half of them.
        return len(set(rows)) == len(rows) and (
            len(is_on) < 2 or len(is_on) <= 2 * sum(is_on) < 2 * len(is_on)
        )


class BackpropGenerator(Generator[_SolvedBackprop, Settings]):
    """A net as for mlp/forward, in which no gradient is 0 or tiny."""

    settings = Record(dict, **_SIZES)

    @override
    def draw(
        self, settings: Settings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        output_count = _count_outputs(settings, fixed)
        label = dice.draw_integer(0, max(1, output_count - 1))
        return _draw_network(settings, fixed, dice) | {
            "x": _draw_point(len(_list_inputs(settings, fixed)), dice),
            "target": [int(index == label) for index in range(output_count)],
            "rate": Fraction(2, 5),  # With 1/2, a missing rate would look like a wrong loss factor.
            "decimals": 4,
        }

    @override
    def fair(self, settings: Settings, problem: _SolvedBackprop) -> bool:
        reference = problem.step.reference
        return all(
            abs(value) >= _MIN_GRADIENT for cell, value in reference.items() if cell.field == GRADIENTS
        )


def _list_inputs(settings: Settings, fixed: Mapping[str, TextTree]) -> Sequence[str]:
    names = fixed.get("inputs")
    return list(map(str, names)) if isinstance(names, list) else make_input_names(settings["inputs"])


def _count_outputs(settings: Settings, fixed: Mapping[str, TextTree]) -> int:
    has_softmax = Flag().parse(str(fixed.get("softmax", "no")))
    return max(settings["outputs"], 2 if has_softmax else 1)


def _draw_point(input_count: int, dice: SeededRandom) -> list[Fraction]:
    return [dice.choose_item(_INPUT_VALUES) for _ in range(input_count)]


def _draw_network(settings: Settings, fixed: Mapping[str, TextTree], dice: SeededRandom) -> dict[str, object]:
    def draw_unit(sources: Sequence[str]) -> dict[str, object]:
        weights = {source: dice.choose_item(_WEIGHTS) for source in sources}
        return {"weights": weights, "bias": dice.choose_item(_WEIGHTS)}

    inputs = _list_inputs(settings, fixed)
    hidden = {f"h{index + 1}": draw_unit(inputs) for index in range(settings["hidden"])}
    # A relu output would often be 0, and hide the whole net.
    activation = {"activation": "linear"} if fixed.get("activation") == "relu" else {}
    outputs = {
        f"o{index + 1}": draw_unit(list(hidden)) | activation
        for index in range(_count_outputs(settings, fixed))
    }
    return {"inputs": inputs, "net": {"units": hidden | outputs}, "activation": "sigmoid"}
