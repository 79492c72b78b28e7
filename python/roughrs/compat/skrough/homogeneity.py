"""Groups of one class, and groups of several."""

import numpy as np

from roughrs import _core
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, are_mixed, class_counts, encode, group


def get_homogeneity(distribution: Array) -> Array:
    """For each group, 1 if it holds at most one class, else 0."""
    return _core.groups_purity(distribution)


def get_heterogeneity(distribution: Array) -> Array:
    """For each group, 0 if it holds at most one class, else a bit for each class in it, the first highest."""
    return _core.groups_mixture(distribution)


def heterogeneous_groups_decisions_replace(
    x: Array, x_counts: Array, y: Array, y_count: int, attrs: Positions, distinguish_generalized_decisions: bool = False
) -> tuple[Array, int]:
    """`y` and `y_count` with one new class for the rows of mixed groups, or one for each mixture."""
    numbers, firsts = group(x, attrs)
    if distinguish_generalized_decisions:
        masks = get_heterogeneity(class_counts(numbers, len(firsts), y, y_count))
        # The core codes masks in ascending order. With a 0 put first, pure groups have code 0 and only they.
        ranks = encode(np.concatenate([[0], masks])[:, None]).codes(0)[1:].astype(np.int64)
    else:
        ranks = are_mixed(numbers, firsts, y).astype(np.int64)
    of_rows = ranks[numbers]
    return np.where(of_rows > 0, of_rows + (y_count - 1), y), y_count + int(ranks.max(initial=0))


explain_missing(__name__)
