"""mcp/automaton: a recurrent net that recognises the words of a finite automaton."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import override

from grader.api import (
    Block,
    Budget,
    FieldPath,
    Finding,
    Frame,
    Kind,
    ListOf,
    MapOf,
    Message,
    NetEditor,
    NetInputs,
    Record,
    Shape,
    Text,
    Undecided,
    Verdict,
    listing,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.threshold.readings import grade_with_fallback
from grader_mcp.generators.automaton import AutomatonGenerator
from grader_mcp.kinds.notations import INVERTED_INPUTS, make_recurrent_net_shape
from grader_mcp.messages import automaton as messages
from grader_mcp.messages import counterexamples
from grader_mcp.messages.diagrams import YOUR_NET, build_recurrent_diagram
from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.minsky import build_minsky_net
from grader_mcp.solvers.problems import AutomatonProblem
from grader_mcp.solvers.product_search import ProductSearch
from grader_mcp.solvers.recurrent import RecurrentNet, RecurrentNetSimulator
lazy from grader_mcp.messages.frames import make_net_editor, simulate_recurrent_net

MAX_STEPS = 30_000_000
_MAX_DIAGNOSIS_STEPS = 200_000
_MAX_REPORTED_STATES = 20
_SEARCH_NAME = Message("The search through the net's states")


class AutomatonKind(Kind[AutomatonProblem, RecurrentNet]):
    """Give a net of McCulloch-Pitts units, cycles allowed, that accepts the words of a finite automaton.

    The net has an input line for each symbol, and exactly one is active at each tick. At tick t every unit
    reads the line of symbol t and the units' values of tick t − 1. For every word of length L ≥ 0, the output
    at tick L + `delay` must say whether the word is accepted, whatever symbols follow. That is decided for
    all words, and the witness is a shortest one.

    Limits: a `delay` of 10,000. Past 10,000 units, or 30,000,000 steps through the net's states, the answer
    is undecided.
    """

    name = "mcp/automaton"
    given = Record(
        AutomatonProblem,
        alphabet=ListOf(Text(), least=1).about("The symbols, which also name the net's input lines."),
        start=Text().about("The first state."),
        accept=ListOf(Text()).about("The accepting states."),
        next=MapOf(MapOf(Text(), key="symbol"), key="state").about(
            "For each state, the next state for each symbol: {even: {a: odd, b: even}, …}."
        ),
        inverted_inputs=INVERTED_INPUTS,
    )
    example = """\
alphabet: [a, b]
start: none
accept: [two]
next:
  none: {a: one, b: none}
  one: {a: two, b: none}
  two: {a: two, b: two}
