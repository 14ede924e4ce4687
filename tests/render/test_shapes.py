"""Input hints and descriptions of shapes."""

import pytest

from grader.api import Choice, ListOf, MapOf, Number, Row, Whole
from grader.render.shapes import describe_shape, get_input_hint


@pytest.mark.parametrize("shape", [Number(), Whole(), Choice("a", "b"), Row(Number(), 2), MapOf(Number())])
def test_hint_does_not_depend_on_the_language_of_the_doc(shape):
    hint = get_input_hint(shape, "How many there are: a number, such as 3.")
    assert hint
    assert hint == get_input_hint(shape, "Wie viele es sind: eine Zahl, etwa 3.")


def test_doc_with_a_list_in_a_code_span_needs_no_hint():
    assert get_input_hint(ListOf(Number()), "Etwa `[1, 2]`.") == ""


def test_invalid_shape_raises_type_error_that_names_it():
    with pytest.raises(TypeError, match="Number'> is not a shape"):
        describe_shape(Number)
