"""Generates problems for lgg/relative."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.vocabulary import Vocabulary, build_compound
from grader_lgg.prolog.writer import write_term
from grader_lgg.solvers.terms import Term

RELATIONS = ["helps", "trusts", "meets", "follows", "teaches", "visits"]
PROPERTIES = ["tall", "calm", "young", "rich", "wise", "busy"]


class RelativeGenerator(Generator[Any, Mapping[str, Any]]):
    """Examples of a binary relation, with some facts that hold for all of them and some that do not."""

    settings = Record(
        dict,
        examples=Whole(2, 3).optional(2, "How many examples."),
        shared=Whole(1, 5).optional(3, "How many facts of the background hold alike for each example."),
        extra=Whole(0, 4).optional(
            None, "How many facts hold for one example only; by default, one for each."
        ),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        target, *relations = map(vocabulary.make_predicate, dice.shuffle_items(RELATIONS))
        properties = list(map(vocabulary.make_predicate, dice.shuffle_items(PROPERTIES)))
        pairs = [vocabulary.constants[2 * index : 2 * index + 2] for index in range(settings["examples"])]
        # A predicate with the positions in the example of its arguments. The first is a property,
        # which every `keep` keeps.
        patterns = [
            (relations.pop(), dice.shuffle_items([0, 1]))
            if index % 2
            else (properties.pop(), [dice.draw_integer(0, 1)])
            for index in range(settings["shared"])
        ]
        facts: list[Term] = [
            build_compound(name, *(pair[position] for position in positions))
            for name, positions in patterns
            for pair in pairs
        ]
        # An example without an extra fact would give the LGG by itself, so each gets one in turn.
        owners = dice.shuffle_items(pairs)
        for index in range(len(pairs) if settings["extra"] is None else settings["extra"]):
            name, positions = (
                patterns[index // 2 % len(patterns)] if index % 2 else (properties[0], [index // 2])
            )
            pair = owners[index % len(owners)]
            facts.append(build_compound(name, *(pair[1 - position] for position in positions)))
        return {
            "examples": [write_term(build_compound(target, *pair)) for pair in pairs],
            "background": sorted(dict.fromkeys(map(write_term, facts))),
            "keep": "head_variables",
        }
