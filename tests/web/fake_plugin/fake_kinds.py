"""A third-party plugin without any web code: one kind that fails, and one with the rarer shapes."""

import os
import time
from pathlib import Path

from grader.api import (
    Choice,
    Finding,
    Flag,
    Kind,
    ListOf,
    Number,
    Record,
    Text,
    Undecided,
    Verdict,
    Whole,
    hookimpl,
)


class FailingKind(Kind):
    """Fails as the answer says, and logs each answer that it grades in the working directory."""

    name = "fake/failing"
    given = Record(dict)

    def describe(self, problem):
        return ["Say `right`."]

    def answer_shape(self, problem):
        return Text()

    def solve(self, problem):
        return "right"

    def grade(self, problem, answer):
        with open("graded.txt", "a") as file:
            print(answer, file=file)
        if answer.startswith("raise"):
            raise ValueError("a secret")
        if answer == "exit":
            os._exit(1)
        if answer == "limit":
            raise Undecided("the search was too long")
        while answer.startswith("wait") and not Path("resume").exists():
            time.sleep(0.01)
        return Verdict({"answer": 1}) if answer == "right" else Verdict({"answer": 0}, [Finding("no", "No.")])


class AllShapesKind(Kind):
    """Accepts every answer unless the second pet is too large."""

    name = "fake/shapes"
    given = Record(dict)

    def describe(self, problem):
        return ["List some pets."]

    def answer_shape(self, problem):
        pet = Record(dict, sort=Choice("cat", "dog"), size=Whole(), tame=Flag())
        return Record(dict, pets=ListOf(pet), costs=ListOf(Number()))

    def solve(self, problem):
        return {"pets": [{"sort": "cat", "size": 1, "tame": True}], "costs": [1]}

    def grade(self, problem, answer):
        if answer["pets"][1:] and answer["pets"][1]["size"] > 9:
            return Verdict({"answer": 0}, [Finding("big", "Too big.", ("pets", 1, "size"))])
        return Verdict({"answer": 1})


@hookimpl
def grader_kinds():
    return [FailingKind(), AllShapesKind()]
