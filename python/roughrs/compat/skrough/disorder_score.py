"""The disorder that is left in the classes once rows are grouped by attributes."""

import math
from collections.abc import Iterable

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, encode, group, matrix, one_per_row
from roughrs.compat.skrough._scores import Disorder, check_epsilon, disorder, scorer
from roughrs.compat.skrough.structs.disorder_score_stats import DisorderScoreStats


def get_disorder_score_for_data(
    x: Array, x_counts: Array, y: Array, y_count: int, disorder_fun: Disorder, attrs: Positions | None = None
) -> float:
    """`attrs=None` is all attributes, and an empty list puts all rows in one group."""
    numbers, firsts = group(x, attrs)
    return disorder(numbers, len(firsts), y, y_count, disorder_fun)


def get_disorder_score_stats(
    x: Array,
    x_counts: Array,
    y: Array,
    y_count: int,
    disorder_fun: Disorder,
    increment_attrs: Iterable[Positions] | None = None,
    epsilon: float | None = None,
) -> DisorderScoreStats:
    """The score of no attributes, of all, and after each lot of `increment_attrs` joins those before it."""
    x = matrix(x)
    score, everything = scorer(encode(x), one_per_row(y, len(x)), y_count, disorder_fun), range(x.shape[1])
    stats = DisorderScoreStats(score([]), score(everything))
    if increment_attrs is not None:
        added: set[int] = set()
        stats.for_increment_attrs = []
        for attrs in increment_attrs:
            added.update(everything[attr] for attr in attrs)
            stats.for_increment_attrs.append(score(list(added)))
    if epsilon is not None:
        allowed = stats.total + check_epsilon(epsilon) * (stats.base - stats.total)
        stats.approx_threshold = math.nextafter(allowed, math.inf)
    return stats


explain_missing(__name__)
