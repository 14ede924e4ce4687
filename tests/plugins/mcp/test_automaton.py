import copy
import random
from itertools import product

import pytest

from grader.testing import SheetError, check_conformance, pose
from grader_mcp.kinds import automaton
from tests.oracles.boolean import get_codes

KIND = "mcp/automaton"
PARITY = {
    "alphabet": ["a", "b"],
    "start": "even",
    "accept": ["odd"],
    "next": {"even": {"a": "odd", "b": "even"}, "odd": {"a": "even", "b": "odd"}},
}
ENDS_IN_A = PARITY | {"next": {state: {"a": "odd", "b": "even"} for state in ("even", "odd")}}
NOTHING = {"alphabet": ["a"], "start": "q", "accept": [], "next": {"q": {"a": "q"}}}


def make_unit(threshold, *excite, inhibit=()):
    return {"excite": list(excite), "inhibit": list(inhibit), "threshold": threshold}


def is_wrong(given, net, word, then):
    """Run the automaton and the net by their definitions."""
    state, on = given["start"], set(net.get("initially", ()))
    for symbol in word:
        state = given["next"][state][symbol]
    for symbol in (*word, *then):
        active = on | {symbol} | {f"not {other}" for other in given["alphabet"] if other != symbol}
        on = {
            name
            for name, unit in net["units"].items()
            if not active & set(unit.get("inhibit", ()))
            and sum(line in active for line in unit["excite"]) >= int(unit["threshold"])
        }
    return (net.get("output", list(net["units"])[-1]) in on) != (state in given["accept"])


def find_shortest_failure(given, net, max_length):
    for length in range(max_length + 1):
        for symbols in product(given["alphabet"], repeat=length + int(net.get("delay", 0))):
            if is_wrong(given, net, symbols[:length], symbols[length:]):
                return length
    return None


def check_net(given, net):
    result = pose(KIND, given).check(net)
    if result.status == "wrong":
        assert is_wrong(given, net, **result.findings[0].witness)
    return result


def draw_automaton(rng):
    states, alphabet = ["p", "q", "r"][: rng.randint(1, 3)], ["0", "1"][: rng.choice([1, 2, 2])]
    return {
        "alphabet": alphabet,
        "start": rng.choice(states),
        "accept": [state for state in states if rng.random() < 0.5],
        "next": {state: {symbol: rng.choice(states) for symbol in alphabet} for state in states},
        "inverted_inputs": "yes",
    }


def mutate_net(rng, given, net):
    net = copy.deepcopy(net)
    lines = [*net["units"], *given["alphabet"], "not 0"]
    unit = rng.choice(list(net["units"].values()))
    field = rng.choice(["excite", "inhibit", "threshold", "delay", "initially"])
    if field in ("excite", "inhibit"):
        unit[field] = [*unit.get(field, ()), rng.choice(lines)]
    elif field == "initially":
        net[field] = [*net[field], rng.choice(list(net["units"]))]
    else:
        (unit if field == "threshold" else net)[field] = rng.randint(0, 3)
    return net


def test_verdict_on_mutated_solution_matches_brute_force():
    rng, statuses = random.Random(1), []
    for _ in range(60):
        given = draw_automaton(rng)
        solution = pose(KIND, given).solution
        assert find_shortest_failure(given, solution, 5) is None
        for _ in range(3):
            net = mutate_net(rng, given, solution)
            result = check_net(given, net)
            found = len(result.findings[0].witness["word"]) if result.status == "wrong" else None
            assert found == find_shortest_failure(given, net, max(5, found or 0)), (given, net)
            statuses.append(result.status)
    assert min(statuses.count("correct"), statuses.count("wrong")) > 30


def test_other_constructions_are_correct():
    assert check_net(ENDS_IN_A, {"units": {"y": make_unit(1, "a")}}).status == "correct"
    late = {
        "units": {"y": make_unit(1, "g"), "g": make_unit(1, "h"), "h": make_unit(0, inhibit=["b"])},
        "output": "y",
        "delay": 2,
    }
    assert check_net(ENDS_IN_A, late).status == "correct"


