"""Which names are variables. A sheet states it under `variables`; it is never guessed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from grader.api import Unreadable, quote_input
from grader_lgg.solvers.terms import Term, list_variables

UPPERCASE, LOWERCASE = "uppercase", "lowercase"


class VariableConvention:
    """`setting` is `uppercase`, `lowercase`, or the names of the variables separated by spaces."""

    def __init__(self, setting: str) -> None:
        self.setting = setting
        self.is_prolog = setting == UPPERCASE
        self.stems = {UPPERCASE: "X Y Z W V U", LOWERCASE: "x y z w v u"}.get(setting, setting).split()

    def is_variable(self, name: str) -> bool:
        """Return True if `name` is a variable under this convention.

        >>> [VariableConvention(setting).is_variable("x2") for setting in ("uppercase", "x y", "y z")]
        [False, True, False]
        """
        if name[:1] == "_":
            return True
        if self.is_prolog:
            return name[:1].isupper()
        if self.setting == LOWERCASE:
            return name[:1].islower() and name not in ("true", "false")
        return name in self.stems or name.rstrip("0123456789₀₁₂₃₄₅₆₇₈₉_") in self.stems

    def iter_fresh_names(self, inputs: Iterable[Term]) -> Iterator[str]:
        """Yield variable names that `inputs` do not use."""
        used_names = set(list_variables(inputs))
        for number in count():
            for stem in self.stems:
                if (name := f"{stem}{number or ''}") not in used_names:
                    used_names.add(name)
                    yield name


get_convention = lru_cache(maxsize=64)(VariableConvention)


def parse_convention(names: tuple[str, ...]) -> VariableConvention:
    """Return the convention for the items of a sheet's `variables`."""
    if len(names) == 1 and (word := re.sub(r"[\s_-]", "", names[0].casefold())) in (UPPERCASE, LOWERCASE):
        return get_convention(word)
    for index, name in enumerate(names):
        if not (name.isalnum() and name[0].isalpha()) or len(name) > 3:
            raise Unreadable(
                f"{quote_input(name)} is not a valid value of `variables`. Write `uppercase`, `lowercase`, "
                "or names of up to 3 characters such as [x, y, z].",
                code="unknown-word",
                path=(index,),
            )
    return get_convention(" ".join(dict.fromkeys(names)))
