"""The credit of a table, from the alignment of its rows."""

from collections.abc import Sequence
from copy import replace
from fractions import Fraction
from itertools import takewhile

from msgspec import Struct

from grader.toolkit.tables.alignment import align_rows
from grader_perceptron.solvers.trace.cell_checks import CellError
from grader_perceptron.solvers.trace.learning import LearningRule, TrainingState
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.row_checker import Alignment, TraceRowChecker
from grader_perceptron.solvers.trace.rows import DASH, WrittenRow
lazy from grader_perceptron.solvers.trace.approximations import is_accepted

_MIN_GUESSED_ERRORS = 3
_MAX_INITIAL_ROWS = 2
"""A Markdown rule of single dashes, and a row of start weights."""


class TraceGrade(Struct, frozen=True):
    """`end` is the state at the table's own stop, if `final` and `updates` may follow from it."""

    credit: Fraction
    error_count: int
    valid_update_count: int
    alignments: Sequence[Alignment]
    end: TrainingState | None = None
    is_incomplete: bool = False
    is_capped: bool = False
    initial_row_count: int = 0
    """The number of rows that only show the start weights. `alignments` omits them."""
    likelier_reading: TraceGrade | None = None
    """The grade without a row of start weights, if that has fewer invalid rows but earns no more."""

    @property
    def invalid_row_count(self) -> int:
        return sum(alignment.error_count for alignment in self.alignments)


def grade_rows(problem: TraceProblem, rule: LearningRule, rows: Sequence[WrittenRow]) -> TraceGrade:
    """Grade `rows` under `rule`. A first row that may just show the start weights counts as is best."""
    best = _score_rows(problem, rule, rows)
    for count, row in enumerate(rows[:_MAX_INITIAL_ROWS], 1):
        if not best.error_count or not _is_initial_row(problem, row):
            break
        grade = replace(_score_rows(problem, rule, rows[count:]), initial_row_count=count)
        wins_tie = not (rule.shows_before or (grade.alignments and grade.alignments[0].error_count))
        if (grade.credit, -grade.error_count, wins_tie) > (best.credit, -best.error_count, False):
            best = grade
        elif _is_likelier(grade, best):
            best = replace(best, likelier_reading=grade)
    return best


def _is_likelier(grade: TraceGrade, best: TraceGrade) -> bool:
    # The mark for `final` depends on whether a rounding error is reported.
    errors = (error for row in (*grade.alignments, *best.alignments) for error in row.errors)
    if best.end and any(error.is_rounding for error in errors):
        return False
    return bool(grade.alignments) and grade.invalid_row_count < best.invalid_row_count


def _is_initial_row(problem: TraceProblem, row: WrittenRow) -> bool:
    if not (row.example is None if "example" in problem.columns else row.is_bare):
        return False
    pairs = zip(row.weights, problem.rule.start[problem.first_weight_index :], strict=False)
    scale = problem.rule.weight_scale
    return all(
        value is None or value is DASH or is_accepted(problem, value, start, scale) for value, start in pairs
    )


def _score_rows(problem: TraceProblem, rule: LearningRule, rows: Sequence[WrittenRow]) -> TraceGrade:
    """Under a rule other than the question's, the first invalid row ends the grading with no credit."""
    checker = TraceRowChecker(problem, rule, rows)
    error_limit = len(problem.reference.rows) if rule is problem.rule else 1
    alignments: list[Alignment] = []
    error_count, has_rounding_error = 0, False
    for alignment in align_rows(checker, checker.initial_state):
        if alignment.errors and any(error.is_rounding for error in alignment.errors):
            if has_rounding_error:
                # Rounding too coarsely is one mistake, however many cells show it.
                errors = tuple(error for error in alignment.errors if not error.is_rounding)
                alignment = replace(alignment, errors=errors)
            has_rounding_error = True
        alignments.append(alignment)
        error_count += alignment.error_count
        if error_count >= error_limit:
            return TraceGrade(Fraction(0), error_count, 0, alignments)
    if not alignments:
        return TraceGrade(Fraction(0), len(problem.reference.rows), 0, (), is_incomplete=True)
    return _TableScorer(problem, rule, alignments).compute_grade()


def _is_invalid(alignment: Alignment) -> bool:
    return bool(alignment.missing_row_count) or not all(error.is_rounding for error in alignment.errors)


