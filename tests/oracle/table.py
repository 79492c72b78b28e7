"""A table as lists."""

from collections import Counter
from math import fsum


class Table:
    """Columns by name, with None for a missing cell.

    A column is nominal if it holds text or is named in `nominal`. Rows of weight 0 are dropped at once.
    With no decision, every row is a class.
    """

    def __init__(self, columns, decision=None, weights=None, nominal=()):
        rows = range(len(next(iter(columns.values()))))
        decision = list(rows if decision is None else decision)
        if weights is None:
            weights = [1] * len(rows)
        elif weights == "balanced":
            sizes = Counter(decision)
            weights = [len(rows) / (len(sizes) * sizes[label]) for label in decision]
        kept = [row for row in rows if weights[row] > 0]

        text = {name for name, cells in columns.items() if any(isinstance(cell, str) for cell in cells)}
        self.nominal = text | set(nominal)
        self.columns = {name: [cells[row] for row in kept] for name, cells in columns.items()}
        self.attributes = tuple(columns)
        self.decision = [decision[row] for row in kept]
        self.classes = tuple(dict.fromkeys(self.decision))
        self.weights = [weights[row] for row in kept]
        self.rows = range(len(kept))
        self.total = fsum(self.weights)

    def members(self, label):
        """A class as one membership per row."""
        return [int(own == label) for own in self.decision]

    def size(self, memberships):
        return fsum(weight * share for weight, share in zip(self.weights, memberships, strict=True))

    def mean(self, values):
        return self.size(values) / self.total
