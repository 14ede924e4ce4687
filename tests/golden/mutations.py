"""Deterministic small edits of an answer, which is a tree of dicts, lists and strings."""

import re
from hashlib import sha256

TOKEN = re.compile(r"-?\d+(?:[./]\d+)?|[A-Za-z_]\w*|[<>]=?|\+")
REPLACEMENTS = {
    "and": "or",
    "or": "and",
    "not": "",
    "yes": "no",
    "no": "yes",
    "+": "-",
    "<": "<=",
    "<=": ">=",
    ">": "<",
    ">=": ">",
}


def select_mutations(answer, count):
    """Return `count` pairs of a description and an edited answer, in an order that looks random."""
    mutations = dict(generate_mutations(answer))
    descriptions = sorted(mutations, key=lambda description: sha256(description.encode()).digest())
    return [(description, mutations[description]) for description in descriptions[:count]]


def generate_mutations(node, path=""):
    """Yield a description and a copy of `node` for each deleted item, deleted line or replaced token."""
    if isinstance(node, str):
        yield from _mutate_text(node, path)
        return
    items = node if isinstance(node, dict) else dict(enumerate(node))
    for key, child in items.items():
        child_path = f"{path}/{key}"
        edits = [(f"{child_path} deleted", {other: items[other] for other in items if other != key})]
        edits += [(label, items | {key: edited}) for label, edited in generate_mutations(child, child_path)]
        for description, edited in edits:
            yield description, edited if isinstance(node, dict) else list(edited.values())


def _mutate_text(text, path):
    lines = text.splitlines(keepends=True)
    for index in range(1, len(lines)):
        yield f"{path} line {index + 1} deleted", "".join(lines[:index] + lines[index + 1 :])
    tokens = TOKEN.findall(text)
    for match in TOKEN.finditer(text):
        for replacement in _list_replacements(match[0], tokens):
            edited = text[: match.start()] + replacement + text[match.end() :]
            yield f"{path}@{match.start()} {match[0]} -> {replacement}".strip(), edited


def _list_replacements(token, tokens):
    if token in REPLACEMENTS:
        return [REPLACEMENTS[token]]
    if token[0] in "-0123456789":
        negated = token[1:] if token.startswith("-") else f"-{token}"
        return [negated, "2" if token == "1" else "1"]
    names = [other for other in tokens if other[0].isalpha() and other not in (token, *REPLACEMENTS)]
    similar_names = [name for name in names if name[0].isupper() == token[0].isupper()]
    return similar_names[:1] or ["V" if token[0].isupper() else "x1"]
