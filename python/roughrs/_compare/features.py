"""A table's attributes as the plain numbers that most of scikit-learn needs."""

from collections.abc import Sequence

import numpy as np

from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.kinds import NOMINAL

MOST_DUMMIES = 50


def features(table: Table, attributes: Sequence[int], train: Array, *, one_each: bool = False) -> Array:
    """For all rows, but learnt from the rows `train` alone. With `one_each`, an attribute is one column."""
    encoded, columns = table._attributes.encoded, []
    for attribute in attributes:
        codes = encoded.columns.codes(attribute).astype(np.intp)
        if table._attributes.kinds[attribute] == NOMINAL:
            ranks, seen = _ranks(codes, train)
            columns.append(ranks if one_each else ranks[:, None] == np.arange(min(seen, MOST_DUMMIES)))
            continue
        levels = encoded.levels(attribute)
        values = np.append(levels.view(np.int64) if levels.dtype.kind in "mM" else levels, np.nan)[codes]
        columns.append(_standardized(values, train))
        if not one_each and np.isnan(values[train]).any():
            columns.append(np.isnan(values))
    return np.column_stack(columns).astype(np.float64, copy=False)


def _ranks(codes: Array, train: Array) -> tuple[Array, int]:
    """Values by falling count, and how many were seen. Ties go by first row, which all libraries agree on."""
    seen, first, counts = np.unique(codes[train], return_index=True, return_counts=True)
    rank_of = np.full(codes.max() + 1, len(seen))
    rank_of[seen[np.lexsort((first, -counts))]] = np.arange(len(seen))
    return rank_of[codes], len(seen)


def _standardized(values: Array, train: Array) -> Array:
    known = values[train][~np.isnan(values[train])]
    if not len(known) or known.min() == known.max():
        return np.zeros(len(values))
    # Squares of the largest floats overflow, and trees work in single precision.
    size = np.abs(known).max()
    known = known / size
    with np.errstate(over="ignore"):
        scores = (np.where(np.isnan(values), np.median(known), values / size) - known.mean()) / known.std()
    clipped: Array = np.clip(scores, -1e30, 1e30)
    return clipped
