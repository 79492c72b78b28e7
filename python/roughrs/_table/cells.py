"""Columns of any library as plain arrays: numbers, or codes into labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw
    import pandas as pd

Array = NDArray[Any]


@dataclass(frozen=True)
class Form:
    """What the numbers of a column stand for, if not for themselves."""

    labels: Array | None = None
    """Each number is a position in these."""
    is_category: bool = False
    time: np.dtype[Any] | None = None
    """Each number is a date or a duration of this type."""


@dataclass(frozen=True)
class Numbers:
    """Columns ready for the core: a 2-D array, and the values in it besides NaN that are missing."""

    cells: Array
    missing: tuple[Any, ...] = ()
    form: Form | None = None


@dataclass(frozen=True)
class Labels:
    """One column whose meaning is not settled. Code -1 is missing, and a label may go unused."""

    codes: Array
    labels: Array
    is_category: bool = False


Cells = Numbers | Labels

BOOLEAN = Form(labels=np.array([False, True], dtype=object))
NUMBER_KINDS = "iufbmM"


def objects(values: list[Any]) -> Array:
    """A 1-D array, even of tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def of_numbers(array: Array) -> Numbers:
    """`array` is 2-D, of one of `NUMBER_KINDS`."""
    dtype = array.dtype.newbyteorder("=")
    if dtype.kind == "f" and dtype.itemsize not in (4, 8):
        dtype = np.dtype(np.float64)
    if dtype != array.dtype or not array.flags.aligned:
        array = array.astype(dtype)
    if dtype.kind == "b":
        return Numbers(array.view(np.uint8), form=BOOLEAN)
    if dtype.kind in "mM":
        return Numbers(array.view(np.int64), (np.iinfo(np.int64).min,), Form(time=dtype))
    return Numbers(array)


def of_numpy(column: Array, absent: Array | None = None) -> Cells:
    """`absent` marks missing cells, whatever they hold."""
    if isinstance(column, np.ma.MaskedArray):
        return of_numpy(column.data, np.ma.getmaskarray(column))
    if column.dtype.kind in "cV":
        raise TypeError(f"its values are of type {column.dtype}")
    if column.dtype.kind in NUMBER_KINDS and absent is None:
        return of_numbers(column[:, None])
    import pandas as pd

    codes, labels = pd.factorize(column if column.dtype.kind in NUMBER_KINDS else column.astype(object, copy=False))
    return Labels(codes if absent is None else np.where(absent, -1, codes), labels)


def of_pandas(column: pd.Series[Any]) -> Cells:
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, np.dtype | pd.SparseDtype):
        return of_numpy(column.to_numpy())
    if isinstance(dtype, pd.CategoricalDtype):
        return Labels(column.cat.codes.to_numpy(), dtype.categories.to_numpy(dtype=object), is_category=True)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return of_numpy(column.dt.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return of_numpy(column.dt.to_timestamp().to_numpy())
    if dtype.kind == "f":
        return of_numpy(column.to_numpy(dtype=np.float64, na_value=np.nan))
    codes, labels = column.factorize()
    return Labels(codes, np.asarray(labels, dtype=object), is_category=str(dtype).startswith("dictionary"))


def of_narwhals(column: nw.Series[Any]) -> Cells:
    """A polars or Arrow column. Null and NaN are both missing, as in pandas."""
    import narwhals.stable.v2 as nw

    dtype = column.dtype
    if dtype.is_float() or dtype in (nw.Date, nw.Datetime, nw.Duration):
        return of_numpy(column.to_numpy())
    if dtype == nw.Boolean or (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)):
        if column.null_count() == 0:
            return of_numpy(column.to_numpy())
        # With a null, `to_numpy` makes floats, which merge large integers.
        filled = column.fill_null(False if dtype == nw.Boolean else 0)
        return of_numpy(filled.to_numpy(), column.is_null().to_numpy())
    is_category = dtype in (nw.Categorical, nw.Enum)
    if dtype == nw.String or (is_category and isinstance(next(iter(column.drop_nulls().head(1)), ""), str)):
        text = column.cast(nw.String).fill_null("")
        labels = text.unique(maintain_order=True).to_list()
        codes = text.replace_strict(labels, list(range(len(labels))), return_dtype=nw.Int32)
        return Labels(codes.to_numpy(), objects(labels), is_category)
    cells = of_numpy(objects(column.to_list()))
    return Labels(cells.codes, cells.labels, is_category) if isinstance(cells, Labels) else cells