def test_failure_on_one_long_word_is_found():
    """Two rings of coprime lengths meet only after their product of ticks."""
    units = {
        f"r{size}_{index}": make_unit(1, f"r{size}_{(index - 1) % size}")
        for size in (31, 37)
        for index in range(size)
    }
    net = {"units": units | {"y": make_unit(2, "r31_30", "r37_36")}, "initially": ["r31_0", "r37_0"]}
    result = check_net(NOTHING, net)
    assert len(result.findings[0].witness["word"]) == 31 * 37
    assert len(result.findings[0].message) < 400


def test_search_past_its_budget_is_undecided(monkeypatch):
    monkeypatch.setattr(automaton, "MAX_STEPS", 10_000)
    register = {"s0": make_unit(1, "a")} | {
        f"s{index}": make_unit(1, f"s{index - 1}") for index in range(1, 30)
    }
    assert (
        check_net(ENDS_IN_A, {"units": register | {"y": make_unit(31, *["a"] * 31, "s29")}}).status
        == "undecided"
    )
    assert check_net(ENDS_IN_A, {"units": register | {"y": make_unit(1, "b", "s29")}}).status == "wrong"
    assert check_net(ENDS_IN_A, {"units": register | {"y": make_unit(1, "a")}}).status == "correct"


def test_common_mistake_is_diagnosed():
    solution = pose(KIND, PARITY).solution
    assert get_codes(check_net(PARITY, solution | {"delay": 0}))[1] == "wrong-delay"
    assert get_codes(check_net(PARITY, solution | {"initially": []}))[1] == "wrong-initially"
    negated = {"units": {"y": make_unit(1, "b")}, "initially": ["y"]}
    assert get_codes(check_net(ENDS_IN_A, negated))[1] == "output-negated"
    peeking = {"units": {"h": make_unit(1, "a"), "y": make_unit(2, "h", "b")}, "delay": 1}
    assert get_codes(check_net(ENDS_IN_A, peeking))[1] == "depends-on-later-symbols"


def test_wrong_output_on_empty_word_is_found():
    result = check_net(ENDS_IN_A, {"units": {"y": make_unit(1, "a")}, "initially": ["y"]})
    assert result.findings[0].witness["word"] == []


@pytest.mark.parametrize("delay", [0, 1, 1000])
@pytest.mark.parametrize("unit", [make_unit(0), make_unit(1), make_unit(1, "a"), make_unit(1, "y")])
def test_constant_or_copy_earns_nothing_at_any_delay(unit, delay):
    assert check_net(PARITY, {"units": {"y": unit}, "delay": delay}).credit == 0


@pytest.mark.parametrize(
    "net",
    [
        {"units": {"y": make_unit(1, "c")}},
        {"units": {"y": make_unit(1, "not a")}},
        {"units": {"a": make_unit(1, "b")}},
        {"units": {"y": make_unit(1, "a")}, "initially": ["a"]},
        {"units": {"y": make_unit(1, "a")}, "delay": -1},
        {"units": {"y": make_unit(1, "a")}, "delay": 10**9},
    ],
)
def test_malformed_net_has_status_invalid(net):
    assert check_net(PARITY, net).status == "invalid"


def test_solution_avoids_the_names_of_symbols():
    symbols = ["y", "begin", "q_y"]
    given = {"alphabet": symbols, "start": "q", "accept": ["q"], "next": {"q": dict.fromkeys(symbols, "q")}}
    assert find_shortest_failure(given, pose(KIND, given).solution, 3) is None


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"start": "evn"}, "unknown-name"),
        ({"accept": ["x"]}, "unknown-name"),
        ({"alphabet": ["a", "b", "c"]}, "missing-transition"),
        ({"alphabet": ["a"]}, "unknown-name"),
        ({"alphabet": ["a", "b", "a"]}, "repeated-name"),
    ],
)
def test_invalid_automaton_is_a_sheet_error(changes, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, PARITY | changes)
    assert error.value.findings[0].code == code


def test_generated_automata_differ_and_keep_a_fixed_alphabet():
    questions = [pose(KIND, {"alphabet": [0, 1]}, generate={}, student=f"s{n}") for n in range(20)]
    assert [question.check(questions[0].solution).status for question in questions].count("wrong") >= 18


def test_kind_satisfies_contract():
    check_conformance(automaton.AutomatonKind())
