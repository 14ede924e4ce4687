"""A question whose answer is numbers. Lists and mappings are flattened to cells, each with its path."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from grader.api import FieldPath
from grader.toolkit.algebra.evaluation import Real, evaluate_term
from grader.toolkit.algebra.rounding import is_within_decimals
from grader.toolkit.algebra.terms import Term

type Nested[T] = T | tuple[Nested[T], ...] | dict[str, Nested[T]]
type Cells[T] = Mapping[FieldPath, T]


class Mistake(Struct, frozen=True):
    """A wrong value that the sheet anticipates."""

    cells: Cells[Term]
    feedback: str


class NumberProblem(Struct, frozen=True, dict=True):
    """The key and the anticipated mistakes, as terms in `variables`."""

    expected: Nested[Term]
    decimals: int | None
    variables: Mapping[str, Fraction]
    mistakes: tuple[Mistake, ...]

    @cached_property
    def terms(self) -> Cells[Term]:
        return dict(iter_cells(self.expected))

    @cached_property
    def values(self) -> Cells[Real]:
        return {path: evaluate_term(term, self.variables) for path, term in self.terms.items()}

    @cached_property
    def entries(self) -> Mapping[FieldPath, Sequence[FieldPath]]:
        """The cells of each separately credited entry: the values of a mapping, or else the whole answer."""
        entries: dict[FieldPath, list[FieldPath]] = {}
        for path in self.terms:
            entries.setdefault(path[:1] if isinstance(self.expected, dict) else (), []).append(path)
        return entries

    def is_right(self, path: FieldPath, written: Fraction) -> bool:
        """Return True if `written` is accepted in the cell at `path`."""
        return is_within_decimals(written, self.values[path].value, self.decimals)

    def find_mistake(self, entry: FieldPath, answer: Cells[Fraction]) -> Mistake | None:
        """Return the first mistake that has the values of `answer` in all cells of `entry`."""
        for mistake in self.mistakes:
            values = self._evaluate_mistake(mistake) or {}
            # A single number stands for any entry of a mapping that is a single number.
            values = {entry: values[()]} if () in values else values
            if all(
                path in values and is_within_decimals(answer[path], values[path], self.decimals)
                for path in self.entries[entry]
            ):
                return mistake
        return None

    def find_unusable_mistakes(self) -> list[int]:
        """Return the indexes of the mistakes that have no value, or that would be accepted as right."""
        return [
            index
            for index, values in enumerate(map(self._evaluate_mistake, self.mistakes))
            if not values or all(path in self.terms and self.is_right(path, x) for path, x in values.items())
        ]

    def _evaluate_mistake(self, mistake: Mistake) -> Cells[Fraction] | None:
        try:
            return {path: evaluate_term(term, self.variables).value for path, term in mistake.cells.items()}
        except ArithmeticError:
            return None


def iter_cells[T](value: Nested[T], path: FieldPath = ()) -> Iterator[tuple[FieldPath, T]]:
    """Yield the path and the content of each cell.

    >>> list(iter_cells({"w": (1, 2), "b": 3}))
    [(('w', 0), 1), (('w', 1), 2), (('b',), 3)]
    """
    if isinstance(value, dict | tuple):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for step, item in children:
            yield from iter_cells(item, (*path, step))
    else:
        yield path, value


def replace_cells[T](structure: Nested[object], cells: Cells[T], path: FieldPath = ()) -> Nested[T]:
    """Return `structure` with the contents of `cells`. It is the inverse of `iter_cells`."""
    if isinstance(structure, dict):
        return {name: replace_cells(item, cells, (*path, name)) for name, item in structure.items()}
    if isinstance(structure, tuple):
        return tuple(replace_cells(item, cells, (*path, index)) for index, item in enumerate(structure))
    return cells[path]
