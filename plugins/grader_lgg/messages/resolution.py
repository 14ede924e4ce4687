"""The question, the findings and the worked solution of lgg/inverse-resolution."""

from collections.abc import Iterable, Sequence

from grader.api import Block, Code, FieldPath, Finding, Message, PluralMessage, join_sentences, quote_input
from grader_lgg.messages.questions import CLAUSE_SYNTAX, adapt_example, describe_convention
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import (
    MAX_SHOWN_SYMBOLS,
    abbreviate_term,
    quote_term,
    write_clause,
    write_substitution,
)
from grader_lgg.solvers.terms import Clause, Literal
lazy from grader_lgg.solvers.inverse_resolution import Derivation

_MAX_SHOWN_LITERALS = 50

TOO_GENERAL = Message(
    "One resolvent θ-subsumes R, but R does not θ-subsume it. It is too general: a literal is missing, or "
    "a variable is not bound. The variables of the two clauses are renamed apart before the step."
)
SEVERAL_PAIRS = Message("One resolution step removes one pair of complementary literals, not several pairs.")


def describe_problem(
    resolvent: Clause, parent: Clause | None, count: int, convention: VariableConvention
) -> list[Block]:
    """Return the question."""
    clauses = f"R:  {write_clause(resolvent)}"
    task: str = Message("Give two clauses that have the resolvent R. Neither may be a tautology.")
    if parent is not None:
        clauses += f"\nP:  {write_clause(parent)}"
        task = PluralMessage(
            "Give {count} clause that, resolved with the parent P, has the resolvent R.",
            "Give {count} clauses, each of which, resolved with the parent P, has the resolvent R. "
            "No two of your clauses may be θ-equivalent.",
            count=count,
        )
    rules = Message(
        "The two clauses are renamed apart, and then resolved in one step with a most general unifier. "
        "The literal that is resolved upon may be a factor of several literals of its clause. "
        "The result must be θ-equivalent to R: each must θ-subsume the other."
    )
    return [task, Code(clauses), rules, join_sentences(CLAUSE_SYNTAX, describe_convention(convention))]


def describe_field(convention: VariableConvention) -> str:
    """Describe the answer."""
    return Message("Clauses such as {example}.", example=adapt_example("`k(X) :- m(X, Y), n(Y)`", convention))


def explain_derivations(derivations: Iterable[Derivation], *, has_parent: bool) -> list[Block]:
    """Return the worked solution: the method, and the resolution step that confirms each clause."""
    blocks: list[Block] = [
        Message(
            "Choose a literal L of P, and a substitution θ that maps the other literals of P into R. "
            "Add the negation of Lθ to R. You may then remove literals that P supplies, or replace terms by "
            "variables, as long as the resolvent stays the same."
        )
        if has_parent
        else Message(
            "Divide the literals of R between two clauses. Add a new atom to the body of one and to the "
            "head of the other. Its arguments are the variables that the two clauses share."
        )
    ]
    for derivation in derivations:
        step = derivation.step
        lines = [_abbreviate_clause(clause) for clause in (derivation.clause, derivation.parent)]
        blocks += [
            Message(
                "Resolve the first two clauses upon {literal} with the unifier {unifier}:",
                literal=quote_term(step.literals[0]),
                unifier=quote_input(write_substitution(step.unification.build_unifier()), 200),
            ),
            Code(
                "\n".join([*lines, "─" * min(40, max(map(len, lines))), _abbreviate_clause(step.resolvent)])
            ),
        ]
    return blocks


def report_wrong_resolvents(code: str, detail: str, resolvents: Sequence[Clause], path: FieldPath) -> Finding:
    """Report that the two clauses have `resolvents`, and that none of their resolvents is R."""
    texts = list(map(_abbreviate_clause, resolvents))
    message = Message("No resolvent of the two clauses is θ-equivalent to R.")
    blocks: list[Block] = [Message("Resolving them gives:"), Code("\n".join(texts))]
    return Finding(code, join_sentences(message, detail), path, {"resolvents": texts}, blocks)


def report_no_resolvent(same_sign: Literal | None, path: FieldPath) -> Finding:
    """Report clauses without a resolvent. `same_sign` would resolve if it had the other sign."""
    message = Message(
        "The two clauses have no resolvent: no head literal of one unifies with a body literal of the other."
    )
    if same_sign is None:
        return Finding("no-resolvent", message, path, {"resolvents": []})
    detail = Message(
        "{literal} has the same sign as the literal that it unifies with.", literal=quote_term(same_sign)
    )
    witness = {"resolvents": [], "literal": abbreviate_term(same_sign)}
    return Finding("same-sign", join_sentences(message, detail), path, witness)


def report_tautology(literal: Literal, path: FieldPath) -> Finding:
    """Report a parent that has `literal` with both signs."""
    message = Message(
        "This clause is a tautology: it has {literal} in its head and in its body.",
        literal=quote_term(literal),
    )
    return Finding("tautology", message, path, {"literal": abbreviate_term(literal)})


def report_equivalent_clauses(index: int, earlier_index: int) -> Finding:
    """Report a correct clause that repeats an earlier one."""
    message = Message(
        "Clause {number} is θ-equivalent to clause {earlier}, so only one of them counts. "
        "Other variable names, another order or a redundant literal do not make a new clause.",
        number=index + 1,
        earlier=earlier_index + 1,
    )
    return Finding(
        "equivalent-clauses", message, ("clauses", index), {"clauses": [earlier_index + 1, index + 1]}
    )


def report_clause_count(found: int, expected: int) -> Finding:
    """Report too few clauses."""
    message = Message(
        "The question asks for {expected} clauses, but you give {found}.", expected=expected, found=found
    )
    return Finding("too-few-clauses", message, ("clauses",), {"expected": expected, "found": found})


def _abbreviate_clause(clause: Clause) -> str:
    text = write_clause(tuple(literal[:MAX_SHOWN_SYMBOLS] for literal in clause[:_MAX_SHOWN_LITERALS]))
    return f"{text} …" if len(clause) > _MAX_SHOWN_LITERALS else text
