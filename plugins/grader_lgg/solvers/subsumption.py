"""θ-subsumption as a constraint search: each literal needs an image, and each variable one value."""

from collections.abc import Iterable, Sequence

from grader.api import Budget
from grader_lgg.solvers.clause_index import ClauseIndex, VariableDomain, check_clause_size
from grader_lgg.solvers.matching import match_term
from grader_lgg.solvers.terms import Clause, Literal, Term, number_variables

MAX_STEPS = 40_000_000
"""Up to about five seconds of search."""

MAX_PROPAGATED_IMAGES = 32
"""A literal with more candidate images constrains its variables too little to repay propagation."""


def create_budget(steps: int = MAX_STEPS) -> Budget:
    """Return the step limit of one verdict."""
    return Budget(steps, "The search for a substitution")


class SubsumptionSearch:
    """The candidate images of each literal of a clause, and the candidate values of each variable.

    Step costs never depend on the caches of `target`, so a verdict does not depend on earlier answers.
    """

    def __init__(self, clause: Clause, target: ClauseIndex, budget: Budget) -> None:
        check_clause_size(clause)
        self.target, self.budget = target, budget
        self.images: list[int] = []
        self.variables_in: list[list[tuple[int, VariableDomain]]] = []
        self.literals_with: list[list[tuple[int, VariableDomain]]] = []
        self.failure_counts = [1] * len(clause)
        self.trail: list[tuple[list[int], int, int]] = []
        variable_indices: dict[str, int] = {}
        charged_skeletons = set()
        for index, literal in enumerate(clause):
            skeleton, names = number_variables(literal)
            matches = target.find_matches(literal, skeleton, len(names))
            budget.spend(4 * len(literal) + 40 + (0 if skeleton in charged_skeletons else matches.cost))
            charged_skeletons.add(skeleton)
            variables = []
            for name, domain in zip(names, matches.domains, strict=False):
                if name not in variable_indices:
                    variable_indices[name] = len(variable_indices)
                    self.literals_with.append([])
                self.literals_with[variable_indices[name]].append((index, domain))
                variables.append((variable_indices[name], domain))
            self.images.append(matches.literals)
            self.variables_in.append(variables)
        self.values = [-1] * len(variable_indices)

    def propagate_all(self) -> bool:
        """Propagate from every literal, fewest images first. Return False if a literal has no image left."""
        images = self.images
        by_size = sorted(range(len(images)), key=lambda index: -images[index].bit_count())
        return all(images) and self._propagate_changes(dict.fromkeys(by_size))

    def restrict_images(self, literals: Iterable[int], allowed: int) -> bool:
        """Restrict `literals` to the `allowed` images. Return False if a literal has no image left."""
        images = self.images
        changed: dict[int, None] = {}
        for index in literals:
            if (remaining := images[index] & allowed) != images[index]:
                if not remaining:
                    return False
                self.trail.append((images, index, images[index]))
                images[index], changed[index] = remaining, None
        return self._propagate_changes(changed)

    def _propagate_changes(self, changed: dict[int, None]) -> bool:
        """Restore arc consistency between the images of literals and the values of variables."""
        images, values, trail, step_cost = self.images, self.values, self.trail, self.target.step_cost
        while changed:
            index = changed.popitem()[0]
            open_images = images[index]
            if (size := open_images.bit_count()) > MAX_PROPAGATED_IMAGES:
                continue
            steps = 4
            for variable, domain in self.variables_in[index]:
                steps += 1 + size // 2
                remaining = values[variable] & domain.values_in[open_images]
                if remaining == values[variable]:
                    continue
                trail.append((values, variable, values[variable]))
                values[variable] = remaining
                others = self.literals_with[variable]
                steps += 2 * len(others) + remaining.bit_count()
                for other, other_domain in others:
                    narrowed = images[other] & other_domain.literals_with[remaining]
                    if narrowed != images[other]:
                        if not narrowed:
                            self.failure_counts[index] += 1
                            self.failure_counts[other] += 1
                            self.budget.spend(steps * step_cost)
                            return False
                        trail.append((images, other, images[other]))
                        images[other], changed[other] = narrowed, None
            self.budget.spend(steps * step_cost)
        return True

    def undo_changes(self, trail_length: int) -> None:
        """Backtrack to the state in which the trail had `trail_length` entries."""
        trail = self.trail
        while len(trail) > trail_length:
            masks, index, old_mask = trail.pop()
            masks[index] = old_mask

    def is_decided(self, variable: int) -> bool:
        """Return True if `variable` has at most one candidate value."""
        remaining = self.values[variable]
        return not remaining & (remaining - 1)

    def find_component(self, literals: Iterable[int]) -> list[int]:
        """Return `literals` and all that undecided variables connect to them: an independent subproblem."""
        component = list(literals)
        visited_literals, visited_variables = set(component), set()
        for index in component:
            for variable, _ in self.variables_in[index]:
                if variable not in visited_variables and not self.is_decided(variable):
                    visited_variables.add(variable)
                    neighbours = [
                        other for other, _ in self.literals_with[variable] if other not in visited_literals
                    ]
                    visited_literals.update(neighbours)
                    component += neighbours
        self.budget.spend(8 * len(component) * self.target.step_cost)
        return component

    def assign_images(self, literals: Sequence[int]) -> bool:
        """Backtrack until each of `literals` has one image. Few images and many failures give priority."""
        images, failure_counts = self.images, self.failure_counts
        choices: list[tuple[int, int, int]] = []
        while True:
            self.budget.spend((20 + len(literals)) * self.target.step_cost)
            undecided = [
                (size / failure_counts[index], index)
                for index in literals
                if (size := images[index].bit_count()) > 1
            ]
            if not undecided:
                return True
            index = min(undecided)[1]
            image = images[index] & -images[index]
            choices.append((len(self.trail), index, image))
            is_consistent = self.restrict_images([index], image)
            while not is_consistent:
                if not choices:
                    return False
                trail_length, index, image = choices.pop()
                self.undo_changes(trail_length)
                is_consistent = self.restrict_images([index], ~image)

    def get_image(self, index: int) -> int:
        """Return the index in the target of the image that literal `index` was assigned."""
        return self.images[index].bit_length() - 1


def _find_images(general: Clause, specific: ClauseIndex, budget: Budget) -> list[Literal] | None:
    """Return the image of each literal under some θ with `general`θ ⊆ `specific`, or None."""
    search = SubsumptionSearch(general, specific, budget)
    if not search.propagate_all():
        return None
    for index, images in enumerate(search.images):
        if images & (images - 1):
            search.trail.clear()
            if not search.assign_images(search.find_component([index])):
                return None
    return [specific.clause[search.get_image(index)] for index in range(len(general))]


def subsumes(general: Clause, specific: ClauseIndex, budget: Budget) -> bool:
    """Return True if there is a θ with `general`θ ⊆ `specific`."""
    return _find_images(general, specific, budget) is not None


def find_substitution(general: Clause, specific: ClauseIndex, budget: Budget) -> dict[str, Term] | None:
    """Return a θ with `general`θ ⊆ `specific`, or None."""
    images = _find_images(general, specific, budget)
    return None if images is None else match_literals(general, images)


def match_literals(literals: Iterable[Literal], images: Iterable[Literal]) -> dict[str, Term]:
    """Return the θ that maps each of `literals` to its image. One must exist."""
    theta: dict[str, Term] = {}
    for literal, image in zip(literals, images, strict=True):
        theta |= match_term(literal, image) or {}
    return theta
