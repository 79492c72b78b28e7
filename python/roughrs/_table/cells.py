"""Columns as plain arrays: numbers, or codes into labels."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughrs import _core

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
    rows: Array | None = None
    """Those that count, if not all."""


@dataclass(frozen=True)
class Labels:
    """One column whose meaning is not settled. Code -1 is missing, and a label may go unused.

    Columns of text may come several at a time, as 2-D codes into labels that they share.
    """

    codes: Array
    labels: Array
    is_category: bool = False
    is_tidy: bool = False
    """Whether the labels are known to be different texts, of which none is blank, padded or broken."""

    def with_codes(self, codes: Array) -> "Labels":
        return Labels(codes, self.labels, self.is_category, self.is_tidy)


Cells = Numbers | Labels

BOOLEAN = Form(labels=np.array([False, True], dtype=object))
NUMBER_KINDS = "iufbmM"
_READY = frozenset(map(np.dtype, "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()))


def objects(values: list[Any]) -> Array:
    """A 1-D array, even of tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def looked_up(values: Array, codes: Array) -> Array:
    """`values[codes]`, which for bytes has a quicker way."""
    if codes.itemsize == values.itemsize == 1 and codes.ndim == 1 and len(codes) > 1000:
        by_byte = values.take(np.arange(256, dtype=np.uint8).view(codes.dtype), mode="wrap")
        return np.frombuffer(codes.tobytes().translate(by_byte.tobytes()), values.dtype)
    found: Array = values.take(codes)
    return found


def places_in(order: Sequence[int] | Array) -> Array:
    """The place of each code in `order`, and then -1 for a missing cell."""
    places = np.full(len(order) + 1, -1, np.min_scalar_type(-len(order) - 1))
    places[order] = np.arange(len(order))
    return places


def of_numbers(array: Array) -> Numbers:
    """`array` is 2-D, of one of `NUMBER_KINDS`."""
    if array.dtype in _READY and array.flags.aligned:
        return Numbers(array)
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
    if not block.missing and 0 <= (bits := int(np.bitwise_or.reduce(cells))) < 2**63:
        # No number is negative, so -1 is free. Setting all bits takes no branch, unlike a masked assignment.
        narrow = cells.astype(np.min_scalar_type(-bits - 1))
        narrow |= -absent.astype(np.int8)
        return Numbers(narrow[:, None], (-1,), block.form)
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
    absent = getattr(sys.modules.get("pandas"), "NA", None)
    if column.dtype.kind == "U" and column.itemsize:
        native = np.require(column, column.dtype.newbyteorder("="), ["C", "A"])
        if labelled := _core.label_characters(native.view(np.uint32).reshape(len(column), column.itemsize // 4)):
            return of_labelled(labelled)
    column = np.require(column, object, "A")
    if labelled := _core.label_objects(column, absent):
        return of_labelled(labelled)
    import pandas as pd

    return Labels(*pd.factorize(column))


def of_labelled(labelled: tuple[Array, Array, bool]) -> Labels:
    """Text as the core has numbered it."""
    codes, labels, is_tidy = labelled
    return Labels(codes, labels, is_tidy=is_tidy)
