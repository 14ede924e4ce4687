"""Function-free clauses whose bodies are small graphs, linked to their heads."""

from collections.abc import Sequence

from grader.api import SeededRandom
from grader_lgg.generators.vocabulary import Vocabulary, build_compound
from grader_lgg.solvers.terms import BODY, HEAD, Clause, Literal, Term, apply_substitution, list_variables


def draw_connected_clause(
    vocabulary: Vocabulary, size: int, predicate_count: int, dice: SeededRandom
) -> Clause:
    """Return a head and `size` body literals, each of which shares a variable with those before it."""
    variables = vocabulary.list_variables(size + 2)
    used = variables[: dice.draw_integer(1, 2)]
    literals = {(HEAD, *build_compound(vocabulary.predicates[0], *used)): None}
    while len(literals) <= size:
        existing = dice.choose_item(used)
        others = [variable for variable in used if variable != existing]
        next_variable = variables[min(len(used), size + 1)]
        # Listed twice, so that the graph tends to grow.
        neighbour = dice.choose_item([*others, next_variable, next_variable])
        if neighbour not in used:
            used.append(neighbour)
        predicate = vocabulary.predicates[1 + len(literals) % predicate_count]
        literals[_draw_edge(predicate, existing, neighbour, dice)] = None
    return tuple(literals)


def _draw_edge(predicate: str, first: Term, second: Term, dice: SeededRandom) -> Literal:
    return (BODY, *build_compound(predicate, *dice.shuffle_items([first, second])))


def add_random_literals(
    clause: Clause, extra_count: int, terms: Sequence[Term], dice: SeededRandom
) -> Clause:
    """Return `clause` with `extra_count` more literals of its body's predicates, and its body shuffled."""
    literals = dict.fromkeys(clause[1:])
    size = len(literals) + extra_count
    for _ in range(20 * extra_count):
        if len(literals) < size:
            first, second = dice.sample_items(terms, 2)
            literals[_draw_edge(dice.choose_item(clause[1:])[1][0], first, second, dice)] = None
    return (clause[0], *dice.shuffle_items(literals))


def draw_ground_instance(
    clause: Clause, constants: Sequence[Term], spare_count: int, dice: SeededRandom
) -> tuple[Clause, list[Term]]:
    """Return an instance, and its constants followed by `spare_count` others."""
    names, shuffled = list_variables(clause), dice.shuffle_items(constants)
    theta = {name: shuffled[index % len(shuffled)] for index, name in enumerate(names)}
    instance = tuple(apply_substitution(literal, theta) for literal in clause)
    return instance, shuffled[: len(names) + spare_count]
