"""One face for every kind of table that users pass."""

from __future__ import annotations

import contextlib
import os
import sys
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._table.cells import (
    NUMBER_KINDS,
    Array,
    Cells,
    Labels,
    is_arrow_text,
    of_arrow,
    of_narwhals,
    of_numbers,
    of_numpy,
    of_pandas,
)
from roughrs._table.spelling import refuse_surrogates
from roughrs._words import listed, quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_CELLS = 8_000_000
"""Cells are converted about this many at a time, which bounds the memory that copies take."""
MAX_SPARSE_CELLS = 4_000_000_000
"""A sparse matrix is encoded cell by cell, zeros too."""

SHORT_ROWS = 10_000
"""Up to here, taking one column out of a frame costs more than copying its cells."""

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
    settled_signs: Mapping[Hashable, str] = MappingProxyType({})
    """That of single columns, where an earlier table showed it."""
    notes: Sequence[str] = ()

    option: str | None = None
    """The option that these columns were passed as, if they are not the table's own."""

    @abstractmethod
    def _column(self, position: int) -> Cells: ...

    def column(self, position: int) -> Cells:
        try:
            return self._column(position)
        except TypeError as error:
            if self.option is not None:
                raise TypeError(
                    f"`{self.option}` cannot be used: {error}. Pass one plain value for each row"
                ) from error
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


def describe_row(row: int, index: pd.Index[Any] | None, lines: Array | None) -> str:
    """A row of the data as it was given, in the terms by which its owner would find it."""
    if lines is not None:
        return f"line {lines[row]}"
    return f"row {row if index is None else quoted(index[row : row + 1].tolist()[0])}"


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


class FrameSource(Source):
    """A data frame. A short one gives its columns of one type together."""

    @abstractmethod
    def _stacking_types(self) -> Sequence[Hashable]:
        """The type of each column of plain numbers or text, and None for the others."""

    @abstractmethod
    def _stacked(self, positions: list[int]) -> Cells:
        """Columns of one stacking type, end to end as one column."""

    def blocks(self, positions: Sequence[int]) -> Blocks:
        if self.rows > SHORT_ROWS or len(positions) < 4:
            yield from super().blocks(positions)
            return
        types, step = self._stacking_types(), BATCH_CELLS // 8 // self.rows
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position in positions:
            alike[types[position]].append(position)
        yield from super().blocks(alike.pop(None, ()))
        for batch in (group[i : i + step] for group in alike.values() for i in range(0, len(group), step)):
            yield from self._batch(batch)

    def _batch(self, positions: list[int]) -> Blocks:
        with contextlib.suppress(TypeError):  # Singly, the error names its column.
            if len(positions) > 1:
                cells, shape = self._stacked(positions), (len(positions), self.rows)
                if isinstance(cells, Labels):
                    return iter([(positions, replace(cells, codes=cells.codes.reshape(shape).T))])
                return iter([(positions, replace(cells, cells=cells.cells.reshape(shape).T))])
        return super().blocks(positions)


class PandasSource(FrameSource):
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.rows, self.index = frame, len(frame), frame.index
        self.names = unique_names(frame.columns.tolist())

    def _column(self, position: int) -> Cells:
        return of_pandas(self.frame.iloc[:, position])

    def _stacking_types(self) -> Sequence[Hashable]:
        text = sys.modules["pandas"].StringDtype
        return [
            dtype.str
            if isinstance(dtype, np.dtype) and dtype.kind in f"{NUMBER_KINDS}O"
            else "text"
            if isinstance(dtype, text)
            else None
            for dtype in self.frame.dtypes.tolist()
        ]

    def _stacked(self, positions: list[int]) -> Cells:
        return of_numpy(self.select(positions).to_numpy().ravel(order="F"))

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame.take(list(positions), axis=1)


class ArrowSource(FrameSource):
    def __init__(self, data: Any) -> None:
        self.data, self.rows, self.names = data, data.num_rows, unique_names(data.schema.names)
        # Not `pyarrow.table(data)`, which crashes on some string views in pyarrow 20.
        is_batch = is_instance(data, "pyarrow", "RecordBatch")
        self.columns = (sys.modules["pyarrow"].Table.from_batches([data]) if is_batch else data).columns

    def _column(self, position: int) -> Cells:
        return of_arrow(self.columns[position])

    def _stacking_types(self) -> Sequence[Hashable]:
        types = sys.modules["pyarrow"].types
        kinds = [column.type for column in self.columns]
        return [
            kind.id
            if types.is_floating(kind) or (types.is_integer(kind) and not column.null_count) or is_arrow_text(kind)
            else None
            for column, kind in zip(self.columns, kinds, strict=True)
        ]

    def _stacked(self, positions: list[int]) -> Cells:
        chunks = [chunk for position in positions for chunk in self.columns[position].chunks]
        return of_arrow(sys.modules["pyarrow"].chunked_array(chunks))

    def select(self, positions: Sequence[int]) -> Any:
        return self.data.select(list(positions))


