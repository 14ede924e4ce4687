"""Statistics of a class, collected one student at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import correlation, fmean, quantiles

from grader.grading.results import ReviewReason
from grader.services.class_report.reviews import ReviewItem
from grader.services.class_report.summary import IncorrectAnswer, ResultSummary
from grader.sheets.sheet import Sheet

MAX_LISTED = 1000
BIN_COUNT = 10
_MAX_ANSWER_GROUPS = 5000
_MIN_STUDENTS_TO_CORRELATE = 5


@dataclass(slots=True)
class BoundedList[T]:
    """Counts all items that are added, and keeps the first `MAX_LISTED`. `text` labels the list."""

    text: str = ""
    count: int = 0
    items: list[T] = field(default_factory=list)

    def add(self, item: T) -> None:
        """Count `item`, and keep it if there is room."""
        self.count += 1
        if self.count <= MAX_LISTED:
            self.items.append(item)


@dataclass(frozen=True)
class ScoreDistribution:
    """The complete totals of a class."""

    student_count: int
    mean: float
    quartiles: Sequence[float]
    """The minimum, the three quartiles and the maximum."""
    bins: Sequence[int]
    """The number of students in each tenth of the maximum score. The full score counts in the last."""


class ExerciseStatistics:
    """The outcomes of one exercise in a class."""

    def __init__(self, exercise_id: str, kind_name: str, points: Fraction) -> None:
        self.id, self.kind_name, self.points = exercise_id, kind_name, points
        self.statuses: Counter[str] = Counter()
        self.students_by_code: dict[str, BoundedList[str]] = {}
        self.students_to_mark: BoundedList[str] = BoundedList()
        self.mean_credit: float | None = None
        self.discrimination: float | None = None
        self._students_by_answer_hash: dict[str, BoundedList[str]] = {}

    def add_incorrect_answer(self, student: str, answer: IncorrectAnswer) -> None:
        """Count `student` under each diagnosis of `answer`, and with those who gave the same answer."""
        for code, message in answer.message_by_code.items():
            if code not in self.students_by_code:
                self.students_by_code[code] = BoundedList(message)
            self.students_by_code[code].add(student)
        if not answer.answer_hash:
            return
        if len(self._students_by_answer_hash) >= 2 * _MAX_ANSWER_GROUPS:
            self._students_by_answer_hash = dict(self._list_repeated_answers()[:_MAX_ANSWER_GROUPS])
        self._students_by_answer_hash.setdefault(answer.answer_hash, BoundedList(answer.excerpt)).add(student)

    def list_diagnoses(self) -> list[tuple[str, BoundedList[str]]]:
        """Return each finding code with its students, the most frequent first."""
        return sorted(self.students_by_code.items(), key=lambda entry: (-entry[1].count, entry[0]))

    def list_identical_answers(self) -> list[BoundedList[str]]:
        """Return the groups of students who gave the same incorrect answer, the largest first."""
        return [students for _, students in self._list_repeated_answers()]

    def _list_repeated_answers(self) -> list[tuple[str, BoundedList[str]]]:
        groups = [entry for entry in self._students_by_answer_hash.items() if entry[1].count > 1]
        return sorted(groups, key=lambda entry: -entry[1].count)


class ClassStatistics:
    """All that the class report shows."""

    def __init__(self, sheet: Sheet) -> None:
        self.exercises = [
            ExerciseStatistics(exercise.id, exercise.kind_name, exercise.points)
            for exercise in sheet.exercises
        ]
        self.max_score = sheet.max_score
        self.statuses: Counter[str] = Counter()
        self.students: BoundedList[ResultSummary] = BoundedList()
        self.missing: BoundedList[ResultSummary] = BoundedList()
        self.required_reviews: BoundedList[tuple[ResultSummary, ReviewItem]] = BoundedList()
        """Without the answers to `manual` exercises, which each exercise lists."""
        self.unreadable_answers: BoundedList[tuple[ResultSummary, ReviewItem]] = BoundedList()
        self.late: BoundedList[tuple[ResultSummary, str]] = BoundedList()
        self.notes: BoundedList[tuple[ResultSummary, str]] = BoundedList()
        self.untimed_count = 0
        self._unscored_counts: Counter[int] = Counter()
        self._exercise_by_id = {exercise.id: exercise for exercise in self.exercises}
        self._totals: list[float] = []
        self._score_rows: list[Sequence[float | None]] = []

    def add(self, summary: ResultSummary) -> None:
        """Count one student."""
        self.statuses[summary.status] += 1
        self.students.add(summary)
        self._unscored_counts.update(summary.unscored_indexes)
        if not summary.is_time_known:
            self.untimed_count += 1
        if summary.status == "missing":
            self.missing.add(summary)
        if summary.score is not None:
            self._totals.append(summary.score)
        if summary.late_notice:
            self.late.add((summary, summary.late_notice))
        for note in summary.notes:
            self.notes.add((summary, note))
        for item in summary.review_items:
            self._add_review_item(summary, item)
        if summary.scores:
            self._add_answers(summary)

    def _add_answers(self, summary: ResultSummary) -> None:
        self._score_rows.append(summary.scores)
        for exercise, status in zip(self.exercises, summary.statuses, strict=True):
            exercise.statuses[status] += 1
        for answer in summary.incorrect_answers:
            self.exercises[answer.exercise_index].add_incorrect_answer(summary.student, answer)

    def _add_review_item(self, summary: ResultSummary, item: ReviewItem) -> None:
        if item.reason is ReviewReason.MANUAL_KIND:
            self._exercise_by_id[item.exercise_id].students_to_mark.add(summary.student)
        elif item.reason.is_required:
            self.required_reviews.add((summary, item))
        else:
            self.unreadable_answers.add((summary, item))

    def compute_distribution(self) -> ScoreDistribution | None:
        """Compute each exercise's figures, and return the distribution of the totals if there are any."""
        for index, count in self._unscored_counts.items():
            if count == self.students.count:  # It is dropped for the whole class.
                self.max_score -= self.exercises[index].points
                self.exercises[index].points = Fraction(0)
        row_sums = [sum(filter(None, row)) for row in self._score_rows]
        for index, exercise in enumerate(self.exercises):
            scores, other_scores = [], []
            for row, row_sum in zip(self._score_rows, row_sums, strict=True):
                if (score := row[index]) is not None:
                    scores.append(score)
                    other_scores.append(row_sum - score)
            # While essays await marking, only the blank ones have a score.
            if not scores or exercise.students_to_mark.count:
                continue
            if exercise.points:
                exercise.mean_credit = fmean(scores) / exercise.points
                exercise.discrimination = compute_correlation(scores, other_scores)
            else:
                exercise.mean_credit = exercise.statuses["correct"] / len(scores)
        return _summarize_totals(self._totals, float(self.max_score)) if self._totals else None


def compute_correlation(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Return Pearson's coefficient, or None for too few students or a constant score."""
    if len(xs) < _MIN_STUDENTS_TO_CORRELATE or max(xs) - min(xs) < 1e-6 or max(ys) - min(ys) < 1e-6:
        return None
    return correlation(xs, ys)


def _summarize_totals(totals: Sequence[float], max_score: float) -> ScoreDistribution:
    bins = Counter(
        min(int(BIN_COUNT * total / max_score + 1e-9), BIN_COUNT - 1) if max_score else 0 for total in totals
    )
    quartiles = [min(totals), *quantiles(totals, method="inclusive"), max(totals)]
    return ScoreDistribution(
        len(totals), fmean(totals), quartiles, [bins[index] for index in range(BIN_COUNT)]
    )
