"""Choosing rows that attributes decide without fail."""

from typing import Any

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, first_in_order, one_per_row, positions
from roughrs.compat.skrough.structs.group_index import GroupIndex


def choose_objects(
    group_index: GroupIndex,
    y: Array,
    y_count: int,
    objs: Positions | None = None,
    weights: Any = None,
    return_representatives_only: bool = False,
    seed: Any = None,
) -> list[int]:
    """The rows that share the class of their group's first row in `objs`, or in a random order by `weights`."""
    numbers = group_index.index
    order = _random_order(len(numbers), weights, seed) if objs is None else positions(objs)
    leaders = first_in_order(numbers, group_index.n_groups, order)
    if return_representatives_only:
        chosen = np.sort(leaders[leaders >= 0])
    else:
        y, leaders = one_per_row(y, len(numbers)), leaders[numbers]
        chosen = ((y == y[leaders]) & (leaders >= 0)).nonzero()[0]
    rows: list[int] = chosen.tolist()
    return rows


def _random_order(rows: int, weights: Any, seed: Any) -> Array:
    random = np.random.default_rng(seed)
    if weights is None or np.ndim(weights) == 0:
        return random.permutation(rows)
    weights = one_per_row(weights, rows).astype(np.float64)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("`weights` must be finite and not negative")
    # Sorting by these keys draws without replacement (Efraimidis and Spirakis 2006). Zeros come last.
    keys: Array = random.gumbel(size=rows) + np.log(weights, out=np.full(rows, -1e4), where=weights > 0)
    return keys.argsort()[::-1]


explain_missing(__name__)
