"""How much the disorder rises without each attribute, over many reducts. `n_jobs` has no effect."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from roughrs import _core
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, encode, matrix, one_per_row, positions
from roughrs.compat.skrough._scores import Disorder, scorer, without_each
from roughrs.compat.skrough.structs.attrs_subset import AttrsSubset
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset


def get_feature_importance(
    x: Array,
    x_counts: Array,
    y: Array,
    y_count: int,
    column_names: Sequence[Any],
    attrs_subsets: Iterable[AttrsSubset | Positions],
    disorder_fun: Disorder,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """For each column, how many subsets hold it, and its gain summed and averaged over them."""
    columns, y = _encode(x, y, column_names)
    score, (counts, gains) = scorer(columns, y, y_count, disorder_fun), np.zeros((2, len(columns)))
    for subset in attrs_subsets:
        attrs = _distinct(AttrsSubset.from_attrs_like(subset).attrs, len(columns))
        counts[attrs] += 1
        gains[attrs] += _gains(score, attrs)
    return _frame(column_names, counts, {"global_gain": gains})


def get_feature_importance_for_objs_attrs(
    x: Array,
    x_counts: Array,
    y: Array,
    y_count: int,
    column_names: Sequence[Any],
    objs_attrs_collection: Iterable[ObjsAttrsSubset],
    disorder_fun: Disorder,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Also the local gain, on each subset's own rows, and both gains weighted by its share of the rows."""
    columns, y = _encode(x, y, column_names)
    if not len(y):
        raise ValueError("`x` has no rows")
    score, counts = scorer(columns, y, y_count, disorder_fun), np.zeros(len(columns))
    names = ["global_gain", "global_gain_cover_weighted", "local_gain", "local_gain_cover_weighted"]
    gains = np.zeros((len(names), len(columns)))
    for subset in objs_attrs_collection:
        objs, attrs = np.arange(len(y), dtype=np.uint32)[positions(subset.objs)], _distinct(subset.attrs, len(columns))
        counts[attrs] += 1
        if len(objs):
            on_objs = scorer(columns.take(attrs).select_rows(objs, 0), y[objs], y_count, disorder_fun)
            overall, local, cover = _gains(score, attrs), _gains(on_objs, range(len(attrs))), len(objs) / len(y)
            gains[:, attrs] += [overall, overall * cover, local, local * cover]
    return _frame(column_names, counts, dict(zip(names, gains, strict=True)))


def _encode(x: Array, y: Array, column_names: Sequence[Any]) -> tuple[_core.Columns, Array]:
    x = matrix(x)
    if x.shape[1] != len(column_names):
        raise ValueError(f"`x` has {x.shape[1]:,} columns, but there are {len(column_names):,} `column_names`")
    return encode(x), one_per_row(y, len(x))


def _distinct(attrs: Positions, columns: int) -> list[int]:
    return list(dict.fromkeys(range(columns)[attr] for attr in attrs))


def _gains(score: Callable[[Sequence[int]], float], attrs: Sequence[int]) -> Array:
    whole = score(attrs)
    return np.array([score(rest) - whole for rest in without_each(attrs)])


def _frame(column_names: Sequence[Any], counts: Array, gains: dict[str, Array]) -> pd.DataFrame:
    cells = {"column": column_names, "count": counts}
    for name, sums in gains.items():
        cells |= {name: sums, f"avg_{name}": sums / np.maximum(counts, 1)}
    return pd.DataFrame(cells)


explain_missing(__name__)
