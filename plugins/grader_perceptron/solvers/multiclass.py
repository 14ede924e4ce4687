"""The multiclass perceptron rule: one weight vector for each class, and the largest sum wins."""

from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any

from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.calculation import Values
from grader.toolkit.tables.points import Points


class MulticlassRule:
    """The formula for each cell of a row. `labels` has the class of each of `points`.

    A row has `sum(A)`, … and `output`, then the updated weights `w0(A)`, … and two counters: `updates`, and
    `correct_count` for the examples since the last mistake.
    """

    def __init__(
        self,
        points: Points,
        labels: Sequence[str],
        start: Mapping[str, Sequence[Rational]],
        *,
        rate: Rational,
        ties: str,
        stop: str,
        stop_count: int,
    ) -> None:
        self.points, self.labels, self.rate, self.ties = points, labels, rate, ties
        self.stop, self.stop_count = stop, stop_count
        self.classes = list(start)
        self.vectors = [(1, *x) for x in points.values()]
        self.sum_cells = {f"sum({label})": label for label in start}
        """The class of each sum."""
        self.weight_names = {
            label: [f"w{index}({label})" for index in range(len(start[label]))] for label in start
        }
        self.weight_cells = {
            name: (label, index)
            for label, names in self.weight_names.items()
            for index, name in enumerate(names)
        }
        """The class and the input index of each weight."""
        self.cell_names = [*self.sum_cells, "output", *self.weight_cells, "updates", "correct_count"]
        self.start: Values = {
            name: start[label][index] for name, (label, index) in self.weight_cells.items()
        } | {
            "updates": 0,
            "correct_count": 0,
        }

    def compute_cell(self, example: int, name: str, row: Values, previous: Values) -> Any:
        """Return the cell `name` of a row for `example`."""
        if name in self.weight_cells:
            label, index = self.weight_cells[name]
            direction = (label == self.labels[example]) - (label == row["output"])
            return (
                previous[name] + direction * self.rate * self.vectors[example][index]
                if direction
                else previous[name]
            )
        if name in self.sum_cells:
            return self.compute_sum(self.sum_cells[name], example, previous)
        if name == "output":
            return self.select_class([row[cell] for cell in self.sum_cells])
        is_mistake = row["output"] != self.labels[example]
        if name == "updates":
            return previous[name] + is_mistake
        return 0 if is_mistake else previous[name] + 1

    def get_weights(self, label: str, row: Values) -> list[Rational]:
        """Return the weights of the class `label` in `row`."""
        return [row[name] for name in self.weight_names[label]]

    def compute_sum(self, label: str, example: int, row: Values) -> Rational:
        """Return w·x for the class `label`, with the weights of `row`."""
        total: Rational = sum(map(mul, self.get_weights(label, row), self.vectors[example], strict=True))
        return total

    def select_class(self, sums: Sequence[Rational]) -> str:
        """Return the class with the largest of `sums`."""
        largest = max(sums)
        winners = [label for label, total in zip(self.classes, sums, strict=True) if total == largest]
        return winners[0 if self.ties == "first" else -1]

    def find_misclassified(self, row: Values) -> int | None:
        """Return the first example that the weights of `row` misclassify."""
        for example, label in enumerate(self.labels):
            if self.select_class([self.compute_sum(other, example, row) for other in self.classes]) != label:
                return example
        return None

    def meets_stop_rule(self, step_count: int, row: Values) -> bool:
        """Return True if learning stops at `row`, after `step_count` examples."""
        example_count = len(self.labels)
        match self.stop:
            case "steps":
                return step_count >= self.stop_count
            case "epochs":
                return step_count >= self.stop_count * example_count
            case "separated":
                return self.find_misclassified(row) is None
        return row["correct_count"] >= example_count and (
            self.stop == "clean_run" or step_count % example_count == 0
        )

    def name_weights(self, row: Values) -> dict[str, dict[str, Rational]]:
        """Return the weights of `row` in the form of `start` and `final`."""
        return {
            label: {f"w{index}": weight for index, weight in enumerate(self.get_weights(label, row))}
            for label in self.classes
        }
