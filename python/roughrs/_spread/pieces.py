"""A partition, read once: each column as its own different values, and compact codes into them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from dask.sizeof import sizeof

from roughrs._table import decision as decisions
from roughrs._table.cells import Array, Labels
from roughrs._table.encoded import Encoded
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.sources import PandasSource

_HEAD_ROWS = 4096


@dataclass(frozen=True)
class Coded:
    """Codes do not hang on the order of the rows, which may be another when a lost partition is made again."""

    codes: Array
    values: Any
    """A row for each code, with its type and label as given: a Series, or for the decision a DataFrame."""

    def counts(self, rows: Array | None = None) -> Array:
        return np.bincount(self.codes if rows is None else self.codes[rows], minlength=len(self.values))


@dataclass(frozen=True)
class Piece:
    attributes: list[Coded]
    decision: Coded
    weights: Array | None

    def __sizeof__(self) -> int:
        coded = [*self.attributes, self.decision]
        return int(sizeof(self.weights) + sum(column.codes.nbytes + sizeof(column.values) for column in coded))


def read_piece(
    frame: pd.DataFrame, *, attributes: Sequence[int], decision: Sequence[int], weights: int | None, threads: int
) -> Piece | None:
    """None for a partition with no rows."""
    if not len(frame):
        return None
    source = PandasSource(frame)
    classes = _codes(source, decision[0], threads)
    for position in decision[1:]:
        part = _codes(source, position, threads)
        classes = np.unique(classes.astype(np.int64) * (int(part.max()) + 1) + part, return_inverse=True)[1]
    return Piece(
        [_coded(frame.iloc[:, position], _codes(source, position, threads)) for position in attributes],
        _coded(frame.iloc[:, list(decision)], classes),
        None if weights is None else _weights(source, weights),
    )


def _codes(source: PandasSource, position: int, threads: int) -> Array:
    """From 0, with no gaps."""
    cells = source.column(position)
    if not isinstance(cells, Labels):
        return Encoded.of([((0,), cells)], threads).columns.codes(0)
    rows = _row_of_each(cells.codes.astype(np.intp) + 1, len(cells.labels) + 1)
    used = np.flatnonzero(rows >= 0)
    code_of = np.zeros(len(rows), np.min_scalar_type(len(used) - 1))
    code_of[used[np.argsort(hashes(source.frame.iloc[rows[used], position]))] - 1] = np.arange(len(used))
    codes: Array = code_of[cells.codes]
    return codes


def _coded(data: Any, codes: Array) -> Coded:
    return Coded(codes, data.iloc[_row_of_each(codes, int(codes.max()) + 1)].copy())


def _row_of_each(codes: Array, width: int) -> Array:
    """The first, or -1. The first rows mostly hold every code, which spares a pass over the rest."""
    rows = np.full(width, -1)
    for seen in (codes[:_HEAD_ROWS], codes):
        rows[seen[::-1]] = np.arange(len(seen))[::-1]
        if rows.min() >= 0:
            break
    return rows


def _weights(source: PandasSource, position: int) -> Array:
    cells = source.column(position)
    if isinstance(cells, Labels) and decisions.has_text(cells):
        raise TypeError("`weights` names a column of text, which partitions might read differently; make it numbers")
    chosen = decisions.Chosen(source, [position], [source.names[position]], [position])
    return decisions.unchecked_weights(chosen, Interpreter(MissingValues(()), None, False))


def hashes(values: "pd.Series[Any]") -> Array:
    """Alike for equal values of one dtype, in any process."""
    if values.dtype == object:
        values = values.map(repr)
    elif values.dtype.kind == "f":
        values = values + 0.0  # Or -0.0 would differ from 0.0.
    return pd.util.hash_pandas_object(values, index=False, categorize=False).to_numpy()


def end_to_end(parts: Sequence["pd.Series[Any]"]) -> Any:
    """As `compute` joins partitions: categories stay categories, however they differ."""
    if not all(isinstance(part.dtype, pd.CategoricalDtype) for part in parts):
        return pd.concat(parts)
    categories = pd.concat([part.cat.categories.to_series().astype(object) for part in parts]).unique()
    dtype = pd.CategoricalDtype(pd.Index(categories, dtype=object, tupleize_cols=False))
    return pd.concat([part.astype(object) for part in parts]).astype(dtype)


def cut(entries: Array, lengths: Sequence[int]) -> list[Array]:
    """The way back from `end_to_end`."""
    return np.split(entries, np.cumsum(lengths)[:-1])
