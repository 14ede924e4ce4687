"""Diagnostics about an answer, a problem or a file."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.messages.blocks import Block

type FieldPath = tuple[str | int, ...]
"""A location in an answer or a `given`: keys and zero-based indexes. `("table", 3, "w1")` is a cell."""


class Finding(Struct, frozen=True):
    """One diagnostic for a student about an answer, or for an instructor about a problem.

    The level `hint` shows every field but `spoiler`, so whatever reveals the answer belongs there.
    A witness holds text, integers, fractions, lists and mappings. The core computes `line` from `path`.
    """

    code: str
    message: str
    path: FieldPath = ()
    witness: Mapping[str, object] = frozendict()
    blocks: Sequence[Block] = ()
    spoiler: Sequence[Block] = ()
    line: int | None = None
    is_ambiguous: bool = False
    """Whether it reports text with two readings. See `Ambiguous`."""