class NarwhalsSource(FrameSource):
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
        return of_narwhals(self.frame.get_column(self.names[position]))

    def _stacking_types(self) -> Sequence[Hashable]:
        if not self.frame.implementation.is_polars():
            return [None] * len(self.names)
        native = self.frame.to_native()
        return [
            name if name in _POLARS_WITH_NULLS or (name in _POLARS_WITHOUT_NULLS and not nulls) else None
            for name, nulls in zip(map(str, native.dtypes), native.null_count().row(0), strict=True)
        ]

    def _stacked(self, positions: list[int]) -> Cells:
        import narwhals.stable.v2 as nw

        native = self.frame.to_native()
        column = sys.modules["polars"].concat([native.to_series(position) for position in positions], rechunk=True)
        return of_narwhals(nw.from_native(column, series_only=True))

    def select(self, positions: Sequence[int]) -> Any:
        return self.frame[:, list(positions)].to_native()


_POLARS_WITH_NULLS = {"Float32", "Float64", "String"}
_POLARS_WITHOUT_NULLS = {"Boolean", *(f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64))}


def unique_names(names: Sequence[Hashable]) -> Sequence[Hashable]:
    refuse_surrogates(names)
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(f"more than one column is called {listed(repeated)}; give each a name of its own")
    return names


def is_instance(value: object, module: str, *classes: str) -> bool:
    """Loads nothing: a value of these classes exists only once their module is loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def is_reordered(own: pd.Index[Any] | None, other: pd.Index[Any] | None) -> bool:
    """Whether both hold the same row labels in different orders, so that pairing rows by position would mislead."""
    if own is None or other is None:
        return False
    return len(own) == len(other) and not own.equals(other) and set(own) == set(other)


def open_source(data: Any) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        return ArraySource(data if isinstance(data, np.ma.MaskedArray) else np.asarray(data))
    if is_instance(data, "pandas", "DataFrame"):
        return PandasSource(data)
    if is_instance(data, "pyarrow", "Table", "RecordBatch"):
        return ArrowSource(data)
    if is_instance(data, "scipy.sparse", "sparray", "spmatrix"):
        return SparseSource(data)
    if isinstance(data, str | os.PathLike):
        raise TypeError("the data must be a table, not a path; read the file with `read_table` first")
    if not isinstance(data, list | tuple | Mapping | np.ndarray):
        return NarwhalsSource(data)
    import pandas as pd

    try:
        if isinstance(data, list | tuple) and not any(isinstance(row, Mapping) for row in data[:1]):
            return ArraySource(np.array(data, dtype=object) if data else np.empty((0, 0)))
        if isinstance(data, np.ma.MaskedArray):
            data = {name: data[name] for name in data.dtype.names or ()}
        if isinstance(data, Mapping):
            data = {name: _with_a_unit(column) for name, column in data.items()}
        return PandasSource(pd.DataFrame(data))
    except UnicodeEncodeError as error:
        refuse_surrogates([error.object])
        raise
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"the data makes no table: give each column one value for each row ({error})") from error


def _with_a_unit(column: Any) -> Any:
    """pandas refuses dates and durations that have none."""
    is_time = isinstance(column, np.ndarray) and column.dtype.kind in "mM"
    return column.astype(f"{column.dtype}[s]") if is_time and np.datetime_data(column.dtype)[0] == "generic" else column


def open_columns(values: Any) -> Source:
    """A decision or weights that come beside a table: a vector, or a table of their own."""
    if isinstance(values, list | tuple | range):
        values = np.array(values, dtype=object)
    if isinstance(values, np.ndarray):
        return open_source(values[:, None] if values.ndim == 1 else values)
    if is_instance(values, "polars", "Series"):
        return open_source(values.to_frame())
    if is_instance(values, "pandas", "Series"):
        source = PandasSource(values.to_frame())
        source.names = [values.name]
        return source
    if is_instance(values, "pandas", "MultiIndex"):
        values = values.to_flat_index()
    if is_instance(values, "pandas", "Index") or is_instance(values, "pandas.api.extensions", "ExtensionArray"):
        unlabeled = open_columns(sys.modules["pandas"].Series(values))
        unlabeled.index = None
        return unlabeled
    if is_instance(values, "pyarrow", "Array", "ChunkedArray"):
        # A column taken from a table remembers its name there.
        return open_source(sys.modules["pyarrow"].table({getattr(values, "_name", None) or "": values}))
    return open_source(values)
