"""Columns of any library as plain arrays: numbers, or codes into labels."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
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
    """One column whose meaning is not settled. Code -1 is missing, and a label may go unused.

    Columns of text may come several at a time, as 2-D codes into labels that they share.
    """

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
        with np.errstate(over="ignore"):  # What overflows is refused later, as an infinity.
            array = array.astype(dtype)
    if dtype.kind == "b":
        return Numbers(array.view(np.uint8), form=BOOLEAN)
    if dtype.kind in "mM":
        unit = np.datetime_data(dtype)[0]
        if unit == "generic" or (dtype.kind == "m" and unit in "YM"):
            # No length of time, so they count as plain numbers.
            return Numbers(array.view(np.int64), (np.iinfo(np.int64).min,))
        return Numbers(array.view(np.int64), (np.iinfo(np.int64).min,), Form(time=dtype))
    return Numbers(array)


def with_gaps(column: Array, absent: Array) -> Numbers:
    """A column of `NUMBER_KINDS` whose `absent` cells are missing, whatever they hold. Integers stay exact."""
    block = of_numbers(column[:, None])
    if not absent.any():
        return block
    cells = block.cells[:, 0]
    if cells.dtype.kind == "f":
        return Numbers(np.where(absent, np.nan, cells)[:, None])
    cells, gap = (cells.copy(), block.missing[0]) if block.missing else _with_spare_value(cells)
    np.putmask(cells, absent, gap)
    return Numbers(cells[:, None], (gap,), block.form)


def _with_spare_value(integers: Array) -> tuple[Array, int]:
    """A copy, and a value that it can hold but does not. One next to the rest keeps the core on its quick path."""
    greatest = int(integers.max())
    if greatest < np.iinfo(integers.dtype).max:
        return integers.copy(), greatest + 1
    if integers.itemsize < 8:
        return integers.astype(np.int64), greatest + 1
    return integers.copy(), int(np.setdiff1d(np.arange(len(integers) + 1, dtype=integers.dtype), integers)[0])


def of_numpy(column: Array) -> Cells:
    if column.dtype.kind in "cV":
        raise TypeError(f"its values are of type {column.dtype}")
    if isinstance(column, np.ma.MaskedArray):
        absent = np.ma.getmaskarray(column)
        if column.dtype.kind in NUMBER_KINDS:
            return with_gaps(column.data, absent)
        return of_objects(np.where(absent, np.array(None), column.data.astype(object)))
    return of_numbers(column[:, None]) if column.dtype.kind in NUMBER_KINDS else of_objects(column)


def of_objects(column: Array) -> Labels:
    import pandas as pd

    return Labels(*pd.factorize(column.astype(object, copy=False)))


def of_pandas(column: pd.Series[Any]) -> Cells:
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return of_numpy(column.to_numpy())
    if isinstance(dtype, pd.SparseDtype):
        # Integers with NaN for their gaps would come out as floats.
        is_exact = dtype.subtype.kind in "iubO" and pd.isna(dtype.fill_value)
        return of_numpy(np.asarray(column.array, dtype=object if is_exact else None))
    if isinstance(dtype, pd.CategoricalDtype):
        return Labels(column.array.codes, dtype.categories.to_numpy(dtype=object), is_category=True)
    if isinstance(dtype, pd.ArrowDtype) or getattr(dtype, "storage", None) == "pyarrow":
        return of_arrow(column.array.__arrow_array__())
    if isinstance(dtype, pd.DatetimeTZDtype):
        return of_numpy(column.dt.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return of_numpy(column.dt.to_timestamp().to_numpy())
    if dtype.kind in "iufb" and (plain := getattr(dtype, "numpy_dtype", None)) is not None:
        return with_gaps(column.to_numpy(dtype=plain, na_value=0), column.isna().to_numpy())
    codes, labels = column.factorize()
    return Labels(codes, np.asarray(labels, dtype=object))


def is_arrow_text(kind: Any) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def of_arrow(column: Any) -> Cells:
    """A chunked array. Null and NaN are both missing, as in pandas."""
    pa = sys.modules["pyarrow"]
    kind, types = column.type, pa.types
    if types.is_floating(kind) or types.is_timestamp(kind) or types.is_date(kind) or types.is_duration(kind):
        return of_numpy(column.to_numpy())
    if types.is_integer(kind) or types.is_boolean(kind):
        if not column.null_count:
            return of_numpy(column.to_numpy())
        # With a null, `to_numpy` makes floats, which merge large integers.
        return with_gaps(column.fill_null(pa.scalar(0).cast(kind)).to_numpy(), column.is_null().to_numpy())
    if is_arrow_text(kind):
        return _of_dictionary((column.cast("large_string") if kind == "string_view" else column).dictionary_encode())
    if types.is_dictionary(kind):
        return replace(_of_dictionary(column), is_category=True)
    return of_objects(objects(column.to_pylist()))


def _of_dictionary(column: Any) -> Labels:
    try:
        whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    except (ValueError, NotImplementedError):  # Arrow cannot merge all dictionaries, such as those with a null.
        return of_objects(objects(column.to_pylist()))
    codes = whole.indices
    if codes.null_count or codes.type == "uint64":
        codes = codes.cast("int32").fill_null(-1)
    return Labels(codes.to_numpy(), objects(whole.dictionary.to_pylist()))


def of_narwhals(column: nw.Series[Any]) -> Cells:
    """A polars column, or another that narwhals knows. Null and NaN are both missing, as in pandas."""
    import narwhals.stable.v2 as nw

    dtype = column.dtype
    if dtype.is_float() or dtype in (nw.Date, nw.Datetime, nw.Duration):
        return of_numpy(column.to_numpy())
    if dtype == nw.Boolean or (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)):
        if column.null_count() == 0:
            return of_numpy(column.to_numpy())
        filled = column.fill_null(False if dtype == nw.Boolean else 0)
        return with_gaps(filled.to_numpy(), column.is_null().to_numpy())
    is_category = dtype in (nw.Categorical, nw.Enum)
    if column.implementation.is_polars() and (is_category or dtype == nw.String):
        return _of_polars_text(column.to_native())
    return replace(of_objects(objects(column.to_list())), is_category=is_category)


def _of_polars_text(column: Any) -> Labels:
    pl = sys.modules["polars"]
    if column.dtype == pl.Categorical:
        return _of_polars_categorical(column)
    coded = column
    if column.dtype == pl.String:
        # The first rows mostly hold every label, which spares a pass over the rest.
        coded = column.cast(pl.Enum(column.head(10_000).unique().drop_nulls()), strict=False)
        if coded.null_count() > column.null_count():
            coded = column.cast(pl.Enum(column.unique().drop_nulls()))
    return Labels(_polars_codes(coded), objects(coded.dtype.categories.to_list()), is_category=coded is column)


def _of_polars_categorical(column: Any) -> Labels:
    """Its own codes point into a pool that all columns share, in the order in which the process met them."""
    pooled = _polars_codes(column).astype(np.intp)
    row_of = np.full(pooled.max() + 2, -1)
    row_of[pooled] = np.arange(len(pooled))
    used = np.flatnonzero(row_of[:-1] >= 0)
    labels = objects([column[row] for row in row_of[used].tolist()])
    order = np.argsort(labels)
    code_of = np.full(len(row_of), -1, np.min_scalar_type(-len(labels) - 1))
    code_of[used[order]] = np.arange(len(labels))
    return Labels(code_of[pooled], labels[order], is_category=True)


def _polars_codes(column: Any) -> Array:
    physical = column.to_physical()
    codes: Array = physical.to_numpy()
    return np.nan_to_num(codes, nan=-1).astype(np.int32) if physical.null_count() else codes
