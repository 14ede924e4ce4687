"""Answers that take no knowledge of the topic earn little, while partly right work keeps partial credit.

Not covered, because every answer is then a guess among a few options: the yes or no of `lgg/subsumes`, and
`lgg/reduce` with a single redundant literal or a body of fewer than five literals.
"""

from collections import Counter
from fractions import Fraction
from itertools import chain, count
from statistics import mean

import pytest

from grader.testing import pose
from grader_lgg.prolog.writer import write_clause, write_substitution, write_term
from grader_lgg.solvers.terms import BODY, HEAD, list_variables
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

STUDENT_COUNTS = {"lgg/reduce": 100, "lgg/subsumes": 100}
"""The kinds in which luck earns something need a larger sample."""


def is_constant(symbol):
    return not isinstance(symbol, str) and symbol[1] == 0 and symbol[0] != "[]"


def replace_each_constant(term):
    return tuple(f"V_{symbol[0]}" if is_constant(symbol) else symbol for symbol in term)


def replace_each_leaf(term):
    return tuple("_" if isinstance(symbol, str) or is_constant(symbol) else symbol for symbol in term)


def replace_each_argument(term):
    return (term[0], *(f"V{index}" for index in range(term[0][1])))


# Functions from one clause to another.


def copy_clause(clause):
    return clause


def drop_all_literals(clause):
    return ()


def keep_head(clause):
    return clause[:1]


def keep_general_head(clause):
    return [replace_each_constant(clause[0])]


def use_fresh_variables(clause):
    return list(map(replace_each_leaf, clause))


def use_one_variable(clause):
    return [(*literal[:2], *["X"] * literal[1][1]) for literal in clause]


def replace_constants(clause):
    return list(map(replace_each_constant, clause))


def keep_first_of_each_predicate(clause):
    return replace_constants({literal[:2]: literal for literal in reversed(clause)}.values())


def keep_last_of_each_predicate(clause):
    return replace_constants({literal[:2]: literal for literal in clause}.values())


def drop_literals_with_singletons(clause):
    counts = Counter(chain(*clause))
    return replace_constants(
        [clause[0], *(literal for literal in clause[1:] if all(counts[symbol] > 1 for symbol in literal[2:]))]
    )


def keep_literals_with_head_arguments(clause):
    return replace_constants(literal for literal in clause if set(literal[2:]) & set(clause[0][2:]))


def keep_literals_with_only_head_arguments(clause):
    return replace_constants(literal for literal in clause if set(literal[2:]) <= set(clause[0][2:]))


def drop_body_literals(*indices):
    def edit_input(clause):
        head, *body = replace_constants(clause)
        dropped = {index % len(body) for index in indices}
        return [head, *(literal for index, literal in enumerate(body) if index not in dropped)]

    edit_input.__name__ = f"drop_body_literals{list(indices)}"
    return edit_input


CLAUSE_EDITS = [
    copy_clause,
    drop_all_literals,
    keep_head,
    keep_general_head,
    use_fresh_variables,
    use_one_variable,
    replace_constants,
    keep_first_of_each_predicate,
    keep_last_of_each_predicate,
    drop_literals_with_singletons,
    keep_literals_with_head_arguments,
    keep_literals_with_only_head_arguments,
    *(drop_body_literals(index) for index in (0, 1, 2, 3, -2, -1)),
    *(drop_body_literals(*indices) for indices in [(0, 1), (-2, -1), (0, -1), (0, 1, 2), (-3, -2, -1)]),
]


def list_input_clauses(problem):
    if hasattr(problem, "examples"):
        return [(example, *problem.background) for example in problem.examples]
    return problem.clauses if hasattr(problem, "clauses") else [problem.clause]


def build_lgg_answer(question, text):
    """An empty substitution goes with the LGG, where one is asked for."""
    key = "clause" if question.kind.name == "lgg/reduce" else "lgg"
    if "substitution" in question.shape.fields:
        return f"{key}: {text}\nsubstitution: {{}}"
    return f"{key}: {text}"


def edit_input_clause(edit_input, index):
    def build_answer(question):
        clause = edit_input(list_input_clauses(question.problem)[index])
        return build_lgg_answer(question, write_clause(tuple(clause)))

    build_answer.__name__ = f"{edit_input.__name__}-input[{index}]"
    return build_answer


def concatenate_inputs(question):
    return build_lgg_answer(question, write_clause(tuple(chain(*list_input_clauses(question.problem)))))


def concatenate_generalised_inputs(question):
    literals = replace_constants(chain(*list_input_clauses(question.problem)))
    return build_lgg_answer(question, write_clause(tuple(literals)))


def list_each_predicate_once(question):
    numbers = count()
    predicates = dict.fromkeys(literal[:2] for literal in chain(*list_input_clauses(question.problem)))
    literals = [
        (*predicate, *(f"V{next(numbers)}" for _ in range(predicate[1][1]))) for predicate in predicates
    ]
    assert {literal[0] for literal in literals} == {HEAD, BODY}
    return build_lgg_answer(question, write_clause(tuple(literals)))


def edit_input_term(edit_input, index):
    def build_answer(question):
        return build_lgg_answer(question, write_term(edit_input(question.problem.terms[index])))

    build_answer.__name__ = f"{edit_input.__name__}-input[{index}]"
    return build_answer


