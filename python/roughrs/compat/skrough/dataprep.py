"""Coding values as whole numbers, in the order first seen. NaN is a value."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from roughrs import _core
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, encode, encode_frame, is_plain, matrix, values_of

DEFAULT_SHUFFLED_PREFIX = "shuffled_"


def prepare_factorized_vector(values: Any, return_unique_values: bool = False) -> tuple[Any, ...]:
    """The codes, how many there are and, if asked, the values that they stand for."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and is_plain(values):
        codes, firsts = _core.group_rows(encode(values[:, None]), len(values))
        uniques: Any = values[firsts]
    else:
        codes, uniques = pd.factorize(np.asarray(values) if isinstance(values, list) else values, use_na_sentinel=False)
    return (codes, len(uniques), uniques) if return_unique_values else (codes, len(uniques))


def prepare_factorized_array(data_x: Array) -> tuple[Array, Array]:
    """The codes, and how many each column has."""
    cells = matrix(data_x)
    return _as_first_seen(encode(cells), len(cells))


def prepare_factorized_data(df: pd.DataFrame, target_attr: Hashable) -> tuple[Array, Array, Array, int]:
    """`x`, `x_counts`, `y` and `y_count`, as the other modules take them."""
    columns, (target, others) = encode_frame(df), _split(df, target_attr)
    y, firsts = _core.group_rows(columns.take([target]), len(df))
    return *_as_first_seen(columns.take(others), len(df)), y, len(firsts)


def add_shuffled_attrs(
    df: pd.DataFrame, target_attr: Hashable, shuffled_attrs_prefix: str = DEFAULT_SHUFFLED_PREFIX, seed: Any = None
) -> pd.DataFrame:
    """The attributes, a shuffled copy of each, and the target."""
    random, (target, others) = np.random.default_rng(seed), _split(df, target_attr)
    names, cells = df.columns.tolist(), [values_of(column) for _, column in df.items()]
    shuffled = [cells[i].take(random.permutation(len(df))) for i in others]
    result = pd.DataFrame(dict(enumerate([*(cells[i] for i in others), *shuffled, cells[target]])), index=df.index)
    originals = [names[i] for i in others]
    result.columns = pd.Index([*originals, *(f"{shuffled_attrs_prefix}{name}" for name in originals), names[target]])
    return result


def _split(df: pd.DataFrame, target_attr: Hashable) -> tuple[int, list[int]]:
    target = df.columns.get_loc(target_attr)
    if not isinstance(target, int):
        raise ValueError(f"several columns are named {target_attr!r}; give `target_attr` a name of its own")
    return target, [i for i in range(df.shape[1]) if i != target]


def _as_first_seen(columns: _core.Columns, rows: int) -> tuple[Array, Array]:
    codes, counts = np.empty((len(columns), rows), np.int64), np.empty(len(columns), np.int64)
    for i in range(len(columns)):
        codes[i], firsts = _core.group_rows(columns.take([i]), rows)
        counts[i] = len(firsts)
    return codes.T, counts


explain_missing(__name__)
