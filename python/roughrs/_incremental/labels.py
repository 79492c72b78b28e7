"""Finding rows by label, in time that does not grow with the table."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._incremental.history import History
from roughrs._table.cells import Array
from roughrs._words import listed

if TYPE_CHECKING:
    import pandas as pd

_GONE, _UNCHANGED = -1, -2


class RowFinder:
    """Serves one first table, and catches up with its history when asked."""

    def __init__(self, first: pd.Index[Any]) -> None:
        self.are_integers, self._first = first.dtype.kind in "iu", first.to_flat_index()
        self.levels = first.nlevels
        self._since: dict[Hashable, int] = {}
        self._read = 0, len(first)

    def find(self, history: History, labels: pd.Index[Any]) -> tuple[Array, pd.Index[Any]]:
        """The row of each label, or -1; and the labels as the table spells them."""
        import pandas as pd

        self._catch_up(history)
        flat = labels.to_flat_index()
        at_first = self._first.get_indexer(flat)
        if flat.dtype != self._first.dtype and (found := at_first >= 0).any():
            # pandas also finds a date by its text.
            spelled = flat.to_numpy(dtype=object, copy=True)
            spelled[found] = self._first[at_first[found]].to_numpy(dtype=object)
            flat = pd.Index(spelled, dtype=object, tupleize_cols=False)
        since = np.fromiter(map(self._since.get, flat.tolist(), repeat(_UNCHANGED)), np.intp, len(flat))
        return np.where(since == _UNCHANGED, at_first, since), flat

    def existing(self, history: History, labels: pd.Index[Any]) -> tuple[Array, pd.Index[Any]]:
        if labels.dtype.kind == "b" and self._first.dtype.kind != "b":
            raise TypeError("rows are named by label, not by a mask; pass `reducer.index[mask]`")
        rows, spelled = self.find(history, labels)
        if (rows < 0).any():
            raise ValueError(f"no row is labelled {listed(labels[rows < 0])}; `index` has the labels")
        return rows.astype(np.uint32), spelled

    def _catch_up(self, history: History) -> None:
        """Safe to interrupt, as reading a change twice does no harm."""
        for change in history.log[self._read[0] : history.length]:
            changes, rows = self._read
            self._since.update(zip(change.removed_labels.tolist(), repeat(_GONE)))
            self._since.update(zip(change.labels.tolist(), range(rows, rows + len(change.labels)), strict=True))
            self._read = changes + 1, rows + len(change.labels)


def as_labels(labels: Any, levels: int) -> pd.Index[Any]:
    """One label or several. Where labels have several `levels`, a tuple of as many is one label."""
    import pandas as pd

    if isinstance(labels, pd.DataFrame):
        raise TypeError("`labels` must be labels of rows, not a table; pass its `index`")
    if isinstance(labels, pd.Index | pd.Series | np.ndarray | range):
        return labels if isinstance(labels, pd.Index) else pd.Index(labels)
    is_one = isinstance(labels, tuple) and levels > 1 and not all(isinstance(part, tuple) for part in labels)
    several = isinstance(labels, Iterable) and not isinstance(labels, str | bytes) and not is_one
    index: pd.Index[Any] = pd.Index(list(labels) if several else [labels], tupleize_cols=False)
    return index


def check_distinct(labels: pd.Index[Any]) -> None:
    way_out = "give each row a label of its own, or number them with `reset_index(drop=True)`"
    if not labels.is_unique:
        raise ValueError(f"more than one row is labelled {listed(labels[labels.duplicated()].unique())}; {way_out}")
    if labels.nlevels == 1 and labels.hasnans:
        raise ValueError(f"a row's label is missing; {way_out}")


def number_after(labels: pd.Index[Any]) -> int:
    return int(labels.max()) + 1 if labels.dtype.kind in "iu" and len(labels) else 0
