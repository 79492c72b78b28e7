"""Relations. Each compares two rows on one attribute, then joins the comparisons over a subset."""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, fsum, inf, prod

from .scales import scaled_gap

DEFAULT_RADIUS = 0.15
ROUNDING = 1e-12
POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": inf}


def _what_is_left(lost):
    """1 - `lost`, but 0 where only rounding would be left."""
    return 1 - lost if 1 - lost > ROUNDING else 0.0


SIMILARITIES = {
    "linear": _what_is_left,
    "gaussian": lambda gap: exp(-gap * gap / 2) if gap * gap / 2 < 708 else 0.0,  # Past that, floats run out.
}
COMBINATIONS = {
    "lukasiewicz": lambda degrees: _what_is_left(fsum(1 - degree for degree in degrees)),
    "min": min,
    "product": prod,
    "mean": lambda degrees: _what_is_left(fsum(1 - degree for degree in degrees) / len(degrees)),
}
TNORMS = {
    "min": min,
    "product": lambda a, b: a * b,
    "lukasiewicz": lambda a, b: max(0.0, fsum([a, b, -1])),
}
IMPLICATORS = {
    "kleene-dienes": lambda a, b: max(1 - a, b),
    "lukasiewicz": lambda a, b: min(1.0, 1 - a + b),
    "reichenbach": lambda a, b: 1 - a + a * b,
    "godel": lambda a, b: 1.0 if a <= b * (1 + ROUNDING) else b,
    "goguen": lambda a, b: 1.0 if a <= b else b / a,
}


@lru_cache(maxsize=256)
def _gaps(table, name, scale, missing, fuzzy=False):
    """The gap between every two rows on one attribute. A scale of None asks for equal values."""
    cells = table.columns[name]
    exact = scale is None or name in table.nominal
    between = None if exact else scaled_gap(cells, table.weights, scale, fuzzy)

    def gap(a, b):
        if a == b:
            return 0.0
        if a is None or b is None:
            return 0.0 if missing == "any" else inf
        return inf if exact else between(a, b)

    distinct = set(cells)
    rows = {a: [gap(a, b) for b in cells] for a in distinct}
    return [rows[a] for a in cells]


class Relation:
    tnorm = "min"
    implicator = "kleene-dienes"

    def matrix(self, table, attributes):
        if not attributes:
            return [[1] * len(table.rows) for _ in table.rows]
        compared = [self.compare(table, name) for name in attributes]
        return [[self.join(parts) for parts in zip(*(part[x] for part in compared), strict=True)] for x in table.rows]


@dataclass(frozen=True)
class Equivalence(Relation):
    missing: str = "value"

    def compare(self, table, name):
        return _gaps(table, name, None, self.missing)

    def join(self, gaps):
        return int(not any(gaps))


@dataclass(frozen=True)
class Neighborhood(Relation):
    radius: float | dict = DEFAULT_RADIUS
    metric: str | float = "chebyshev"
    scale: str = "auto"
    missing: str = "value"

    def compare(self, table, name):
        """Gaps in units of the column's radius."""
        radius = self.radius.get(name, DEFAULT_RADIUS) if isinstance(self.radius, dict) else self.radius
        if radius == 0:
            return _gaps(table, name, None, self.missing)
        return [[gap / radius for gap in row] for row in _gaps(table, name, self.scale, self.missing)]

    def join(self, gaps):
        power = POWERS.get(self.metric, self.metric)
        distance = max(gaps)
        if power != inf and 0 < distance < inf:
            # Dividing by the largest gap keeps high powers from overflowing.
            distance *= fsum((gap / distance) ** power for gap in gaps) ** (1 / power)
        return int(distance <= 1 + 1e-9)


@dataclass(frozen=True)
class Fuzzy(Relation):
    similarity: str = "linear"
    scale: str = "auto"
    combine: str = "lukasiewicz"
    tnorm: str = "min"
    implicator: str = "kleene-dienes"
    missing: str = "value"

    def compare(self, table, name):
        similarity = SIMILARITIES[self.similarity]
        return [[similarity(gap) for gap in row] for row in _gaps(table, name, self.scale, self.missing, True)]

    def join(self, degrees):
        return COMBINATIONS[self.combine](degrees)
