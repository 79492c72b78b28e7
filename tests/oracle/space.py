"""An approximation space: the granules that a relation makes of a table, and what a model makes of them."""

from collections import defaultdict
from functools import cached_property
from math import fsum

from .models import Classical
from .relations import Equivalence


class Granule:
    """The class counts of one granule. Absent classes have no entry."""

    def __init__(self, table, degrees):
        parts = defaultdict(list)
        for row, degree in degrees:
            if degree > 0:
                parts[table.decision[row]].append(degree * table.weights[row])
        self.counts = {label: fsum(weights) for label, weights in parts.items()}
        self.size = fsum(self.counts.values())


class Space:
    """Concepts and approximations are lists with one membership per row."""

    def __init__(self, table, attributes=None, relation=None, model=None):
        self.table = table
        self.attributes = table.attributes if attributes is None else tuple(attributes)
        self.relation = relation or Equivalence()
        self.model = model or Classical()

    @cached_property
    def matrix(self):
        return self.relation.matrix(self.table, self.attributes)

    @cached_property
    def granules(self):
        """One per row."""
        return self.granules_by_grouping() if self.is_partition else self.granules_by_matrix()

    @property
    def is_partition(self):
        return self.relation == Equivalence(missing="value")

    def granules_by_matrix(self):
        return [Granule(self.table, enumerate(degrees)) for degrees in self.matrix]

    def granules_by_grouping(self):
        """The same for a partition, in linear time, so that long tables can be checked."""
        columns = [self.table.columns[name] for name in self.attributes]
        keys = list(zip(*columns, strict=True)) if columns else [()] * len(self.table.rows)
        blocks = defaultdict(list)
        for row, key in enumerate(keys):
            blocks[key].append((row, 1))
        granules = {key: Granule(self.table, block) for key, block in blocks.items()}
        return [granules[key] for key in keys]

    def granularity(self):
        return self.table.mean(granule.size for granule in self.granules) / self.table.total

    def probability(self, concept):
        return [
            self.table.size(degree * share for degree, share in zip(degrees, concept, strict=True)) / granule.size
            for degrees, granule in zip(self.matrix, self.granules, strict=True)
        ]

    def lower(self, concept):
        return self.model.lower(self, concept)

    def upper(self, concept):
        return self.model.upper(self, concept)

    def boundary(self, concept):
        return [high - low for low, high in zip(self.lower(concept), self.upper(concept), strict=True)]

    def negative(self, concept):
        return [1 - high for high in self.upper(concept)]

    def accuracy(self, concept, alpha=None, beta=None):
        lower, upper = _cut(self.lower(concept), alpha), _cut(self.upper(concept), beta)
        return self.table.size(lower) / self.table.size(upper) if any(upper) else 1.0

    def roughness(self, concept, alpha=None, beta=None):
        return 1 - self.accuracy(concept, alpha, beta)

    def per_class(self, approximate):
        return [approximate(self.table.members(label)) for label in self.table.classes]

    def positive_region(self):
        return _union(self.per_class(self.lower))

    def boundary_region(self):
        return _union(self.per_class(self.boundary))

    def negative_region(self):
        return [1 - share for share in _union([self.positive_region(), self.boundary_region()])]


def _union(sets):
    return [max(shares) for shares in zip(*sets, strict=True)]


def _cut(memberships, level):
    return memberships if level is None else [int(share >= level - 1e-12) for share in memberships]
