"""Terms as nested tuples and the textbook's definitions by brute force. Nothing here uses the plugin.

A variable is a string, and any other term is `(name, *arguments)`. A clause is a list of `(is_head, atom)`.
"""

from itertools import combinations, product


def write_tree(tree):
    if isinstance(tree, str):
        return tree
    name, *arguments = tree
    return f"{name}({','.join(map(write_tree, arguments))})" if arguments else name


def write_clause(clause):
    heads = ";".join(write_tree(atom) for is_head, atom in clause if is_head)
    body = ",".join(write_tree(atom) for is_head, atom in clause if not is_head)
    return f"{heads} :- {body or 'true'}".strip()


def iter_subterms(tree):
    yield tree
    if not isinstance(tree, str):
        for argument in tree[1:]:
            yield from iter_subterms(argument)


def list_variables(clause):
    return sorted(
        {subterm for _, atom in clause for subterm in iter_subterms(atom) if isinstance(subterm, str)}
    )


def apply_substitution(tree, theta):
    return (
        theta.get(tree, tree)
        if isinstance(tree, str)
        else (tree[0], *(apply_substitution(argument, theta) for argument in tree[1:]))
    )


def extend_match(theta, pattern, tree):
    if isinstance(pattern, str):
        return {**theta, pattern: tree} if theta.get(pattern, tree) == tree else None
    if isinstance(tree, str) or (pattern[0], len(pattern)) != (tree[0], len(tree)):
        return None
    for pair in zip(pattern[1:], tree[1:], strict=True):
        theta = None if theta is None else extend_match(theta, *pair)
    return theta


def subsumes(general, specific, theta=None):
    if not general:
        return True

    def list_extensions(literal):
        extensions = (
            extend_match(theta or {}, literal[1], atom) for sign, atom in specific if sign == literal[0]
        )
        return [extension for extension in extensions if extension is not None]

    most_constrained, *rest = sorted(general, key=lambda literal: len(list_extensions(literal)))
    return any(subsumes(rest, specific, extension) for extension in list_extensions(most_constrained))


def is_reduced(clause):
    return not any(
        subsumes(clause, [literal for literal in clause if literal != dropped]) for dropped in clause
    )


def are_equivalent(first, second):
    return subsumes(first, second) and subsumes(second, first)


def compute_reduced_size(clause):
    """Return the size of the smallest subset that the clause subsumes."""
    clause = list(dict.fromkeys(clause))
    sizes = range(len(clause) + 1)
    return next(size for size in sizes if any(subsumes(clause, part) for part in combinations(clause, size)))


def compute_lgg(trees, table):
    first = trees[0]
    if all(not isinstance(tree, str) and (tree[0], len(tree)) == (first[0], len(first)) for tree in trees):
        return (
            first[0],
            *(compute_lgg(column, table) for column in zip(*(tree[1:] for tree in trees), strict=True)),
        )
    return table.setdefault(tuple(trees), f"G{len(table)}")


def compute_clause_lgg(clauses):
    table = {}
    return [
        (chosen[0][0], compute_lgg([atom for _, atom in chosen], table))
        for chosen in product(*clauses)
        if len({(sign, atom[0], len(atom)) for sign, atom in chosen}) == 1
    ]


def draw_term(rng, depth, leaves=(("a",), ("b",), ("1",), "X", "Y")):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(leaves)
    name, arity = rng.choice([("f", 2), ("f", 2), ("f", 1), ("g", 1), ("'[|]'", 2)])
    return (name, *(draw_term(rng, depth - 1, leaves) for _ in range(arity)))


def draw_similar_terms(rng, count):
    """Return instances of one pattern, so that they share structure and repeat pairs."""
    pattern = draw_term(rng, 3, [("a",), "P", "Q", "R"])
    return [
        apply_substitution(pattern, {name: draw_term(rng, rng.randrange(2)) for name in "PQR"})
        for _ in range(count)
    ]


def draw_clause(rng, size, leaves=(("a",), ("b",), "X", "Y", "Z", "W")):
    def draw_argument():
        return ("f", rng.choice(leaves)) if rng.random() < 0.1 else rng.choice(leaves)

    def draw_atom():
        return ("p", draw_argument(), draw_argument()) if rng.random() < 0.75 else ("q", draw_argument())

    return list(dict.fromkeys((rng.random() < 0.2, draw_atom()) for _ in range(size)))


def mutate_clause(rng, clause):
    """Return the clause with a literal dropped or added, a subterm replaced, or no change."""
    clause, names = list(clause), [*list_variables(clause), "N", "M", ("a",)]

    def mutate_tree(tree):
        if isinstance(tree, str) or len(tree) == 1 or rng.random() < 0.2:
            return rng.choice(names)
        index = rng.randrange(1, len(tree))
        return (*tree[:index], mutate_tree(tree[index]), *tree[index + 1 :])

    operation = rng.randrange(4)
    if clause and operation:
        sign, atom = (
            clause[rng.randrange(len(clause))] if operation == 1 else clause.pop(rng.randrange(len(clause)))
        )
        if operation < 3:
            index = rng.randrange(1, len(atom))
            clause.append((sign, (*atom[:index], mutate_tree(atom[index]), *atom[index + 1 :])))
    rng.shuffle(clause)
    return list(dict.fromkeys(clause))
