"""Formats quoted input and lists for use as message parameters."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

from grader.messages.message import Message, join_texts


def quote_input(text: str, max_length: int = 60) -> str:
    r"""Return `text` as inline code, on one line and truncated to `max_length` characters.

    >>> quote_input("f(a,\n  b)"), quote_input("abcdef", 4)
    ('`f(a, b)`', '`abc…`')
    """
    if isinstance(text, Message):
        return Message("`{word}`", word=text)
    text = " ".join(text[: 4 * max_length].split())
    return f"`{text if len(text) <= max_length else text[: max_length - 1] + '…'}`"


def listing(words: Iterable[str], conjunction: str = "and", max_count: int = 12) -> str:
    """Join `words` with commas and `conjunction`. Words after the first `max_count` are only counted.

    >>> listing(["a", "b", "c"], "or"), listing("abcd", max_count=2)
    ('a, b or c', 'a, b and 2 more')
    """
    words = list(words)
    if len(words) > max_count:
        words[max_count:] = [Message("{count:,} more", count=len(words) - max_count)]
    if len(words) < 2:
        return words[0] if words else ""
    first, last = join_texts(", ", words[:-1]), words[-1]
    if conjunction == "and":
        return Message("{first} and {last}", first=first, last=last)
    if conjunction == "or":
        return Message("{first} or {last}", first=first, last=last)
    return Message("{first} {conjunction} {last}", first=first, conjunction=conjunction, last=last)


def suggest_spelling(word: str, known_words: Iterable[str]) -> Message:
    """Return a sentence that suggests the known word nearest to `word`, or else lists all of them.

    >>> suggest_spelling("Wieghts", ["weights", "bias"])
    'Did you mean `weights`?'
    """
    known_words = list(known_words)
    by_spelling = {known.casefold(): known for known in known_words[:1000]}
    if matches := get_close_matches(word[:100].casefold(), by_spelling, 1):
        return Message("Did you mean {word}?", word=quote_input(by_spelling[matches[0]]))
    if not known_words:
        return Message("None is expected here.")
    return Message("Expected {words}.", words=listing(map(quote_input, known_words), "or"))
