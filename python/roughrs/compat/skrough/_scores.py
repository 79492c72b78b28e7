"""The disorder of subsets of attributes."""

from collections.abc import Callable, Sequence

import numpy as np

from roughrs import _core
from roughrs.compat._groups import Array, are_mostly_zero, class_counts, occurring_counts
from roughrs.compat.skrough.disorder_measures import conflicts_count, entropy, gini_impurity

Disorder = Callable[[Array, int], float]

# Granularity is the count of conflicts times a constant, so the two lead a search alike.
MEASURES: dict[Disorder, str] = {entropy: "entropy", gini_impurity: "gini", conflicts_count: "granularity"}


def measure_name(disorder_fun: Disorder) -> str | None:
    """The core's name for it, unless it is the user's own."""
    return next((name for known, name in MEASURES.items() if known is disorder_fun), None)


def disorder(numbers: Array, groups: int, y: Array, y_count: int, disorder_fun: Disorder) -> float:
    """Of rows in numbered groups."""
    if not are_mostly_zero(groups, y_count, len(numbers)) or not measure_name(disorder_fun):
        return disorder_fun(class_counts(numbers, groups, y, y_count), len(numbers))
    # Our measures add up over groups and ignore which class is which, so groups of as many classes form a matrix.
    owners, _, counts = occurring_counts(numbers, y, y_count)
    widths = np.bincount(owners)[owners]
    found, sizes = np.unique(widths, return_counts=True)
    lots = np.split(counts[widths.argsort(kind="stable")], sizes.cumsum()[:-1])
    return sum(disorder_fun(lot.reshape(-1, width), len(numbers)) for lot, width in zip(lots, found, strict=True))


def scorer(columns: _core.Columns, y: Array, y_count: int, disorder_fun: Disorder) -> Callable[[Sequence[int]], float]:
    """A function from positions among `columns` to their score."""

    def score(attrs: Sequence[int]) -> float:
        numbers, firsts = _core.group_rows(columns.take(attrs), len(y))
        return disorder(numbers, len(firsts), y, y_count, disorder_fun)

    return score


def without_each(attrs: Sequence[int]) -> list[list[int]]:
    return [[other for other in attrs if other != attr] for attr in attrs]


def check_epsilon(epsilon: float) -> float:
    if not 0 <= epsilon <= 1:
        raise ValueError(f"`epsilon` must be a number from 0 to 1, not {epsilon!r}")
    return epsilon
