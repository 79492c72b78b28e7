"""Functional dependency on raw values. Here alone scikit-rough takes each NaN to differ from every other."""

import numpy as np

from roughrs import _core
from roughrs.compat._groups import Array, are_mixed, encode, one_per_row


def encode_raw(x: Array, y: Array) -> tuple[_core.Columns, Array]:
    """The columns, and the classes in a form that `!=` compares."""
    y = one_per_row(y, len(x))
    return _with_nan_apart(x), y if y.dtype.kind in "iub" else _with_nan_apart(y[:, None]).codes(0)


def decides(columns: _core.Columns, classes: Array) -> bool:
    return not are_mixed(*_core.group_rows(columns, len(classes)), classes).any()


def _with_nan_apart(x: Array) -> _core.Columns:
    columns = encode(x)
    if x.dtype.kind != "f" or not (missing := np.isnan(x)).any():
        return columns
    codes = np.column_stack([columns.codes(i) for i in range(len(columns))])
    return encode(np.where(missing, -1 - np.arange(len(x))[:, None], codes))
