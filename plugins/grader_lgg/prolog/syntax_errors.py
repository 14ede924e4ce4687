"""The cause of a syntax error and its likely correction, inferred from the tokens around it."""

from collections.abc import Sequence

from grader.api import Message, quote_input
from grader_lgg.prolog.operators import CONNECTIVES, INFIX, PREFIX
from grader_lgg.prolog.tokens import SIGNS, UNCLOSED_COMMENT

TEXT_AFTER_FULL_STOP = Message(
    "There is more text after the full stop. Remove it, or replace it with a comma."
)

_CLOSERS = (")", "]", "}")
_MISPLACED_NEGATION = Message("A negation sign is only allowed before a literal of a clause.")
_INTENDED_OPERATORS = {"<=": "=<", "!=": "\\=", "&": ",", "&&": ",", ":--": ":-", "<--": ":-", "-:": ":-"}


def describe_nesting_limit(limit: int) -> str:
    """Say that brackets are nested more than `limit` deep."""
    return Message("The brackets exceed the limit of {limit:,} levels of nesting.", limit=limit)


def describe_priority_conflict(operator: str) -> str:
    """Say that the priority of `operator` does not allow it here."""
    return Message(
        "{operator} cannot be combined with the operator before it. Add brackets to group them.",
        operator=quote_input(operator),
    )


def describe_missing_term(tokens: Sequence[str], index: int) -> str:
    """Say why no term starts at token `index`."""
    token, previous = tokens[index], tokens[index - 1] if index else ""
    if token not in ("", ".", ",", "|", *_CLOSERS):
        return _describe_invalid_character(token)
    if not previous and not token:
        return Message("There is no term here.")
    if not previous:
        return Message("A term cannot start with {token}. Remove it.", token=quote_input(token))
    if previous.endswith("(") and token == ")":
        return Message("These brackets are empty. Write an argument between them, or remove them.")
    if previous.endswith(("(", "[", "{")):
        return Message("A term is missing after {token}. Add one.", token=quote_input(previous))
    return Message(
        "A term is missing after {token}. Add one, or remove the {token}.", token=quote_input(previous)
    )


def describe_unexpected_token(tokens: Sequence[str], index: int, closer: str) -> str:
    """Say why token `index` cannot follow a complete term. `closer` is the expected bracket, or ""."""
    token, previous = tokens[index], tokens[index - 1]
    if token in ("", ".") and closer:
        return Message("A bracket is not closed. Add `{closer}`.", closer=closer)
    if token in (*_CLOSERS, ",", "|"):
        return _describe_unexpected_delimiter(token, closer)
    if token == "(" and previous[0].isalpha():
        return Message(
            "No space is allowed between a name and its bracket. Write {corrected}.",
            corrected=quote_input(previous + "("),
        )
    if token[0] in "'’" and previous[-1].isalnum():
        return Message(
            "A name cannot contain a prime (`'`). Write {corrected}. "
            "If a quoted atom starts here, add a comma.",
            corrected=quote_input(previous + "1"),
        )
    if token.startswith("/*"):
        return UNCLOSED_COMMENT
    if token[0] in SIGNS and not token[1:2].isdigit():
        return _describe_unknown_operator(token.removesuffix("("))
    if not (token[0].isalnum() or token[0] in "_([{'\"‘“!-"):
        return _describe_invalid_character(token)
    if previous == "not":
        return Message("`not` is not an operator. Write its argument in brackets, as in `not(p(X))`.")
    if previous == "~":
        return _MISPLACED_NEGATION
    return Message(
        "A comma or an operator is missing between {previous} and {token}. Add one.",
        previous=quote_input(previous),
        token=quote_input(token),
    )


def _describe_unexpected_delimiter(token: str, closer: str) -> str:
    if token in _CLOSERS and closer:
        return Message(
            "`{token}` does not match the open bracket. Close that with `{closer}` first.",
            token=token,
            closer=closer,
        )
    if token in _CLOSERS:
        return Message(
            "`{token}` has no opening bracket. Remove it, or add the opening bracket.", token=token
        )
    if closer == "]":
        return Message(
            "Only one term, the tail of the list, can follow `|`. Move the other terms before `|`."
        )
    return Message(
        "`{token}` follows the last bracket. Write everything inside one pair of brackets, or use none.",
        token=token,
    )


def _describe_unknown_operator(signs: str) -> str:
    operator = quote_input(signs)
    for length in range(min(len(signs) - 1, 4), 0, -1):
        if signs[:length] in INFIX and signs[length:] in PREFIX:
            corrected = quote_input(f"{signs[:length]} {signs[length:]}")
            return Message(
                "{operator} is read as one name. Write {corrected}.", operator=operator, corrected=corrected
            )
    if intended := _INTENDED_OPERATORS.get(signs):
        return Message(
            "{operator} is not an operator. Write `{intended}`.", operator=operator, intended=intended
        )
    return Message("{operator} is not an operator. Replace it with a comma, or remove it.", operator=operator)


def _describe_invalid_character(character: str) -> str:
    if character == "¬":
        return _MISPLACED_NEGATION
    if character in CONNECTIVES:
        return Message(
            "`{connective}` is only allowed between the literals of a clause. Write `{operator}`.",
            connective=character,
            operator=CONNECTIVES[character],
        )
    if character.isprintable():
        return Message(
            "{character} cannot be part of a term. Remove it, or write it in a quoted atom.",
            character=quote_input(character),
        )
    return Message(
        "The invisible character {code_point} cannot be part of a term. "
        "Remove it, or write it in a quoted atom.",
        code_point=f"U+{ord(character[0]):04X}",
    )
