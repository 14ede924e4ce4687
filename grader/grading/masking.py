"""Removes the values of an earlier answer from a question, without the help of its kind.

The kind describes the problem twice, with different placeholders for those values. Whatever is the same in
both descriptions does not depend on them.
"""

import re
from collections.abc import Iterator, Sequence
from copy import replace
from itertools import count

from grader.api import Block, Bullets, Code, Message, TextTree, join_sentences

_NUMBER = re.compile(r"[-−+]?[0-9][0-9./]*")
_TRUTH_TABLE = re.compile(r"[01]{4,}")
_NAME = re.compile(r"[^\W\d]\w*")
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.?]) (?=[A-Z`{])")


def generate_placeholders(value: TextTree, other_names: Sequence[str] = ()) -> Iterator[TextTree]:
    """Yield values with the structure of `value`, but other numbers, and one name for each formula or term.

    The names are those of that text, followed by `other_names`.

    >>> next(generate_placeholders({"weights": ["0", "-1.5"], "formula": "A or B", "output": "y"}))
    {'weights': ['2', '3'], 'formula': 'A', 'output': 'y'}
    """
    for index in range(12):
        yield _replace_scalars(
            value, index, count(2 + 2 * index, 1 + index), other_names if isinstance(value, str) else ()
        )


def _replace_scalars(
    value: TextTree, index: int, numbers: Iterator[int], other_names: Sequence[str] = ()
) -> TextTree:
    if isinstance(value, list):
        return [_replace_scalars(item, index, numbers) for item in value]
    if isinstance(value, dict):
        return {key: _replace_scalars(item, index, numbers) for key, item in value.items()}
    if _TRUTH_TABLE.fullmatch(value):
        return "1".rjust(1 + index % len(value), "0").ljust(len(value), "0")
    if _NUMBER.fullmatch(value) and not other_names:
        return str(next(numbers))
    names = list(dict.fromkeys([*_NAME.findall(value), *other_names]))
    if not names or (names == [value] and not other_names):
        return value
    # A sum is valid in formulas, terms and expressions, and differs from the name alone.
    return " + ".join([names[index % len(names)]] * (1 + index // len(names)))


def intersect_descriptions(
    first: Sequence[Block], second: Sequence[Block], substitute: str, mask: str
) -> list[Block]:
    """Return what both descriptions say, with `substitute` before the first difference.

    A message that differs only in parameters is kept, with `mask` in their place.

    >>> first, second = ([Message("The bias is {b}. Draw the line.", b=b), Code(b)] for b in "24")
    >>> intersect_descriptions(first, second, "See a.", "[a]")
    ['See a.', 'The bias is [a]. Draw the line.']
    """
    other_segments = [segment for block in second for segment in _split_block(block)]
    blocks: list[Block] = []
    for block in first:
        segments = _split_block(block)
        if all(segment in other_segments for segment in segments):
            blocks.append(block)
            continue
        if substitute not in blocks:
            blocks.append(substitute)
        if texts := [
            text for segment in segments if (text := _mask_text(segment, other_segments, mask)) is not None
        ]:
            blocks.append(_join_segments(block, texts))
    return blocks if substitute in blocks else [substitute, *blocks]


def _mask_text(segment: Block, other_segments: Sequence[Block], mask: str) -> str | None:
    if isinstance(segment, str) and segment in other_segments:
        return segment
    if not isinstance(segment, Message):
        return None
    others = [
        other for other in other_segments if isinstance(other, Message) and other.template == segment.template
    ]
    if len(others) != 1 or re.search(
        r"\{\w+:", segment.template
    ):  # A format such as `{count:,}` needs a number.
        return None
    parameters = {
        name: value if value == others[0].parameters.get(name) else mask
        for name, value in segment.parameters.items()
    }
    return segment.replace_parameters(parameters)


def _split_block(block: Block) -> list[Block]:
    match block:
        case Message(template="{first} {rest}"):
            return [*_split_block(block.parameters["first"]), *_split_block(block.parameters["rest"])]
        case str() if type(block) is str:
            return list(_SENTENCE_BOUNDARY.split(block))
        case Code():
            return list(block.text.split("\n"))
        case Bullets():
            return list(block.items)
    return [block]


def _join_segments(block: Block, segments: Sequence[str]) -> Block:
    match block:
        case Code():
            return Code("\n".join(segments))
        case Bullets():
            return replace(block, items=segments)
    return join_sentences(*segments)
