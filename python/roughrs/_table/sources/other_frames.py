"""polars frames, and the others that narwhals knows. Null and NaN are both missing, as in pandas."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array, Cells, Labels, looked_up, objects, of_labelled, of_numpy, of_objects, with_gaps
from roughrs._table.sources.base import Source

_TEXTS_AT_A_TIME = 1 << 18


class PolarsSource(Source):
    def __init__(self, frame: Any) -> None:
        self.frame, self.rows, self.names, self.columns = frame, frame.height, frame.columns, frame.get_columns()

    def _column(self, position: int) -> Cells:
        return _of_polars(self.columns[position])

    def _stacking_type(self, position: int) -> Hashable:
        dtype, pl = self.columns[position].dtype, sys.modules["polars"]
        if isinstance(dtype, pl.Enum):
            return tuple(dtype.categories.to_list())
        if isinstance(dtype, pl.Categorical):
            return repr(dtype)
        is_plain = dtype.is_integer() or dtype.is_float() or isinstance(dtype, pl.String | pl.Boolean)
        return type(dtype).__name__ if is_plain else None

    def _stacked(self, positions: list[int]) -> Cells:
        return _of_polars(sys.modules["polars"].concat([self.columns[i] for i in positions], rechunk=True))

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame[:, list(positions)]


class NarwhalsSource(Source):
    def __init__(self, data: Any) -> None:
        import narwhals.stable.v2 as nw

        self.frame = nw.from_native(data, pass_through=True)
        if not isinstance(self.frame, nw.DataFrame):
            way_out = "Call its `collect()` first" if hasattr(data, "collect") else "Convert it to one of them"
            raise TypeError(
                f"the data must be a pandas, polars or Arrow table or a 2-D array, not {type(data).__name__}. {way_out}"
            )
        self.rows, self.names = len(self.frame), self.frame.columns

    def _column(self, position: int) -> Cells:
        import narwhals.stable.v2 as nw

        return _of_series(self.frame.get_column(self.names[position]), nw)

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame[:, list(positions)].to_native()


def _of_series(column: Any, library: Any) -> Cells:
    """narwhals names its methods and types as polars does."""
    dtype = column.dtype
    if dtype.is_float() or dtype in (library.Date, library.Datetime, library.Duration):
        return of_numpy(column.to_numpy())
    if dtype == library.Boolean or (dtype.is_integer() and not str(dtype).endswith("128")):
        if column.null_count() == 0:
            return of_numpy(column.to_numpy())
        filled = column.fill_null(False if dtype == library.Boolean else 0)
        return with_gaps(filled.to_numpy(), column.is_null().to_numpy())
    return replace(of_objects(objects(column.to_list())), is_category=dtype in (library.Categorical, library.Enum))


def _of_polars(column: Any) -> Cells:
    dtype, pl = column.dtype, sys.modules["polars"]
    if isinstance(dtype, pl.String):
        return _of_text(column)
    if isinstance(dtype, pl.Categorical):
        return _of_categorical(column)
    if isinstance(dtype, pl.Enum):
        return Labels(_codes(column), objects(dtype.categories.to_list()), is_category=True)
    return _of_series(column, pl)


def _of_text(column: Any) -> Labels:
    """Joined, its cells lie as Arrow has them. A null becomes empty text, which is missing too."""

    def layout(part: Any) -> tuple[Array, Array, None, int]:
        offsets = np.zeros(len(part) + 1, np.int64)
        np.cumsum(part.str.len_bytes().fill_null(0).to_numpy(), out=offsets[1:])
        return offsets, np.frombuffer(part.str.join("").cast(bytes).item(), np.uint8), None, 0

    starts = range(0, len(column), _TEXTS_AT_A_TIME)
    return of_labelled(_core.label_texts([layout(column.slice(start, _TEXTS_AT_A_TIME)) for start in starts]))


def _of_categorical(column: Any) -> Labels:
    """Its own codes point into a pool that all columns share, in the order in which the process met them."""
    used = column.unique().drop_nulls()
    labels, pooled = objects(used.to_list()), _codes(used)
    order = np.argsort(labels)
    code_of = np.full(int(pooled.max(initial=0)) + 2, -1, np.min_scalar_type(-len(labels) - 1))
    code_of[pooled[order]] = np.arange(len(labels))
    return Labels(looked_up(code_of, _codes(column)), labels[order], is_category=True)


def _codes(column: Any) -> Array:
    physical = column.to_physical()
    codes: Array = (physical.cast(int).fill_null(-1) if physical.null_count() else physical).to_numpy()
    return codes
