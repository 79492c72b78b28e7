"""Whether attributes decide the class, and whether they are a reduct or a bireduct."""

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, encode, matrix, one_per_row, positions
from roughrs.compat.skrough._dependency import decides, encode_raw
from roughrs.compat.skrough._scores import Disorder, check_epsilon, scorer, without_each
from roughrs.compat.skrough.disorder_measures import conflicts_count
from roughrs.compat.skrough.instances import choose_objects
from roughrs.compat.skrough.structs.group_index import GroupIndex


def check_if_functional_dependency(
    x: Array, y: Array, objs: Positions | None = None, attrs: Positions | None = None
) -> bool:
    """Whether rows among `objs` that agree on `attrs` are of one class. None is all of them."""
    x = matrix(x)
    if attrs is not None:
        x = x[:, positions(attrs)]
    if objs is not None:
        rows = positions(objs)
        x, y = x[rows], one_per_row(y, len(x))[rows]
    return decides(*encode_raw(x, y))


def check_if_consistent_table(x: Array, y: Array) -> bool:
    return check_if_functional_dependency(x, y)


def check_if_reduct(
    x: Array, x_counts: Array, y: Array, y_count: int, attrs: Positions, consistent_table_check: bool = True
) -> bool:
    """With `consistent_table_check`, an inconsistent table has no reduct."""
    if consistent_table_check and not check_if_consistent_table(x, y):
        return False
    return check_if_approx_reduct(x, x_counts, y, y_count, attrs, conflicts_count, 0)


def check_if_approx_reduct(
    x: Array,
    x_counts: Array,
    y: Array,
    y_count: int,
    attrs: Positions,
    disorder_fun: Disorder,
    epsilon: float,
    check_attrs_reduction: bool = True,
) -> bool:
    """Whether `attrs` reach the threshold and, with `check_attrs_reduction`, need every one of them to."""
    x = matrix(x)
    score, everything = scorer(encode(x), one_per_row(y, len(x)), y_count, disorder_fun), range(x.shape[1])
    total, chosen = score(everything), [everything[attr] for attr in attrs]
    threshold = total + check_epsilon(epsilon) * (score([]) - total)
    # The searches allow as much for rounding, and their results must pass. Counts of conflicts are exact.
    threshold += abs(threshold) * 1e-12 + 1e-15 if disorder_fun is not conflicts_count else np.spacing(threshold)
    if score(chosen) > threshold:
        return False
    return not check_attrs_reduction or all(score(rest) > threshold for rest in without_each(chosen))


def check_if_bireduct(x: Array, x_counts: Array, y: Array, y_count: int, objs: Positions, attrs: Positions) -> bool:
    """Whether `attrs` are a reduct on the rows `objs`, which no other row can join."""
    x, rows, attrs = matrix(x), positions(objs), list(attrs)
    if not check_if_reduct(x[rows], x_counts, one_per_row(y, len(x))[rows], y_count, attrs):
        return False
    order = np.concatenate([rows, np.arange(len(x))])
    return set(choose_objects(GroupIndex.from_data(x, x_counts, attrs), y, y_count, order)) == set(rows.tolist())


explain_missing(__name__)
