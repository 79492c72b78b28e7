"""Significance, the core, reducts and the greedy search, each by evaluating whole subsets."""

from dataclasses import dataclass
from itertools import combinations

from .measures import COUNT_PAIRS, HIGHER_IS_BETTER, IGNORE_MODEL, loss_of
from .models import Classical, Losses
from .relations import Fuzzy
from .space import Space


@dataclass(frozen=True)
class Reduction:
    attributes: tuple
    steps: tuple  # Of (action, attribute, the measure's value after the step).
    reached: bool


def default_measure(relation, model):
    if isinstance(model, Losses):
        return "cost"
    if model not in (None, Classical()):
        return "balanced_coverage"
    return "dependency" if isinstance(relation, Fuzzy) else "entropy"


class Problem:
    def __init__(self, table, relation=None, model=None, measure=None, exclude=()):
        self.table, self.relation, self.model = table, relation, model
        self.measure = measure or default_measure(relation, model)
        self.attributes = tuple(name for name in table.attributes if name not in exclude)
        self._losses = {}

    def loss(self, subset):
        key = frozenset(subset)
        if key not in self._losses:
            ordered = [name for name in self.table.attributes if name in key]
            self._losses[key] = loss_of(Space(self.table, ordered, self.relation, self.model), self.measure)
        return self._losses[key]

    def value(self, subset):
        return 1 - self.loss(subset) if self.measure in HIGHER_IS_BETTER else self.loss(subset)

    def inner(self, name, subset):
        return self.loss(_without(subset, name)) - self.loss(subset)

    def outer(self, name, subset):
        return self.loss(subset) - self.loss([*subset, name])

    def target(self, tolerance=0.0):
        full = self.loss(self.attributes)
        return max(full, full + tolerance * (self.loss(()) - full))

    def reaches(self, subset, target):
        floor = 1e-15
        if self.measure in COUNT_PAIRS:
            # One pair of rows weighs 1 / n², which the usual floor would swallow on a long table.
            floor = min(floor, max(1e-20, 0.01 / self.table.total**2))
        elif self.measure == "cost":
            floor *= self.model.unit()
        return self.loss(subset) <= target + 1e-12 * abs(target) + floor

    def core(self):
        return tuple(
            name for name in self.attributes if not self.reaches(_without(self.attributes, name), self.target())
        )

    def is_reduct(self, subset, tolerance=0.0):
        target = self.target(tolerance)
        return self.reaches(subset, target) and not any(self.reaches(_without(subset, name), target) for name in subset)

    def all_reducts(self):
        """By size, then in column order."""
        sizes = range(len(self.attributes) + 1)
        return [subset for size in sizes for subset in combinations(self.attributes, size) if self.is_reduct(subset)]

    def is_misled(self):
        """Whether the model makes no attributes at all do strictly better than all of them."""
        has_model = self.model not in (None, Classical()) and self.measure not in IGNORE_MODEL
        return has_model and not self.reaches(self.attributes, self.loss(()))

    def reduce(self, tolerance=0.0, max_size=None, include=(), start="empty"):
        if self.is_misled():
            raise ValueError(f"{self.measure} is better with no attributes than with all of them")
        target = self.target(tolerance)
        chosen, steps = [], []

        def step(action, name):
            if action == "drop":
                chosen.remove(name)
            else:
                chosen.append(name)
            steps.append((action, name, self.value(chosen)))

        for name in include:
            step("include", name)
        for name in self.core() if start == "core" else ():
            if name not in chosen:
                step("core", name)
        if max_size is not None and len(chosen) > max_size:
            raise ValueError("there are more attributes to start from than max_size")
        while not self.reaches(chosen, target):
            if len(chosen) == max_size:
                return Reduction(tuple(chosen), tuple(steps), reached=False)
            step("add", self._best_addition(chosen))

        # Under a measure that is not monotone, one drop can make room for another that was refused before.
        size_before = None
        while size_before != len(chosen):
            size_before = len(chosen)
            for name in chosen[::-1]:
                if name not in include and self.reaches(_without(chosen, name), target):
                    step("drop", name)
        return Reduction(tuple(chosen), tuple(steps), reached=True)

    def _best_addition(self, chosen):
        candidates = [name for name in self.attributes if name not in chosen]
        least = min(self.loss([*chosen, name]) for name in candidates)
        return next(name for name in candidates if self.reaches([*chosen, name], least))


def _without(subset, name):
    return [other for other in subset if other != name]
