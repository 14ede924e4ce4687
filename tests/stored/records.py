"""Reads result files without their wording, which may change."""

import csv
import json

RESULT_KEYS = ("sheet", "name", "score", "max_score", "exact", "complete", "penalty", "submission")
EXERCISE_KEYS = ("id", "kind", "status", "score", "max_score", "answer", "answer_hash", "comment")


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_marks(path):
    """Return the marks, hashes, times and comments of a `results.jsonl`, by student id."""
    marks = {}
    for record in map(json.loads, path.read_bytes().splitlines()):
        (record["submission"] or {}).pop("score_before_penalty", None)  # Format 1 was released without it.
        exercises = [{key: exercise.get(key) for key in EXERCISE_KEYS} for exercise in record["exercises"]]
        for exercise, stored in zip(exercises, record["exercises"], strict=True):
            if exercise["status"] == "correct" and not stored["findings"]:
                exercise["answer_hash"] = None  # Format 1 had it only beside a marker's score.
        marks[record["student"]] = {key: record.get(key) for key in RESULT_KEYS} | {"exercises": exercises}
    return marks
