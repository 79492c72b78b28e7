"""The disorder of subsets of attributes."""

from collections.abc import Callable, Sequence

from roughrs import _core
from roughrs.compat._groups import Array, class_counts

Disorder = Callable[[Array, int], float]


def scorer(columns: _core.Columns, y: Array, y_count: int, disorder_fun: Disorder) -> Callable[[Sequence[int]], float]:
    """A function from positions among `columns` to their score."""

    def score(attrs: Sequence[int]) -> float:
        numbers, firsts = _core.group_rows(columns.take(attrs), len(y))
        return disorder_fun(class_counts(numbers, len(firsts), y, y_count), len(y))

    return score


def without_each(attrs: Sequence[int]) -> list[list[int]]:
    return [[other for other in attrs if other != attr] for attr in attrs]


def check_epsilon(epsilon: float) -> float:
    if not 0 <= epsilon <= 1:
        raise ValueError(f"`epsilon` must be a number from 0 to 1, not {epsilon!r}")
    return epsilon
