"""Generates problems for lgg/unify."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.vocabulary import Vocabulary, build_compound
from grader_lgg.prolog.writer import write_term


class UnifyGenerator(Generator[Any, Mapping[str, int]]):
    """Two atoms that bind a chain of variables. Two bindings only appear once another one is applied."""

    settings = Record(
        dict,
        bindings=Whole(3, 12).optional(4, "How many variables the unifier binds."),
        failure_percent=Whole(0, 100).optional(
            0, "The percentage of problems with a clash or a failed occurs check. `none` earns this much."
        ),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        unary, binary, ternary, _ = vocabulary.functions
        repeated, *chain = dice.shuffle_items(vocabulary.list_variables(settings["bindings"] + 1))
        constants = [vocabulary.constants[0]] * 2
        if dice.draw_integer(1, 100) <= settings["failure_percent"]:
            if dice.choose_item([True, False]):
                chain[-1] = chain[0]
            else:
                constants[1] = vocabulary.constants[1]
        equations = []
        for index, (variable, successor) in enumerate(pairwise(chain)):
            arguments = dice.shuffle_items([successor, dice.choose_item(vocabulary.constants[:3])])
            value = build_compound(binary, *arguments) if index % 2 else build_compound(unary, successor)
            equations.append(dice.shuffle_items([variable, value]))
        first, second, *others = dice.shuffle_items(equations)
        sides = zip(*dice.shuffle_items([first, second, constants]), strict=True)
        left, right = (build_compound(ternary, *side) for side in sides)
        atoms = zip(*dice.shuffle_items([[repeated, left], [right, repeated], *others]), strict=True)
        return {"terms": [write_term(build_compound(vocabulary.predicates[0], *atom)) for atom in atoms]}

    @override
    def measure_difficulty(self, problem: Any) -> bool:
        return problem.unification.failure is None
