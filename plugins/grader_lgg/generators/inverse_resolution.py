"""Generates problems for lgg/inverse-resolution."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Flag, Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.random_clauses import draw_connected_clause
from grader_lgg.generators.vocabulary import Vocabulary, build_compound
from grader_lgg.prolog.writer import write_clause
from grader_lgg.solvers.inverse_resolution import InverseResolver
from grader_lgg.solvers.reduction import iter_reduction_steps
from grader_lgg.solvers.resolution import negate_literal
from grader_lgg.solvers.subsumption import create_budget
from grader_lgg.solvers.terms import HEAD, apply_substitution, list_variables


class InverseResolutionGenerator(Generator[Any, Mapping[str, int]]):
    """A reduced rule, and a parent that defines a new predicate by two linked literals of its body."""

    settings = Record(
        dict,
        literals=Whole(3, 8).optional(4, "How many body literals the resolvent has."),
        parent=Flag().optional(True, "Whether one parent is given, with a `count` of 2."),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        while True:
            resolvent = draw_connected_clause(vocabulary, settings["literals"], 3, dice)
            body = dice.sample_items(resolvent[1:], 2)
            outside = list_variables(literal for literal in resolvent if literal not in body)
            arguments = [(name,) for name in dice.shuffle_items(list_variables(body)) if name in outside]
            has_one_local_variable = len(arguments) == 2 and len(list_variables(body)) == 3
            if not has_one_local_variable or any(iter_reduction_steps(resolvent, create_budget())):
                continue
            if not settings["parent"]:
                return {"resolvent": write_clause(resolvent)}
            head = (HEAD, *build_compound(vocabulary.predicates[4], *arguments))
            names = list_variables(resolvent)
            renaming = {name: (other,) for name, other in zip(names, dice.shuffle_items(names), strict=True)}
            parent = tuple(apply_substitution(literal, renaming) for literal in (head, *body))
            # Copying the parent's head into the resolvent's body must not work.
            resolver = InverseResolver(resolvent, vocabulary.convention.iter_fresh_names)
            if not resolver.find_derivation((*resolvent, negate_literal(parent[0])), parent, create_budget()):
                return {"resolvent": write_clause(resolvent), "parent": write_clause(parent), "count": 2}
