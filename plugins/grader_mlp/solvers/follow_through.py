"""Checks each number of a backpropagation step against the true value and the student's earlier numbers."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import product

from msgspec import Struct

from grader.toolkit.algebra.rounding import is_within_decimals
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, UPDATED, Cell, State, TrainingStep

type Written = Mapping[Cell, Fraction]
"""The numbers of an answer. A blank or unreadable cell is absent."""

# Longer denominators of a student's numbers would only slow the later cells down.
_MAX_DENOMINATOR = 10**100


class Carry(Enum):
    """Which written numbers a student continued with, instead of the unrounded results."""

    MISTAKES = auto()
    ALL = auto()
    NONE = auto()


class Replay(Struct, frozen=True):
    """One way in which a student may have calculated: the value that was due in each cell."""

    expected: Mapping[Cell, Fraction]
    state: State


class AnswerCheck(Struct, frozen=True):
    """Checks the numbers `written` for `step`."""

    step: TrainingStep
    decimals: int | None
    written: Written

    def accepts(self, cell: Cell, value: Fraction) -> bool:
        """Return True if the number in `cell` is right for `value`."""
        return is_within_decimals(self.written[cell], value, self.decimals)

    def find_wrong_cells(self) -> tuple[list[Cell], list[Replay]]:
        """Return the written cells that no replay explains, and the replays, the likeliest first."""
        reference, replays = self.step.reference, []
        wrong = [
            cell for cell in reference if cell in self.written and not self.accepts(cell, reference[cell])
        ]
        for forward, backward, offset in self._list_replay_arguments(wrong):
            if not wrong:
                break
            replays.append(replay := self._replay_step(forward, backward, offset))
            wrong = [
                cell
                for cell in wrong
                if self.is_false_zero(cell) or not self.accepts(cell, replay.expected[cell])
            ]
        return wrong, replays

    def _list_replay_arguments(self, untrue: Sequence[Cell]) -> Iterator[tuple[Carry, Carry, Fraction]]:
        """Omit the replays that cannot differ, given the cells that are not true."""
        forward_carries = [Carry.MISTAKES]
        if any(cell.field == OUTPUTS for cell in self.written):
            forward_carries.append(Carry.ALL)
        if any(cell.field == OUTPUTS for cell in untrue):
            forward_carries.append(Carry.NONE)
        for forward, backward in product(forward_carries, Carry):
            yield forward, backward, Fraction(0)
        # A wrong number is rounded too, and the student may have continued with its unrounded value.
        if self.decimals:
            for sign in (1, -1):
                yield Carry.MISTAKES, Carry.MISTAKES, Fraction(sign, 2 * 10**self.decimals)

    def is_false_zero(self, cell: Cell) -> bool:
        """Return True if `cell` is a gradient of 0 or an unchanged weight, but the true gradient is not 0."""
        if cell.field == OUTPUTS or self._compute_change(cell):
            return False
        return self.step.reference[cell._replace(field=GRADIENTS)] != 0

    def compute_credit(self, cells: Sequence[Cell], wrong: Sequence[Cell]) -> tuple[Fraction, bool]:
        """Return the share of `cells` that are valid, and whether the rule for guessable cells reduced it.

        As in a table, guessable cells count in full if at least half of the other written cells are valid.
        """
        attempted = self.written.keys() & cells
        valid = attempted - set(wrong)
        guessable_count = sum(map(self._is_guessable, valid))
        calculated_count = len(valid) - guessable_count
        if 2 * calculated_count >= len(cells) - guessable_count:
            return Fraction(len(valid), len(cells)), False
        support = Fraction(2 * calculated_count, len(cells) - guessable_count)
        return (calculated_count + support * guessable_count) / len(cells), guessable_count > 0

    def _is_guessable(self, cell: Cell) -> bool:
        """Return True if `cell` is about 0 or unchanged, repeats its unit's bias, or completes a softmax."""
        if cell.field == OUTPUTS and self.step.network.is_remainder(cell.unit):
            return True
        change, bias_cell = self._compute_change(cell), cell._replace(source=None)
        if (
            cell.source is not None
            and bias_cell in self.written
            and change == self._compute_change(bias_cell)
        ):
            return True
        return is_within_decimals(change, Fraction(0), self.decimals)

    def _compute_change(self, cell: Cell) -> Fraction:
        return self.written[cell] - (self.step.get_parameter(cell) if cell.field == UPDATED else 0)

    def _replay_step(self, forward: Carry, backward: Carry, offset: Fraction) -> Replay:
        """Repeat the calculation, and continue with the carried numbers plus `offset`."""
        state, expected = State(dict(self.step.x), {}), {}
        for cell in self.step.cells:
            if cell.field == UPDATED and cell not in self.written:
                continue
            expected[cell] = self._compute_cell(cell, state)
            state.store_value(cell, expected[cell])
            carry = forward if cell.field == OUTPUTS else backward
            if cell not in self.written or carry is Carry.NONE:
                continue
            if carry is Carry.ALL or not self.accepts(cell, expected[cell]):
                self._carry_value(
                    cell, self.written[cell].limit_denominator(_MAX_DENOMINATOR) + offset, state
                )
        return Replay(expected, state)

    def _compute_cell(self, cell: Cell, state: State) -> Fraction:
        if cell.field != OUTPUTS:
            return self.step.compute_cell(cell, state)
        try:
            return self.step.network.follow_output(cell.unit, state.outputs, self.decimals)
        except ArithmeticError:
            return self.step.reference[cell]

    def _carry_value(self, cell: Cell, value: Fraction, state: State) -> None:
        if cell.field != UPDATED:
            state.store_value(cell, value)
        elif (gradient_cell := cell._replace(field=GRADIENTS)) not in self.written:
            # The updated bias shows which delta the student used.
            state.store_value(gradient_cell, (self.step.get_parameter(cell) - value) / self.step.rate)
