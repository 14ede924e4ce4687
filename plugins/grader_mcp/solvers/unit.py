"""The McCulloch-Pitts unit: it counts its excitatory lines, and inhibition is absolute."""

from collections.abc import Mapping

from msgspec import Struct

from grader.toolkit.boolean.backend import BooleanBackend


class McpUnit(Struct, frozen=True):
    """`excite` holds the number of copies of each line. A line is an input, a unit, or `not` an input."""

    excite: Mapping[str, int]
    inhibit: tuple[str, ...]
    threshold: int

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys([*(line for line, copies in self.excite.items() if copies), *self.inhibit]))

    def build_function(self, backend: BooleanBackend, lines: Mapping[str, int]) -> int:
        """Build the unit's function in `backend`, from the function of each line."""
        terms = [(copies, lines[line]) for line, copies in self.excite.items() if copies]
        excited = backend.build_threshold(terms, self.threshold)
        if not self.inhibit:
            return excited
        return backend.build_and([excited, *[lines[line] ^ backend.true for line in self.inhibit]])


def add_inverted_lines(inputs: Mapping[str, int]) -> dict[str, int]:
    """Return the value, 0 or 1, of each of `inputs` and of its negation."""
    return {f"not {name}": 1 - value for name, value in inputs.items()} | dict(inputs)
