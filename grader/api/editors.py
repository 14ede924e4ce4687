"""The editors that a kind can name. The core draws them, as a second view of the form's fields.

Their options are public, like the answer's shape.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from grader.messages.blocks import Line, Plot
from grader.messages.findings import FieldPath


class LineEditor(Struct, frozen=True):
    """A line that is dragged over the points of `plot`. The paths name fields of the answer.

    The field `bias` is added to the weighted sum, and `threshold` is subtracted from it. If an answer has
    both, the editor writes the one that the student uses.
    """

    plot: Plot
    weights: tuple[FieldPath, FieldPath]
    bias: FieldPath = ()
    threshold: FieldPath = ()


class TraceEditor(Struct, frozen=True):
    """Steps through the frames of an answer, each of which is a line over the points of `plot`."""

    plot: Plot


class NetEditor(Struct, frozen=True):
    """The graph of an answer with the fields `units` and `output`, and `initially` if it `is_recurrent`.

    A `weighted` unit has `weights`, and `bias` or `threshold`. An `mcp` unit has `excite`, `inhibit` and
    `threshold`. The `inputs` of a recurrent net are symbols, one of which is on at each tick.
    """

    unit_type: Literal["weighted", "mcp"]
    inputs: Sequence[str]
    input_values: tuple[int, int] | None = (0, 1)
    """Off and on, or None if an input is any number."""
    negated_inputs: Sequence[str] = ()
    """Further names that a unit may read, whose values follow from `inputs`."""
    is_recurrent: bool = False


type Editor = LineEditor | TraceEditor | NetEditor


class Frame(Struct, frozen=True):
    """One state of an answer, for its editor. See `Kind.simulate`."""

    caption: str = ""
    line: Line | None = None
    marked: str = ""
    """The label of the point to highlight."""
    path: FieldPath = ()
    """The field that this frame shows."""
    values: Mapping[str, Fraction | int] = frozendict()
    """The value of each input and unit of a net. One above 0 is on."""