class _TableScorer:
    """Applies the marking scheme to the alignments of a table that has at least one row."""

    def __init__(self, problem: TraceProblem, rule: LearningRule, alignments: Sequence[Alignment]) -> None:
        self.problem, self.rule, self.alignments = problem, rule, alignments
        self.state = alignments[-1].state
        end = self.state.end
        # Rows after the stop earn nothing.
        count_before_stop = sum(
            1 for _ in takewhile(lambda row: not end or row.state.end is not end, alignments)
        )
        self.counted = alignments[: count_before_stop + 1]
        self.valid_updates = self._count_valid_updates()
        # The last row's update is unconfirmed if its weights would be in the next row.
        confirmed = self.valid_updates[:-1] if rule.shows_before else self.valid_updates
        last_update = max((index for index, count in enumerate(confirmed) if count), default=-1)
        rest = self.counted if self._may_be_guessed() else self.counted[last_update + 1 :]
        self.tail = rest[next((index for index, row in enumerate(rest) if _is_invalid(row)), len(rest)) :]
        """The rows from the first invalid one after the last valid update that is no guess."""

    def compute_grade(self) -> TraceGrade:
        """Return the grade."""
        row_count, has_stopped = len(self.problem.reference.rows), self._has_valid_stop()
        covered_count = sum(1 + row.missing_row_count - row.is_surplus for row in self.counted)
        missing_count = 0 if has_stopped else max(self.state.end is None, row_count - covered_count)
        filler_count = 0 if self._is_tail_supported() else sum(not row.errors for row in self.tail)
        error_count = sum(row.error_count for row in self.alignments) + missing_count + filler_count
        credit = Fraction(max(0, row_count - error_count), row_count)
        # One mistake in the final pass of a table of full length must not cost `final` as well.
        is_followed = has_stopped or error_count == 1
        cap = self._compute_cap(error_count)
        return TraceGrade(
            credit=min(credit, cap),
            error_count=error_count,
            valid_update_count=sum(self.valid_updates),
            alignments=self.alignments,
            end=self.state.end if is_followed and not self.state.has_diverged else None,
            is_incomplete=bool(missing_count or filler_count),
            is_capped=cap < credit,
        )

    def _shows_calculation(self) -> bool:
        """Return True if even a row without a mistake has a number that must be calculated."""
        return "sum" in self.problem.columns or self.rule.always_updates

    def _may_be_guessed(self) -> bool:
        """Return True if the table has no sums, and about as many invalid rows as random decisions give."""
        invalid_count = sum(map(_is_invalid, self.counted))
        is_frequent = invalid_count >= max(_MIN_GUESSED_ERRORS, len(self.counted) / 4)
        return is_frequent and not self._shows_calculation()

    def _count_valid_updates(self) -> list[int]:
        """Return the valid updates of each row. The weights that confirm one may be in the next row."""
        has_valid_weights = [
            all(error.is_rounding or error.cell not in self.problem.start for error in alignment.errors)
            for alignment in self.alignments
        ]
        is_delayed = self.rule.shows_before and "weights" in self.problem.columns
        confirmations = [*has_valid_weights[1:], False] if is_delayed else has_valid_weights
        counts = [
            row.state.change_count if is_confirmed else 0
            for row, is_confirmed in zip(self.alignments, confirmations, strict=True)
        ]
        # An update that follows unwritten updates may be a jump to the solution, and needs other evidence.
        jumps = self._find_jumps()
        has_evidence = any(count and not is_jump for count, is_jump in zip(counts, jumps, strict=True))
        shows_work = "sum" in self.problem.columns and self.rule is self.problem.rule
        if not has_evidence and not (shows_work and all(has_valid_weights) and not any(jumps)):
            return [0] * len(counts)
        counts[-1] = self.state.change_count if is_delayed else counts[-1]
        return counts

    def _find_jumps(self) -> list[bool]:
        """Return for each row whether rows that change the weights are missing just above it."""
        previous_counts = [0, *(row.state.training.change_count for row in self.alignments)]
        pairs = zip(self.alignments, previous_counts, strict=False)
        return [row.state.row_start.change_count > count for row, count in pairs]

    def _has_valid_stop(self) -> bool:
        end, rule = self.state.end, self.rule
        if end is None:
            return False
        if end.is_at_limit():
            return self._is_tail_supported()
        if rule.has_update_rows or rule.stop == "separated":
            # Such a table has no final pass: the stop is decided by the weights alone.
            return True
        if not self._ends_with_separating_weights():
            return False
        final_pass = self.counted[-(1 if rule.has_epoch_rows else len(rule.points)) :]
        # A lone mistake is the student's own value, and the pass does show that those weights separate.
        is_lone = sum(row.error_count for row in self.alignments) == 1 and not self.state.has_diverged
        # With the weights shown before the update, a wrong one in the first row belongs to the step before.
        is_delayed = rule.shows_before and all(
            error.cell in self.problem.start for error in final_pass[0].errors
        )
        return is_lone or not any(map(_is_invalid, final_pass[is_delayed:]))

    def _ends_with_separating_weights(self) -> bool:
        end = self.state.end
        if self.rule.shows_before and len(self.alignments) > len(self.counted):
            end = self.alignments[len(self.counted)].state.row_start
        return end is not None and end.separates_examples()

    def _is_tail_supported(self) -> bool:
        """Return False if the valid rows in `tail` may be filler, which is often right by chance."""
        invalid_count, end = sum(map(_is_invalid, self.tail)), self.state.end
        if self._shows_calculation() and invalid_count <= max(1, len(self.tail) - invalid_count):
            return True
        is_counted_out = end is not None and end.is_at_limit()
        return (is_counted_out and invalid_count <= 1) or self._ends_with_separating_weights()

    def _compute_cap(self, error_count: int) -> Fraction:
        update_count, valid_count = self.problem.reference.end.change_count, sum(self.valid_updates)
        if not (error_count and update_count):
            return Fraction(1)
        if self.state.has_diverged:
            return Fraction(valid_count, update_count)
        if error_count == 1 and self._has_own_work():
            return Fraction(1)
        return Fraction(2 * valid_count, update_count)

    def _has_own_work(self) -> bool:
        """Return True if a table with one invalid row is complete, and no guess could have produced it."""
        if self.state.end is None or any(row.missing_row_count for row in self.alignments):
            return False
        errors = [
            error for row in self.alignments for error in row.errors if error.cell in self.problem.start
        ]
        is_unchanged = self.state.training.weights == self.rule.start or any(
            error.written == self.rule.start for error in errors
        )
        if len(self.alignments) == 1 or is_unchanged:
            return any(self.valid_updates)
        if "sum" in self.problem.columns or (any(self.valid_updates) and not self.state.end.is_at_limit()):
            return True
        return any(map(_is_nearly_valid_update, errors))


def _is_nearly_valid_update(error: CellError) -> bool:
    """Return True if an update has one wrong weight, and changes another weight correctly."""
    if error.written is None:
        return False
    triples = list(zip(error.written, error.expected, error.weights, strict=True))
    wrong_count = sum(written != expected for written, expected, _ in triples)
    return wrong_count == 1 and any(written == expected != old for written, expected, old in triples)
