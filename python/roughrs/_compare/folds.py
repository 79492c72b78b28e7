"""Splitting a table's rows, and shuffling its classes."""

import copy
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from roughrs import _options
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.decision import combine
from roughrs._words import counted, quoted


class Fold(NamedTuple):
    train: Array
    test: Array


def make_folds(table: Table, cv: Any, seed: int) -> list[Fold]:
    classes = table._classes.columns.codes(0)
    if isinstance(cv, Integral):
        return _stratified(classes, _options.whole_number("cv", cv, 2), seed)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise TypeError(f"`cv` must be a number of folds, a splitter or (train, test) pairs, not {quoted(cv)}")
    if hasattr(cv, "split"):
        folds = [Fold(*pair) for pair in cv.split(classes[:, None], classes)]
    else:
        folds = [Fold(_among_rows(table, train), _among_rows(table, test)) for train, test in cv]
    if not folds or not all(len(train) and len(test) for train, test in folds):
        raise ValueError("`cv` must give at least one fold, and each needs rows to train on and rows to test")
    if any(np.isin(test, train).any() for train, test in folds):
        raise ValueError("`cv` tests on rows that it also trains on; keep the two apart")
    return folds


def _stratified(classes: Array, count: int, seed: int) -> list[Fold]:
    """Deals each class out in turn. Unlike StratifiedKFold, this takes classes with fewer rows than folds."""
    if count > len(classes):
        raise ValueError(f"`cv` is {count:,}, but the table has only {counted(len(classes), 'row')}; ask for fewer")
    order = np.lexsort((np.random.default_rng(seed).permutation(len(classes)), classes))
    fold_of = np.argsort(order) % count
    return [Fold(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(count)]


def _among_rows(table: Table, given: Any) -> Array:
    """From positions in the data as it was given, of which the table may have left rows out."""
    try:
        rows: Array = np.arange(table._given_rows)[np.asarray(given)]
    except IndexError as error:
        raise ValueError(f"`cv` must hold positions among the table's {table._given_rows:,} rows") from error
    return rows if table._rows is None else np.searchsorted(table._rows, rows[np.isin(rows, table._rows)])


def take_rows(table: Table, rows: Array, threads: int, classes_from: Array | None = None) -> Table:
    """A table of these rows, whose columns keep their kinds. Classes and weights may come from other rows."""
    assert table._parts is not None
    part, sources = copy.copy(table), rows if classes_from is None else classes_from
    vars(part).pop("_class_count", None)
    part._keep_rows(rows, threads)
    part._parts = table._parts.select_rows(sources, threads)
    part._classes = combine(part._parts, threads)
    part.weights = None if table.weights is None else table.weights[sources]
    return part
