"""A table's attributes as the plain numbers that most of scikit-learn needs."""

from collections.abc import Sequence

import numpy as np

from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import NOMINAL

MOST_DUMMIES = 50


def features(table: Table, attributes: Sequence[int], train: Array, *, one_each: bool = False) -> Array:
    """For all rows, but learnt from the rows `train` alone. With `one_each`, an attribute is one column."""
    encoded, is_nominal = table._attributes.encoded, (table._attributes.kinds == NOMINAL).tolist()
    values = np.array([_numbers(encoded, i) for i in attributes if not is_nominal[i]]).reshape(-1, len(table))
    is_missing = np.isnan(values)
    numeric = zip(_standardized(values, train), is_missing, is_missing[:, train].any(axis=1), strict=True)
    columns = []
    for attribute in attributes:
        if is_nominal[attribute]:
            ranks, seen = _ranks(encoded.columns.codes(attribute), train)
            columns.append(ranks if one_each else np.arange(min(seen, MOST_DUMMIES))[:, None] == ranks)
        else:
            scores, gaps, has_gaps = next(numeric)
            columns += [scores, gaps] if has_gaps and not one_each else [scores]
    return np.vstack(columns, dtype=np.float64).T


def _numbers(encoded: Encoded, attribute: int) -> Array:
    levels = encoded.levels(attribute)
    numbers = np.concatenate([levels.view(np.int64) if levels.dtype.kind in "mM" else levels, [np.nan]])
    return numbers.take(encoded.columns.codes(attribute))


def _ranks(codes: Array, train: Array) -> tuple[Array, int]:
    """Values by falling count, and how many were seen. Ties go by first row, which all libraries agree on."""
    counts = np.bincount(codes[train], minlength=int(codes.max()) + 1)
    first, seen = np.full(len(counts), len(train)), int(np.count_nonzero(counts))
    np.minimum.at(first, codes[train], np.arange(len(train)))
    return np.minimum(np.lexsort((first, -counts)).argsort(), seen).take(codes), seen


def _standardized(values: Array, train: Array) -> Array:
    """Each line of `values` is an attribute. Its missing cells get the median, and a constant one is all zeros."""
    scores, known = np.zeros(values.shape), values[:, train]
    least, greatest = np.fmin.reduce(known, axis=1), np.fmax.reduce(known, axis=1)
    varies = least < greatest
    # Squares of the largest floats overflow, and trees work in single precision.
    size = np.maximum(-least, greatest)[varies, None]
    with np.errstate(over="ignore"):
        values, known = values[varies] / size, known[varies] / size
        for line in np.flatnonzero(np.isnan(values).any(axis=1)):
            values[line, np.isnan(values[line])] = np.nanmedian(known[line])
        if varies.any():
            scores[varies] = (values - np.nanmean(known, 1, keepdims=True)) / np.nanstd(known, 1, keepdims=True)
    clipped: Array = np.clip(scores, -1e30, 1e30, out=scores)
    return clipped
