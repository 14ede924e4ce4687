"""Writes sheets that cover many kinds."""

from textwrap import indent

from grader.testing.factories import get_generator_example


def format_generated_exercise(exercise_id, kind):
    """Return an item of `exercises` that generates a problem of `kind`."""
    keys = "".join(f"  {key}:\n{indent(text, '    ')}\n" for key, text in get_generator_example(kind).items())
    return f"- id: {exercise_id}\n  kind: {kind.name}\n{keys}"
