"""Generates problems for lgg/terms."""

from collections.abc import Mapping
from typing import Protocol, override

from grader.api import Flag, Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.vocabulary import Vocabulary, build_compound
from grader_lgg.prolog.writer import write_term
from grader_lgg.solvers.terms import CONS, NIL, Pairs, apply_substitution


class _SolvedTerms(Protocol):
    @property
    def pairs(self) -> Pairs: ...


class TermsGenerator(Generator[_SolvedTerms, Mapping[str, int]]):
    """Instances of one pattern, in which a pair is repeated and different pairs share a value."""

    settings = Record(
        dict,
        inputs=Whole(2, 5).optional(2, "How many terms."),
        pairs=Whole(1, 8).optional(3, "How many variables the LGG has."),
        repeats=Whole(0, 8).optional(1, "How many times a pair is repeated."),
        lists=Flag().optional(True, "Whether the terms contain a list."),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        variables = vocabulary.list_variables(settings["pairs"])
        repeated = [dice.choose_item(variables) for _ in range(settings["repeats"])]
        parts = dice.shuffle_items([*variables, *repeated, *vocabulary.constants[:2]])
        if settings["lists"]:
            parts[:2] = [(CONS, *parts[0], CONS, *parts[1], NIL)]
        while len(parts) > 3:
            index, arity = dice.draw_integer(0, len(parts) - 2), dice.choose_item([1, 2, 2])
            parts[index : index + arity] = [
                build_compound(vocabulary.functions[arity], *parts[index : index + arity])
            ]
        pattern = build_compound(vocabulary.functions[0], *dice.shuffle_items(parts))
        # Few values, so that different pairs share one, which causes a common mistake.
        values = vocabulary.constants[1 : 3 + len(variables) // 2]
        values += [build_compound(vocabulary.functions[3], dice.choose_item(values))]
        thetas = [
            {str(name): dice.choose_item(values) for (name,) in variables} for _ in range(settings["inputs"])
        ]
        return {"terms": [write_term(apply_substitution(pattern, theta)) for theta in thetas]}

    @override
    def fair(self, settings: Mapping[str, int], problem: _SolvedTerms) -> bool:
        return len(problem.pairs) == settings["pairs"]
