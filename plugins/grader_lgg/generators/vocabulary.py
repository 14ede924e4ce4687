"""The names that generated problems are made of, in the sheet's convention for variables."""

from collections.abc import Mapping
from itertools import islice

from grader.api import SeededRandom, TextTree
from grader_lgg.prolog.variables import LOWERCASE, UPPERCASE, parse_convention
from grader_lgg.solvers.terms import Functor, Term

CONSTANTS = ["a", "b", "c", "d", "e", "i", "j", "m", "n", "o"]
FUNCTIONS = ["f", "g", "h", "k"]
PREDICATES = ["p", "q", "r", "s", "t"]


class Vocabulary:
    """Each list is shuffled, so its first few names differ from student to student."""

    def __init__(self, fixed: Mapping[str, TextTree], dice: SeededRandom) -> None:
        setting = fixed.get("variables", UPPERCASE)
        names = setting.split(",") if isinstance(setting, str) else setting
        self.convention = parse_convention(tuple(str(name).strip() for name in names))
        self.constants: list[Term] = [(self.make_constant(name),) for name in dice.shuffle_items(CONSTANTS)]
        self.functions = dice.shuffle_items(FUNCTIONS)
        self.predicates = [self.make_predicate(name) for name in dice.shuffle_items(PREDICATES)]

    def make_constant(self, name: str) -> Functor:
        """Return `name` as a constant, capitalised if it would otherwise be a variable."""
        return name.capitalize() if self.convention.is_variable(name) else name, 0

    def make_predicate(self, name: str) -> str:
        """Return `name` as a predicate, capitalised if variables are lowercase."""
        return name.capitalize() if self.convention.setting == LOWERCASE else name

    def list_variables(self, count: int) -> list[Term]:
        """Return the first `count` variables of the convention."""
        return [(name,) for name in islice(self.convention.iter_fresh_names([]), count)]


def build_compound(name: str, *arguments: Term) -> Term:
    """Return the term `name(*arguments)`."""
    return ((name, len(arguments)), *(symbol for argument in arguments for symbol in argument))