def bind_lone_variable(question):
    values = ", ".join(map(write_term, question.problem.terms))
    return {"lgg": "X", "substitution": f"X/{{{values}}}"}


def list_constants(problem):
    return [(symbol,) for symbol in dict.fromkeys(chain(*problem.specific)) if is_constant(symbol)]


def build_yes_answer(problem, values):
    theta = dict(zip(list_variables(problem.general), values, strict=False))
    return {"subsumes": "yes", "substitution": write_substitution(theta)}


def bind_nothing(question):
    return build_yes_answer(question.problem, [])


def bind_identity(question):
    return build_yes_answer(question.problem, [(name,) for name in list_variables(question.problem.general)])


def bind_head_only(question):
    return build_yes_answer(question.problem, [(symbol,) for symbol in question.problem.specific[0][2:]])


def bind_all_to_one_constant(question):
    return build_yes_answer(question.problem, list_constants(question.problem)[:1] * 20)


def bind_in_order_of_occurrence(question):
    return build_yes_answer(question.problem, list_constants(question.problem))


def bind_in_alphabetical_order(question):
    return build_yes_answer(question.problem, sorted(list_constants(question.problem)))


def bind_head_then_in_reverse_order(question):
    constants, arity = list_constants(question.problem), question.problem.specific[0][1][1]
    return build_yes_answer(question.problem, constants[:arity] + constants[arity:][::-1])


LGG_OF_CLAUSES_STRATEGIES = [
    *(edit_input_clause(edit_input, index) for edit_input in CLAUSE_EDITS for index in (0, -1)),
    concatenate_inputs,
    concatenate_generalised_inputs,
    list_each_predicate_once,
]
STRATEGIES = {
    "lgg/terms": [
        bind_lone_variable,
        *(
            edit_input_term(edit_input, index)
            for edit_input in (tuple, replace_each_constant, replace_each_leaf, replace_each_argument)
            for index in (0, -1)
        ),
    ],
    "lgg/clauses": LGG_OF_CLAUSES_STRATEGIES,
    "lgg/relative": LGG_OF_CLAUSES_STRATEGIES,
    "lgg/reduce": [edit_input_clause(edit_input, 0) for edit_input in CLAUSE_EDITS],
    "lgg/subsumes": [
        bind_nothing,
        bind_identity,
        bind_head_only,
        bind_all_to_one_constant,
        bind_in_order_of_occurrence,
        bind_in_alphabetical_order,
        bind_head_then_in_reverse_order,
    ],
}
"""For each kind name, functions from a generated question to an answer that takes no knowledge.

Those of `lgg/subsumes` guess yes, so only their criterion `substitution` is bounded.
"""

SETTINGS = [
    ("lgg/terms", "{}", ""),
    ("lgg/terms", "{inputs: 3, lists: no, repeats: 0}", "ask: [lgg, substitution]"),
    ("lgg/terms", "{pairs: 1}", "ask: [lgg, substitution]"),
    ("lgg/clauses", "{}", ""),
    ("lgg/clauses", "{}", "form: reduced\nask: [lgg, substitution]"),
    ("lgg/clauses", "{inputs: 3}", ""),
    ("lgg/clauses", "{extra: 0}", ""),
    ("lgg/clauses", "{literals: 2, extra: 2}", ""),
    *(("lgg/relative", "{}", f"keep: {keep}") for keep in ("all", "nonground", "fewer_variables")),
    ("lgg/relative", "{}", ""),
    ("lgg/relative", "{examples: 3}", ""),
    ("lgg/reduce", "{}", ""),
    ("lgg/reduce", "{literals: 4, redundant: 2}", ""),
    ("lgg/reduce", "{literals: 2, redundant: 4}", ""),
    ("lgg/subsumes", "{}", ""),
    ("lgg/subsumes", "{answer: yes}", ""),
]


@pytest.mark.parametrize(("kind", "generate", "given"), SETTINGS)
def test_strategy_without_knowledge_earns_little_under_any_rubric(kind, generate, given):
    questions = generate_questions(kind, generate, given, STUDENT_COUNTS.get(kind, 20))
    means = {}
    for build_answer in STRATEGIES[kind]:
        credit = measure_mean_credit(build_answer, questions)
        if kind != "lgg/subsumes":
            means[build_answer.__name__, "credit"] = credit
        if not credit:
            continue
        results = [question.check(build_answer(question)) for question in questions]
        for name in results[0].criteria.keys() - {"subsumes"}:
            means[build_answer.__name__, name] = mean(Fraction(result.criteria[name]) for result in results)
    assert not {key: round(float(value), 2) for key, value in means.items() if value > MAX_MEAN_CREDIT}


@pytest.mark.parametrize(
    ("kept_count", "credit"), [(3, 0), (2, Fraction(1, 18)), (1, Fraction(2, 9)), (0, 1)]
)
def test_each_dropped_redundant_literal_earns_more(kept_count, credit):
    core, redundant = "h(X) :- e(X, Y), m(Y)", [", e(X, A)", ", e(B, Y)", ", m(C)"]
    question = pose("lgg/reduce", {"clause": core + "".join(redundant)})
    assert question.check({"clause": core + "".join(redundant[:kept_count])}).credit == credit
