"""Replaces each `{from: PART}` in a `given` with an answer to that part."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.api import TextTree, Unreadable, listing, quote_input
from grader.api.shapes.base import ParseContext
from grader.api.shapes.records import find_record
from grader.grading.exercise import Exercise, Reference
from grader.grading.instance import ExerciseInstance
from grader.messages.languages import ENGLISH, use_language
from grader.parsing.nodes import Node, merge_mappings, node_to_text_tree, resolve_path, text_tree_to_node
from grader.parsing.yaml_text.writer import to_text_tree


class ImportedAnswer(Struct, frozen=True):
    """The `value` that replaces `reference`, and the keys of `given` that say how it is meant."""

    reference: Reference
    value: TextTree
    conventions: Mapping[str, TextTree]
    is_trivial: bool

    @property
    def names(self) -> list[str]:
        """The names that the conventions declare, such as the inputs of a formula."""
        lists = (value for value in self.conventions.values() if isinstance(value, list))
        return [name for items in lists for name in items if isinstance(name, str) and name.isidentifier()]


def import_answer(reference: Reference, source: ExerciseInstance, answer: Any) -> ImportedAnswer:
    """Return what the parsed `answer` to `source` supplies. Raise `Unreadable` if it lacks the field."""
    # A shape writes the words of the active language, on which a problem must not depend.
    with use_language(ENGLISH):
        exported = source.kind.export_answer(source.problem, answer, reference.field, reference.key)
        given = {key: to_text_tree(value) for key, value in exported.given.items()}
        value = given.pop(reference.key, None) or _select_field(reference, source.shape.write(answer))
    return ImportedAnswer(reference, value, given, exported.is_trivial)


def import_solutions(exercise: Exercise, sources: Mapping[str, ExerciseInstance]) -> list[ImportedAnswer]:
    """Return what the solutions of the earlier parts supply to `exercise`."""
    imports = []
    for reference in exercise.references:
        source = sources[reference.part_id]
        solution = ParseContext().parse_value(source.shape, text_tree_to_node(source.solution, 1))
        imports.append(import_answer(reference, source, solution))
    return imports


def collect_conventions(exercise: Exercise, imports: Sequence[ImportedAnswer]) -> dict[str, TextTree]:
    """Return the conventions of `imports` for which the kind of `exercise` has a key."""
    record = find_record(exercise.kind.given)
    return {
        key: value
        for imported in imports
        for key, value in imported.conventions.items()
        if record and key in record.fields
    }


def collect_values(exercise: Exercise, imports: Sequence[ImportedAnswer]) -> dict[str, TextTree]:
    """Return the keys of the exercise's `given` that have a reference, with each reference replaced."""
    keys = {reference.key for reference in exercise.references}
    values = {key: node_to_text_tree(resolve_path(exercise.given, (key,))[0]) for key in sorted(keys)}
    for imported in imports:
        *steps, last_step = imported.reference.path
        container: Any = values
        for step in steps:
            container = container[step]
        container[last_step] = imported.value
    return values


def complete_given(exercise: Exercise, given: Node, imports: Sequence[ImportedAnswer]) -> Node:
    """Return `given` with the values of `imports`, and with their conventions unless it has its own."""
    line = exercise.references[0].line
    conventions = text_tree_to_node(collect_conventions(exercise, imports), line)
    values = text_tree_to_node(collect_values(exercise, imports), line)
    if exercise.kind.marking_keys and given is not exercise.given:
        return exercise.combine_given(given, merge_mappings(conventions, exercise.given, values))
    return merge_mappings(conventions, given, values)


def _select_field(reference: Reference, answer: TextTree) -> TextTree:
    if not reference.field:
        # An answer with a single field stands for that field.
        return next(iter(answer.values())) if isinstance(answer, dict) and len(answer) == 1 else answer
    for name in reference.field.split("."):
        fields = {key.casefold(): value for key, value in answer.items()} if isinstance(answer, dict) else {}
        if name.casefold() not in fields:
            message = (
                f"The answer to `{reference.part_id}` has no field {quote_input(name)}. "
                f"Its fields: {listing(map(quote_input, fields)) or 'none'}."
            )
            raise Unreadable(message, code="bad-reference", line=reference.line)
        answer = fields[name.casefold()]
    return answer
