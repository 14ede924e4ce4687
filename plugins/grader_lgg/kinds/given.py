"""How a sheet states terms and clauses. They are resolved last, because `variables` decides their meaning."""

from collections.abc import Callable, Sequence

from grader.api import Choice, Field, ListOf, Notation, Text, Unreadable
from grader_lgg.kinds.notations import may_be_one_clause, strip_curly_quotes
from grader_lgg.prolog.clauses import parse_clause, parse_clause_or_term
from grader_lgg.prolog.parser import parse_term
from grader_lgg.prolog.variables import UPPERCASE, VariableConvention, get_convention, parse_convention
from grader_lgg.solvers.terms import Clause


class UnresolvedText[T]:
    """Text with valid syntax, whose meaning still depends on which names are variables."""

    def __init__(self, text: str, parse: Callable[[str, VariableConvention], T]) -> None:
        self.text, self._parse = strip_curly_quotes(text), parse
        try:
            self._prolog_value: T | None = parse(self.text, get_convention(UPPERCASE))
        except Unreadable:
            self._prolog_value = None
            parse(self.text, get_convention(""))

    def resolve_variables(self, convention: VariableConvention, *path: str | int) -> T:
        """Return the value under `convention`. An error is reported at `path`."""
        if convention.is_prolog and self._prolog_value is not None:
            return self._prolog_value
        try:
            return self._parse(self.text, convention)
        except Unreadable as error:
            message = error.finding.message
            if convention.is_prolog:
                message += " If your course writes variables in lowercase, set `variables`."
            raise Unreadable(
                message, code=error.finding.code, path=path, blocks=error.finding.blocks
            ) from None


def resolve_texts[T](
    texts: Sequence[UnresolvedText[T]], convention: VariableConvention, key: str
) -> tuple[T, ...]:
    """Return the values of the items of the list `key` under `convention`."""
    return tuple(text.resolve_variables(convention, key, index) for index, text in enumerate(texts))


def make_ask_field(main_part: str, default: tuple[str, ...]) -> Field:
    """Return the field `ask`, which lists `main_part` and optionally `substitution`."""

    def check_parts(parts: tuple[str, ...]) -> tuple[str, ...]:
        if main_part not in parts:
            raise Unreadable(
                f"`{main_part}` must be asked for: the substitution is only marked together with it."
            )
        return parts

    shape = ListOf(Choice(main_part, "substitution"), least=1).refine(Notation("lgg/ask", check_parts, tuple))
    return shape.optional(default, f"The parts to submit: `[{main_part}]` or `[{main_part}, substitution]`.")


GIVEN_TERM = Text(long=True).refine(Notation("lgg/given-term", lambda text: UnresolvedText(text, parse_term)))
GIVEN_CLAUSE = Text(long=True).refine(
    Notation("lgg/given-clause", lambda text: UnresolvedText(text, parse_clause))
)
GIVEN_CLAUSE_OR_TERM = Text(long=True).refine(
    Notation("lgg/given-clause-or-term", lambda text: UnresolvedText(text, parse_clause_or_term))
)
_LISTED_CLAUSE: Notation[str, UnresolvedText[Clause]] = Notation(
    "lgg/listed-clause", lambda text: UnresolvedText(text, parse_clause), may_be_one_item=may_be_one_clause
)
GIVEN_CLAUSES = ListOf(Text(long=True).refine(_LISTED_CLAUSE), least=2, split_at_periods=True)
VARIABLES = (
    ListOf(Text(), least=1)
    .refine(Notation("lgg/variables", parse_convention, lambda convention: tuple(convention.setting.split())))
    .optional(
        get_convention(UPPERCASE),
        "Which names are variables: `uppercase` as in Prolog; `lowercase` as in `Knows(John, x)`; "
        "or a list such as `[x, y, z]`, each with or without a number after it, as in `P(x1, a)`.",
    )
)
