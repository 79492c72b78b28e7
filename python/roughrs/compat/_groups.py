"""From plain arrays and frames to the core's columns and groups of equal rows, with no `Table` between."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from roughrs import _core

Array = NDArray[Any]
Positions = Iterable[int]

_NUMBERS = frozenset(map(np.dtype, "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()))
_COUNTS_PER_ROW = 16


def is_plain(values: Array) -> bool:
    """Whether the core can read the array as it is."""
    return values.dtype in _NUMBERS and values.flags.aligned


def matrix(x: Any) -> Array:
    cells = np.asarray(x)
    if cells.ndim != 2:
        raise ValueError(f"the data must be 2-D, with a row for each object, not of shape {cells.shape}")
    return cells


def encode(x: Array, threads: int = 0) -> _core.Columns:
    """The columns of a matrix. All missing cells of a column are one value."""
    if not x.size:
        x = np.zeros(x.shape, np.uint8)
    elif x.dtype == bool:
        x = x.view(np.uint8)
    elif not is_plain(x):
        x = np.array([pd.factorize(column)[0] for column in x.T]).T
    return _core.Columns([(x, ())], threads)


def encode_frame(frame: pd.DataFrame) -> _core.Columns:
    # One array for columns of different types would turn large integers into floats, and so merge them.
    if len(set(frame.dtypes.tolist())) <= 1 and is_plain(cells := frame.to_numpy()):
        return encode(cells)
    return _core.Columns.concat([encode(_cells(column)[:, None]) for _, column in frame.items()])


def _cells(column: "pd.Series[Any]") -> Array:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array.factorize()[0]


def values_of(column: "pd.Series[Any]") -> Any:
    """A NumPy array where that loses nothing, since pandas works with it sooner."""
    return column.values if isinstance(column.dtype, np.dtype) else column.array


def positions(chosen: Positions) -> Array:
    found = chosen if isinstance(chosen, np.ndarray) else np.array(list(chosen))
    if found.size and (found.dtype.kind not in "iu" or found.ndim != 1):
        raise TypeError(f"rows and attributes are given as a list of whole-number positions, not of {found.dtype}")
    return found.astype(np.intp, copy=False)


def group(x: Array, attrs: Positions | None = None) -> tuple[Array, Array]:
    """Each row's group on `attrs`, numbered as first seen, and each group's first row. None is all attributes."""
    x = matrix(x)
    return _core.group_rows(encode(x if attrs is None else x[:, positions(attrs)]), len(x))


def one_per_row(y: Any, rows: int) -> Array:
    values = np.asarray(y)
    if values.shape != (rows,):
        raise ValueError(f"there must be one value for each of the {rows:,} rows, not an array of shape {values.shape}")
    return values


def are_mixed(numbers: Array, firsts: Array, y: Array) -> Array:
    """For each group, whether its rows differ in `y`."""
    y, mixed = one_per_row(y, len(numbers)), np.zeros(len(firsts), bool)
    mixed[numbers[y != y[firsts][numbers]]] = True
    return mixed


def first_in_order(numbers: Array, groups: int, order: Array) -> Array:
    """For each group, the first of its rows in `order`, or -1."""
    leaders, backwards = np.full(groups, -1), order[::-1]
    leaders[numbers[backwards]] = backwards
    return leaders


def class_counts(numbers: Array, groups: int, y: Array, classes: int) -> Array:
    """A row for each group and a column for each class."""
    return np.bincount(_places(numbers, y, classes), minlength=groups * classes).reshape(groups, classes)


def are_mostly_zero(groups: int, classes: int, rows: int) -> bool:
    """Whether `class_counts` would take far more room than the rows do."""
    return groups * classes > _COUNTS_PER_ROW * rows > 0


def occurring_counts(numbers: Array, y: Array, classes: int) -> tuple[Array, Array, Array]:
    """The group, class and count of each entry of `class_counts` that is not 0, in order."""
    places, counts = np.unique(_places(numbers, y, classes), return_counts=True)
    return places // classes, places % classes, counts


def majorities(numbers: Array, groups: int, y: Array, classes: int) -> Array:
    """For each group, the first of its most frequent classes, or 0."""
    if not are_mostly_zero(groups, classes, len(numbers)):
        winners: Array = class_counts(numbers, groups, y, classes).argmax(axis=1)
        return winners
    owners, found, counts = occurring_counts(numbers, y, classes)
    best = first_in_order(owners, groups, (-counts).argsort(kind="stable"))
    return np.where(best < 0, 0, found[best])


def _places(numbers: Array, y: Array, classes: int) -> Array:
    """Of each row, in `class_counts` laid flat."""
    y = one_per_row(y, len(numbers))
    codes = y.astype(np.int64, copy=False)
    # Read as unsigned, a negative code is too large.
    if len(y) and (y.dtype.kind not in "iub" or codes.view(np.uint64).max() >= classes):
        raise ValueError(f"classes must be codes from 0 to {classes - 1}; use `prepare_factorized_vector`")
    places: Array = numbers * classes + codes
    return places
