"""Settings, random draws and fairness checks for generators of small Boolean problems."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from grader.api import Field, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.backend import build_input_columns, build_truth_tables
from grader.toolkit.boolean.formula import apply_operator
from grader.toolkit.boolean.normal_forms import CNF, Group, NormalForm, extract_groups
from grader.toolkit.boolean.target import TargetFunction, make_input_names
from grader.toolkit.boolean.threshold_gates import Literal


def make_inputs_setting(default: int, minimum: int = 3, maximum: int = 8) -> Field:
    """Return the generator setting for the number of inputs."""
    return Whole(minimum, maximum).optional(default, "The number of inputs, unless `given` names them.")


def make_growing_inputs_setting(default: int, group_setting: str, maximum: int = 8) -> Field:
    """Return an `inputs` setting whose default grows with `group_setting`, so that groups do not repeat."""
    return Whole(3, maximum).optional(
        None,
        f"The number of inputs, unless `given` names them. The default is {default}, or one for each of "
        f"the `{group_setting}` if that is more.",
    )


def choose_input_names(count: int, fixed: Mapping[str, TextTree], *, use_letters: bool = False) -> list[str]:
    """Return the `inputs` of `fixed`, or else `count` default names."""
    if names := fixed.get("inputs"):
        return names.replace(",", " ").split() if isinstance(names, str) else list(map(str, names))
    return list("ABCDEFGHIJKLMNOP"[:count] if use_letters else make_input_names(count))


def draw_groups(inputs: Sequence[str], count: int, width: int, random: SeededRandom) -> list[Group]:
    """Draw `count` groups with alternately `width` and `width` − 1 literals, and at least two."""
    # A group that contains every input can nearly always be merged with another.
    groups, width = [], min(width, len(inputs) - 1)
    for index in range(count):
        names = sorted(random.sample_items(inputs, max(2, width - index % 2)), key=inputs.index)
        groups.append(tuple(Literal(name, random.draw_integer(1, 5) <= 2) for name in names))
    return random.shuffle_items(groups)


def uses_every_input(target: TargetFunction) -> bool:
    """Return True if the output of `target` depends on each of its inputs."""
    on, input_count = target.row_masks[0], len(target.inputs)
    strides = [1 << shift for shift in reversed(range(input_count))]
    return all(
        (on & column) >> stride != on & ~column
        for column, stride in zip(build_input_columns(input_count), strides, strict=True)
    )


def has_varied_signs(target: TargetFunction, form: NormalForm) -> bool:
    """Return True if the units of the groups need different biases. That is assumed for 4 or more groups."""
    groups = extract_groups(target.formula, form) or []
    # A clause's bias depends on its negated literals, and a term's on its positive ones.
    counts = {sum(literal.negated == (form is CNF) for literal in group) for group in groups}
    return len(groups) > 3 or len(counts) > 1


def is_irredundant(target: TargetFunction, form: NormalForm, group_count: int) -> bool:
    """Return True if the formula has `group_count` groups, and changes without any one group or literal."""
    groups = extract_groups(target.formula, form) or []
    backend, columns = build_truth_tables(target.inputs)
    tables = [form.evaluate_group(backend, group, columns) for group in groups]
    for index, group in enumerate(groups):
        others = tables[:index] + tables[index + 1 :]
        subgroups = combinations(group, len(group) - 1)
        variants = [others, *([*others, form.evaluate_group(backend, part, columns)] for part in subgroups)]
        if any(apply_operator(backend, form.outer, variant) == target.row_masks[0] for variant in variants):
            return False
    return len(groups) == group_count
