"""Choosing the source for what a user passed."""

import os
import sys
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from roughrs._table.limits import check_shape, check_sides
from roughrs._table.sources.arrays import ArraySource, SparseSource
from roughrs._table.sources.arrow import ArrowSource
from roughrs._table.sources.base import Source, is_instance
from roughrs._table.sources.dataframes import PandasSource, SeriesSource
from roughrs._table.sources.other_frames import NarwhalsSource, PolarsSource
from roughrs._table.spelling import refuse_surrogates


def open_source(data: Any) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        return ArraySource(data if isinstance(data, np.ma.MaskedArray) else np.asarray(data))
    if is_instance(data, "pandas", "DataFrame"):
        return PandasSource(data)
    if is_instance(data, "pyarrow", "Table", "RecordBatch"):
        return ArrowSource(data)
    if is_instance(data, "polars", "DataFrame"):
        return PolarsSource(data)
    if is_instance(data, "scipy.sparse", "sparray", "spmatrix"):
        return SparseSource(data)
    if isinstance(data, str | os.PathLike):
        raise TypeError("the data must be a table, not a path; read the file with `read_table` first")
    if not isinstance(data, list | tuple | Mapping | np.ndarray):
        return NarwhalsSource(data)
    check_shape(*_shape_before_copying(data))
    return _copied(data)


def _shape_before_copying(data: Any) -> tuple[int, int]:
    if isinstance(data, np.ndarray):
        return data.size, len(data.dtype.names or ())
    first = next(iter(data.values() if isinstance(data, Mapping) else data), ())
    length = len(first) if isinstance(first, Sized) and getattr(first, "shape", None) != () else 1
    return (length, len(data)) if isinstance(data, Mapping) else (len(data), length)


def _copied(data: Any) -> Source:
    """Lists of rows, mappings of columns and arrays of records."""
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
        check_sides(len(values), 1)
        values = np.array(values, dtype=object)
    if isinstance(values, np.ndarray):
        return open_source(values[:, None] if values.ndim == 1 else values)
    if is_instance(values, "polars", "Series"):
        return open_source(values.to_frame())
    if is_instance(values, "pandas", "Series"):
        return SeriesSource(values)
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
