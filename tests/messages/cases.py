"""The golden problems of a kind, with answers that cause many different findings."""

from grader.testing import pose
from tests.golden.grading import MUTATION_COUNT, dump_flow, load_problems
from tests.golden.mutations import select_mutations


def pose_problems(kind):
    for problem in load_problems(kind):
        keys = {"generate": problem.generate} if problem.generate else {}
        yield pose(kind, problem.given, **keys), [answer.text for answer in problem.answers]


def pose_cases(kind):
    for instance, answers in pose_problems(kind):
        mutations = [mutated for _, mutated in select_mutations(instance.solution, MUTATION_COUNT)]
        yield instance, [*answers, *map(dump_flow, [instance.solution, *mutations])]