"""
    criteria = {"language": Message("the output is right for every word")}
    codes = {
        "wrong-word": "the output is wrong for the word shown, a shortest one",
        "wrong-delay": "the net is right with another delay",
        "wrong-initially": "the net is right if one unit more or less is on at tick 0",
        "output-negated": "the output is on exactly for the words that are rejected",
        "depends-on-later-symbols": "the output for a word depends on the symbols after it",
    }
    generator = AutomatonGenerator()

    @override
    def verify(self, problem: AutomatonProblem) -> list[Finding]:
        return [*_check_symbols(problem), *islice(_check_states(problem), _MAX_REPORTED_STATES)]

    @override
    def describe(self, problem: AutomatonProblem) -> list[Block]:
        return messages.describe_problem(problem, inverted=problem.inverted)

    @override
    def answer_shape(self, problem: AutomatonProblem) -> Shape[RecurrentNet]:
        return make_recurrent_net_shape(problem.alphabet, inverted=problem.inverted)

    @override
    def solve(self, problem: AutomatonProblem) -> RecurrentNet:
        return build_minsky_net(problem).net

    @override
    def explain(self, problem: AutomatonProblem) -> list[Block]:
        return messages.explain_solution(problem, build_minsky_net(problem))

    @override
    def grade(self, problem: AutomatonProblem, answer: RecurrentNet) -> Verdict:
        return grade_with_fallback(partial(_grade_net, problem), answer, answer.fallback)

    @override
    def sketch(self, problem: AutomatonProblem, answer: RecurrentNet) -> list[Block]:
        return build_recurrent_diagram(answer, YOUR_NET)

    @override
    def get_editor(self, problem: AutomatonProblem) -> NetEditor:
        return make_net_editor(problem.alphabet, inverted=problem.inverted, is_recurrent=True)

    @override
    def simulate(self, problem: AutomatonProblem, answer: RecurrentNet, inputs: NetInputs) -> list[Frame]:
        return simulate_recurrent_net(answer, problem.alphabet, inputs)


def _check_symbols(automaton: Automaton) -> Iterator[Finding]:
    alphabet = automaton.alphabet
    for symbol, count in Counter(alphabet).items():
        if count > 1:
            yield Finding(
                "repeated-name", f"The symbol {quote_input(symbol)} is listed twice.", ("alphabet",)
            )
    for state, successors in automaton.transitions.items():
        if missing := [quote_input(symbol) for symbol in alphabet if symbol not in successors]:
            message = (
                f"The state {quote_input(state)} has no next state for {listing(missing)}. "
                "To reject all further symbols, add a state that leads only to itself."
            )
            yield Finding("missing-transition", message, ("next", state))
        for symbol in successors:
            if symbol not in alphabet:
                message = (
                    f"{quote_input(symbol)} is not in the alphabet. {suggest_spelling(symbol, alphabet)}"
                )
                yield Finding("unknown-name", message, ("next", state, symbol))


def _check_states(automaton: Automaton) -> Iterator[Finding]:
    references: list[tuple[str, FieldPath]] = [(automaton.start, ("start",))]
    references += [(state, ("accept", index)) for index, state in enumerate(automaton.accepting)]
    for state, successors in automaton.transitions.items():
        references += [(successor, ("next", state, symbol)) for symbol, successor in successors.items()]
    for state, path in references:
        if state not in automaton.transitions:
            suggestion = suggest_spelling(state, automaton.transitions)
            message = f"The state {quote_input(state)} has no entry under `next`. {suggestion}"
            yield Finding("unknown-name", message, path)


def _grade_net(automaton: Automaton, net: RecurrentNet) -> Verdict:
    simulator = RecurrentNetSimulator(net, automaton.alphabet)
    search = ProductSearch(automaton, simulator, net.delay, Budget(MAX_STEPS, _SEARCH_NAME))
    if not (example := search.find_counterexample(simulator.start)):
        return Verdict({"language": 1})
    findings = [counterexamples.report_counterexample(automaton, net, simulator, example)]
    with suppress(Undecided):
        findings += _diagnose_net(automaton, net, simulator, example.word)
    return Verdict({"language": 0}, findings)


def _diagnose_net(
    automaton: Automaton, net: RecurrentNet, simulator: RecurrentNetSimulator, word: list[int]
) -> list[Finding]:
    """Report the common mistake, if any, that makes `net` wrong on `word`."""
    budget = Budget(_MAX_DIAGNOSIS_STEPS, _SEARCH_NAME)

    def create_search(delay: int = net.delay) -> ProductSearch:
        return ProductSearch(automaton, simulator, delay, budget)

    for delay in sorted({0, 1, 2, net.delay + 1, max(0, net.delay - 1)} - {net.delay}):
        if not create_search(delay).find_counterexample(simulator.start):
            return [counterexamples.report_wrong_delay(is_too_early=delay > net.delay)]
    if not create_search().find_counterexample(simulator.start, is_negated=True):
        return [counterexamples.report_negated_output(net.output)]
    if not all(create_search().find_counterexample(simulator.start ^ bit) for bit in simulator.bits.values()):
        return [counterexamples.WRONG_INITIALLY]
    is_rejected = (
        automaton.trace_states([automaton.alphabet[index] for index in word])[-1] not in automaton.accepting
    )
    # A suffix that contradicts the opposite verdict gives the correct output.
    if create_search().find_wrong_suffix(simulator.trace_states(word)[-1], expected=is_rejected) is not None:
        return [counterexamples.DEPENDS_ON_LATER_SYMBOLS]
    return []
