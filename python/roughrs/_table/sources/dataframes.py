"""pandas frames."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._table.cells import NUMBER_KINDS, Cells, Labels, objects, of_numbers, of_numpy, with_gaps
from roughrs._table.sources.arrow import of_arrow
from roughrs._table.sources.base import WORTH_COPYING, Blocks, Source, runs_of, unique_names

if TYPE_CHECKING:
    import pandas as pd

_KNOWN_VERSIONS = ("2.", "3.")
"""In these the arrays are taken from where a frame keeps them, since the public way costs more than a short column."""


class PandasSource(Source):
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.index = frame, frame.index
        self.rows, self.names = len(self.index), unique_names(_values(frame.columns))
        self._manager: Any = frame._mgr if _is_known() else None

    def _array(self, position: int) -> Any:
        if self._manager is not None:
            return self._manager.iget_values(position)
        column = self.frame.iloc[:, position]
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array

    def _column(self, position: int) -> Cells:
        return of_pandas(self._array(position))

    def blocks(self, positions: Sequence[int]) -> Blocks:
        """Numbers that the frame keeps in one 2-D array stay there."""
        rest = dict.fromkeys(positions)
        for block in getattr(self._manager, "blocks", ()):
            values = block.values
            if type(values) is not np.ndarray or len(values) < 2 or values.dtype.kind not in NUMBER_KINDS:
                continue
            held = block.mgr_locs.as_array.tolist()
            for run in runs_of([i for i, position in enumerate(held) if position in rest]):
                yield held[run.start : run.stop], of_numbers(values[run.start : run.stop].T)
            for position in held:
                rest.pop(position, None)
        if rest:
            yield from super().blocks(list(rest))

    def _stacking_type(self, position: int) -> Hashable:
        dtype, pd = self._array(position).dtype, sys.modules["pandas"]
        if isinstance(dtype, np.dtype):
            is_short_numbers = dtype.kind in "iufb" and self.rows <= WORTH_COPYING
            return dtype if is_short_numbers or dtype.kind == "O" else None
        if isinstance(dtype, pd.CategoricalDtype):
            labels = _values(dtype.categories)
            # True equals 1.
            return *labels, *map(type, labels)
        if isinstance(dtype, pd.StringDtype):
            return dtype.storage, dtype.na_value is pd.NA
        return (
            (id(type(dtype)), dtype.name) if dtype.kind in "iufbU" and not isinstance(dtype, pd.SparseDtype) else None
        )

    def _stacked(self, positions: list[int]) -> Cells:
        arrays = list(map(self._array, positions))
        first = arrays[0]
        if isinstance(first, np.ndarray):
            return of_numpy(np.concatenate(arrays))
        if isinstance(first, sys.modules["pandas"].Categorical):
            return _of_categories(np.concatenate([array.codes for array in arrays]), first.dtype)
        if _is_in_arrow(first.dtype):
            chunks = [chunk for array in arrays for chunk in array.__arrow_array__().chunks]
            return of_arrow(sys.modules["pyarrow"].chunked_array(chunks))
        return of_pandas(first._concat_same_type(arrays))

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame.take(list(positions), axis=1)


class SeriesSource(Source):
    def __init__(self, series: pd.Series[Any]) -> None:
        self.series, self.index, self.rows, self.names = series, series.index, len(series), [series.name]

    def _column(self, position: int) -> Cells:
        return of_pandas(self.series.to_numpy() if isinstance(self.series.dtype, np.dtype) else self.series.array)


def _is_known() -> bool:
    return bool(sys.modules["pandas"].__version__.startswith(_KNOWN_VERSIONS))


def _is_in_arrow(dtype: Any) -> bool:
    return str(getattr(dtype, "storage", "")).startswith("pyarrow")


def _values(index: Any) -> list[Any]:
    """`tolist` takes text out of Arrow a cell at a time."""
    if _is_in_arrow(index.dtype) and index.dtype.type is str:
        texts: list[Any] = index.array.__arrow_array__().to_pylist()
        if None not in texts:
            return texts
    return list(index.tolist())


def _of_categories(codes: Any, dtype: Any) -> Labels:
    return Labels(codes, objects(_values(dtype.categories)), is_category=True)


def of_pandas(array: Any) -> Cells:
    """An array of NumPy or an extension array."""
    dtype, pd = array.dtype, sys.modules["pandas"]
    if isinstance(dtype, np.dtype):
        return of_numpy(np.asarray(array))
    if isinstance(dtype, pd.CategoricalDtype):
        return _of_categories(array.codes, dtype)
    if _is_in_arrow(dtype):
        return of_arrow(array.__arrow_array__())
    if isinstance(dtype, pd.StringDtype):
        return of_numpy(np.asarray(array, dtype=object))
    if isinstance(dtype, pd.SparseDtype):
        # Integers with NaN for their gaps would come out as floats.
        is_exact = dtype.subtype.kind in "iubO" and pd.isna(dtype.fill_value)
        return of_numpy(np.asarray(array, dtype=object if is_exact else None))
    if isinstance(dtype, pd.DatetimeTZDtype):
        return of_numpy(array.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return of_numpy(array.to_timestamp().to_numpy())
    if _is_known() and isinstance(array, pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray):
        return with_gaps(array._data, array._mask)
    if dtype.kind in "iufb" and (plain := getattr(dtype, "numpy_dtype", None)) is not None:
        return with_gaps(array.to_numpy(dtype=plain, na_value=0), np.asarray(array.isna()))
    codes, labels = array.factorize()
    return Labels(codes, np.asarray(labels, dtype=object))
