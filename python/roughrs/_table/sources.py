"""One face for every kind of table that users pass."""

from __future__ import annotations

import os
import sys
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._table.cells import NUMBER_KINDS, Array, Cells, of_narwhals, of_numbers, of_numpy, of_pandas
from roughrs._words import listed, quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_CELLS = 8_000_000
"""Cells are converted about this many at a time, which bounds the memory that copies take."""
MAX_SPARSE_CELLS = 4_000_000_000
"""A sparse matrix is encoded cell by cell, zeros too."""

Blocks = Iterator[tuple[Sequence[int], Cells]]


class Source(ABC):
    names: Sequence[Hashable]
    rows: int
    is_named = True
    """Whether the names are the user's, and not just positions."""
    index: pd.Index[Any] | None = None
    lines: Array | None = None
    """For a file, the line on which each row starts."""
    decimal: str | None = None
    """The decimal sign of numbers in text, where it is known."""
    notes: Sequence[str] = ()

    @abstractmethod
    def _column(self, position: int) -> Cells: ...

    def column(self, position: int) -> Cells:
        try:
            return self._column(position)
        except TypeError as error:
            raise TypeError(
                f"column {quoted(self.names[position])} cannot be used: {error}. "
                "Turn it into numbers or text, or name it in `ignore`"
            ) from error

    def blocks(self, positions: Sequence[int]) -> Blocks:
        """The columns at `positions`, which ascend, in any order and several at a time where that is quicker."""
        return (((position,), self.column(position)) for position in positions)

    def select(self, positions: Sequence[int]) -> Any:
        """These columns as they are, in a table of the user's own type."""
        raise NotImplementedError


class ArraySource(Source):
    is_named = False

    def __init__(self, array: Array) -> None:
        if array.ndim != 2:
            raise ValueError(
                f"the data has shape {array.shape}, but a table needs rows and columns, all of one length. "
                "For a single attribute, pass `x.reshape(-1, 1)`"
            )
        self.array, self.rows, self.names = array, len(array), range(array.shape[1])

    def _column(self, position: int) -> Cells:
        return of_numpy(self.array[:, position])

    def blocks(self, positions: Sequence[int]) -> Blocks:
        if self.array.dtype.kind not in NUMBER_KINDS or isinstance(self.array, np.ma.MaskedArray):
            return super().blocks(positions)
        return ((run, of_numbers(self.array[:, run.start : run.stop])) for run in _runs(positions))

    def select(self, positions: Sequence[int]) -> Any:
        return self.array[:, list(positions)]


def _runs(positions: Sequence[int]) -> list[range]:
    if isinstance(positions, range):
        return [positions]
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)
    return [range(run[0], run[-1] + 1) for run in runs if len(run)]


