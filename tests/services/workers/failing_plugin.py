"""A topic whose answers say how the plugin fails."""

import os
import re
import signal
import time
from pathlib import Path

from grader.api import Kind, Record, Text, Verdict, hookimpl


def run_instruction(instruction):
    verb, _, path = instruction.partition(" ")
    if path:
        Path(f"{path}.new").write_text(str(os.getpid()))
        Path(f"{path}.new").rename(path)
    match verb:
        case "raise":
            raise ZeroDivisionError("oops")
        case "interrupt":
            raise KeyboardInterrupt
        case "exit":
            os._exit(0)
        case "kill":
            os.kill(os.getpid(), signal.SIGTERM)
        case "sleep":
            time.sleep(1000)
        case "spin":
            re.match("(a*)*b", "a" * 100)
        case "print":
            print("NOISE", flush=True)
        case "wait":
            while Path(path).exists():
                time.sleep(0.01)


class FailingKind(Kind):
    """Runs the answer as an instruction."""

    name = "failing/obey"
    given = Record(dict, describe=Text().optional(""))
    example = "{}"

    def describe(self, problem):
        run_instruction(problem["describe"])
        return ["Say something."]

    def answer_shape(self, problem):
        return Text()

    def solve(self, problem):
        return "fine"

    def grade(self, problem, answer):
        run_instruction(answer)
        return Verdict({"answer": 1})

    def sketch(self, problem, answer):
        run_instruction(answer.partition("sketch-")[2])
        return ()


@hookimpl
def grader_kinds():
    return [FailingKind()]