class SparseSource(Source):
    is_named = False

    def __init__(self, matrix: Any) -> None:
        if matrix.ndim != 2:
            raise ValueError(f"the data has shape {matrix.shape}, but a table needs rows and columns")
        self.matrix, self.rows, self.names = matrix, matrix.shape[0], range(matrix.shape[1])

    def _column(self, position: int) -> Cells:
        return of_numpy(self.matrix.tocsc()[:, [position]].toarray()[:, 0])

    def blocks(self, positions: Sequence[int]) -> Blocks:
        if self.rows * len(positions) > MAX_SPARSE_CELLS:
            raise ValueError(
                f"the sparse matrix has {self.rows * len(positions):,} cells with its zeros, and the limit is "
                f"{MAX_SPARSE_CELLS:,}. Drop its rarest columns, or sample its rows"
            )
        if self.matrix.dtype.kind not in NUMBER_KINDS:
            raise TypeError(f"the sparse matrix holds values of type {self.matrix.dtype}; convert it to floats")
        by_column, step = self.matrix.tocsc(), max(1, BATCH_CELLS // self.rows)
        for start in range(0, len(positions), step):
            batch = list(positions[start : start + step])
            yield batch, of_numbers(by_column[:, batch].toarray(order="F"))

    def select(self, positions: Sequence[int]) -> Any:
        return self.matrix.tocsc()[:, list(positions)].asformat(self.matrix.format)


class PandasSource(Source):
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.rows, self.index = frame, len(frame), frame.index
        self.names = unique_names(frame.columns.tolist())

    def _column(self, position: int) -> Cells:
        return of_pandas(self.frame.iloc[:, position])

    def blocks(self, positions: Sequence[int]) -> Blocks:
        # Taking one column out costs as much as copying thousands of its cells.
        if self.rows > 10_000 or len(positions) < 4:
            yield from super().blocks(positions)
            return
        dtypes, step = self.frame.dtypes.tolist(), BATCH_CELLS // self.rows
        alike: defaultdict[np.dtype[Any], list[int]] = defaultdict(list)
        for position in positions:
            if isinstance(dtype := dtypes[position], np.dtype) and dtype.kind in NUMBER_KINDS:
                alike[dtype].append(position)
            else:
                yield (position,), self.column(position)
        for batch in (group[i : i + step] for group in alike.values() for i in range(0, len(group), step)):
            yield batch, of_numbers(self.frame.take(batch, axis=1).to_numpy())

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame.take(list(positions), axis=1)


class NarwhalsSource(Source):
    def __init__(self, data: Any) -> None:
        import narwhals.stable.v2 as nw

        if is_instance(data, "pyarrow", "Table", "RecordBatch"):
            unique_names(data.column_names)
            data = sys.modules["pyarrow"].table(data)
        self.frame = nw.from_native(data, eager_only=True, pass_through=True)
        if not isinstance(self.frame, nw.DataFrame):
            way_out = "Call its `collect()` first" if hasattr(data, "collect") else "Convert it to one of them"
            raise TypeError(
                f"the data must be a pandas, polars or Arrow table or a 2-D array, not {type(data).__name__}. {way_out}"
            )
        self.rows, self.names = len(self.frame), self.frame.columns

    def _column(self, position: int) -> Cells:
        return of_narwhals(self.frame.get_column(self.names[position]))

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame[:, list(positions)].to_native()


def unique_names(names: Sequence[Hashable]) -> Sequence[Hashable]:
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(f"more than one column is called {listed(repeated)}; give each a name of its own")
    return names


def is_instance(value: object, module: str, *classes: str) -> bool:
    """Loads nothing: a value of these classes exists only once their module is loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def open_source(data: Any) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        return ArraySource(data if isinstance(data, np.ma.MaskedArray) else np.asarray(data))
    if is_instance(data, "pandas", "DataFrame"):
        return PandasSource(data)
    if is_instance(data, "scipy.sparse", "sparray", "spmatrix"):
        return SparseSource(data)
    if isinstance(data, str | os.PathLike):
        raise TypeError("the data must be a table, not a path; read the file with `read_table` first")
    is_records = isinstance(data, list | tuple) and any(isinstance(row, Mapping) for row in data[:1])
    if is_records or isinstance(data, Mapping | np.ndarray):
        import pandas as pd

        return PandasSource(pd.DataFrame(data))
    if isinstance(data, list | tuple):
        return ArraySource(np.array(data, dtype=object))
    return NarwhalsSource(data)


def open_columns(values: Any) -> Source:
    """A decision or weights that come beside a table: a vector, or a table of their own."""
    if isinstance(values, list | tuple | range):
        values = np.array(values, dtype=object)
    if isinstance(values, np.ndarray):
        return open_source(values[:, None] if values.ndim == 1 else values)
    if is_instance(values, "pandas", "Series") or is_instance(values, "polars", "Series"):
        return open_source(values.to_frame())
    if is_instance(values, "pandas", "Index") or is_instance(values, "pandas.api.extensions", "ExtensionArray"):
        source = PandasSource(sys.modules["pandas"].Series(values).to_frame())
        source.index = None
        return source
    if is_instance(values, "pyarrow", "Array", "ChunkedArray"):
        return open_source(sys.modules["pyarrow"].table({"": values}))
    return open_source(values)
