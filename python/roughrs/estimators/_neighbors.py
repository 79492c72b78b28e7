"""Classifiers that compare a new row with the training rows, under a relation scaled by those rows alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, Literal, Self

import numpy as np

from roughrs import _core, _nearest, _options
from roughrs._incremental.vocabulary import Column, Vocabulary
from roughrs._options import Names
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Equivalence, Fuzzy, Neighborhood, Relation, choose_relation
from roughrs._table import Table
from roughrs._table.cells import Array, Form, Numbers, with_gaps
from roughrs._table.encoded import Encoded
from roughrs._table.spelling import MONTH_FIRST
from roughrs._table.table import UNSET
from roughrs._words import quoted
from roughrs.estimators._base import Identifiers, TableClassifier

_WEIGHTS: dict[str, Callable[[int], Array]] = {
    "linear": _nearest.linear_weights,
    "reciprocal": _nearest.reciprocal_weights,
    "exponential": _nearest.exponential_weights,
    "constant": _nearest.constant_weights,
}
_GOWER = Fuzzy(scale="range", combine="mean")
_TIE = 1e-12


class _Index:
    """The core's trees for a table under a relation. They are built anew after pickling."""

    def __init__(self, table: Table, relation: Relation, n_jobs: int | None, by_class: bool = True) -> None:
        self._arguments = table, relation, n_jobs, by_class
        self.core = _core.Nearest.of_table(Problem(table, UNSET, relation, None, (), n_jobs).scene(), by_class)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Index, self._arguments


class _NearRowsClassifier(TableClassifier):
    progress: bool | None

    def _fit_rows(self, X: Any, y: Any) -> Table:
        self._table = table = self._fit_table(X, y, None)
        if not table.attributes:
            raise ValueError('every column was left out as an identifier; add others, or pass `identifiers`="keep"')
        return table

    def _new_rows(self, X: Any) -> _core.Columns:
        """The attributes of X, with names numbered and times counted as in the training table."""
        X, known = self._check_columns(X), self._table._attributes
        forms = [known.encoded.forms.get(i, Form()) for i in range(len(known.names))]
        are_names = (known.encoded.summary().distinct == 0) | [form.labels is not None for form in forms]
        positions = np.asarray(known.positions)
        table = self._new_table(X, nominal=positions[are_names].tolist(), numeric=positions[~are_names].tolist())
        guess = next((note for note in table.notes if MONTH_FIRST in note), None)
        if guess and not any(MONTH_FIRST in note for note in self.notes_):
            raise ValueError(f"{guess} That may not be how the training rows were read; convert the text to dates")
        new, width = table._attributes.encoded, len(forms)
        changed = sorted({*np.flatnonzero(are_names).tolist(), *known.encoded.forms, *new.forms})
        if not changed:
            return new.columns
        blocks = (
            ((place,), (_as_known_names if are_names[i] else _as_known_values)(known.names[i], known.encoded, new, i))
            for place, i in enumerate(changed)
        )
        order = np.arange(width)
        order[changed] = range(width, width + len(changed))
        recoded = Encoded.of(blocks, _options.threads(self.n_jobs)).columns
        return _core.Columns.concat([new.columns, recoded]).take(order.tolist())


def _cells(levels: Array, new: Encoded, position: int) -> Numbers:
    """The new column with other `levels` in place of its own."""
    absent = np.arange(len(levels) + 1) == len(levels)
    block = with_gaps(np.append(levels, np.zeros(1, levels.dtype)), absent)
    return replace(block, cells=block.cells[new.columns.codes(position)])


def _as_known_names(name: Any, known: Encoded, new: Encoded, position: int) -> Numbers:
    vocabulary = Vocabulary(Column.of(name, known, position, True, False), known.levels(position), False, None)
    numbers = np.append(known.columns.levels(position).astype(np.int64), -1)
    return _cells(numbers.take(vocabulary.codes(new.levels(position))[:-1], mode="clip"), new, position)


def _as_known_values(name: Any, known: Encoded, new: Encoded, position: int) -> Numbers:
    unit, levels = known.levels(position).dtype, new.levels(position)
    held, found = ({"M": "dates", "m": "durations"}.get(dtype.kind, "numbers") for dtype in (unit, levels.dtype))
    if held != found and len(levels):
        raise ValueError(f"column {quoted(name)} was fitted on {held}, but now holds {found}; convert them")
    if held == "numbers" or not len(levels):
        return _cells(new.columns.levels(position), new, position)
    counted = levels.astype(unit)
    if (counted.astype(levels.dtype) == levels).all():
        return _cells(counted, new, position)
    own, fitted = (np.ones((), dtype.str.replace("M8", "m8")) for dtype in (levels.dtype, unit))
    return _cells(levels.view(np.int64) * (own / fitted), new, position)


class NeighborhoodClassifier(_NearRowsClassifier):
    """The training rows in a new row's neighborhood vote on its class (Hu, Yu and Xie 2008).

    Args:
        relation: A `Neighborhood` or `Equivalence`. By default the one that `roughrs.reduce` would choose.
        empty: What a row with no neighbor gets. With "vote", the training rows that tie as the nearest by Gower's
            distance vote; with "nearest", their classes share by size; with "prior", all classes do.

    The other arguments are those of `roughrs.Table`.
    """

    def __init__(
        self,
        *,
        relation: Neighborhood | Equivalence | None = None,
        empty: Literal["vote", "nearest", "prior"] = "vote",
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        missing_values: Any = (),
        identifiers: Identifiers = "drop",
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.relation, self.empty = relation, empty
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any) -> Self:
        """Keeps the training rows, and the scale of each column."""
        _options.choice("empty", self.empty, ("vote", "nearest", "prior"))
        if isinstance(self.relation, Fuzzy):
            raise ValueError("`relation` must be Neighborhood or Equivalence; for Fuzzy use FuzzyRoughClassifier")
        table = self._fit_rows(X, y)
        self.relation_ = choose_relation(self.relation, table._attributes)
        self._index = _Index(table, self.relation_, self.n_jobs, by_class=False)
        gower = replace(_GOWER, missing=self.relation_.missing)
        self._fallback = None if self.empty == "prior" else _Index(table, gower, self.n_jobs, by_class=False)
        return self

    def neighbor_counts(self, X: Any) -> Array:
        """How many training rows of each of `classes_` are in each row's neighborhood."""
        return self._counts(self._index.core.counts, self._new_rows(X))[:, self._class_order]

    def predict_proba(self, X: Any) -> Array:
        """The share of each of `classes_` in each row's neighborhood."""
        rows = self._new_rows(X)
        votes = self._counts(self._index.core.counts, rows)
        if len(empty := np.flatnonzero(~votes.any(axis=1))):
            votes[empty] = self._votes_without_neighbors(rows, empty)
        return _nearest.shares(votes[:, self._class_order])

    def _counts(self, count: Callable[..., Array], rows: _core.Columns) -> Array:
        with Progress(self.progress) as show:
            counts = count(rows, _options.threads(self.n_jobs), show)
        return counts.reshape(-1, len(self.classes_)).astype(np.int64)

    def _votes_without_neighbors(self, rows: _core.Columns, empty: Array) -> Array:
        sizes = np.bincount(self._table._classes.columns.codes(0))
        if self._fallback is None:
            return sizes
        rows = rows.select_rows(empty.astype(np.uint32), _options.threads(self.n_jobs))
        ties = self._counts(self._fallback.core.ties, rows)
        return sizes * (ties > 0) if self.empty == "nearest" else ties


class FuzzyRoughClassifier(_NearRowsClassifier):
    """Scores a class by a row's membership in its OWA fuzzy-rough approximations (Jensen and Cornelis 2011).

    Args:
        relation: A `Fuzzy`. By default `Fuzzy(scale="range", combine="mean")`.
        n_neighbors: How many of the most similar rows count, inside a class and outside it. None is all.
        weights: Of the i-th of k rows: "linear" is k + 1 - i, "reciprocal" 1 / i, "exponential" 1 / 2^i, or "constant".
        approximation: "lower", "upper", or the mean of "both".

    The other arguments are those of `roughrs.Table`.
    """

    def __init__(
        self,
        *,
        relation: Fuzzy | None = None,
        n_neighbors: int | None = 20,
        weights: Literal["linear", "reciprocal", "exponential", "constant"] = "linear",
        approximation: Literal["both", "lower", "upper"] = "both",
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        missing_values: Any = (),
        identifiers: Identifiers = "drop",
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.relation, self.n_neighbors = relation, n_neighbors
        self.weights, self.approximation = weights, approximation
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any) -> Self:
        """Keeps the training rows, and the scale of each column."""
        weights = cache(_WEIGHTS[_options.choice("weights", self.weights, _WEIGHTS)])
        side = _options.choice("approximation", self.approximation, ("both", "lower", "upper"))
        most = _core.MAX_ROWS if self.n_neighbors is None else _options.whole_number("n_neighbors", self.n_neighbors, 1)
        if not isinstance(self.relation, Fuzzy | None):
            raise TypeError(f"`relation` must be such as Fuzzy(), not {quoted(self.relation)}")
        table = self._fit_rows(X, y)
        self.relation_ = self.relation or _GOWER
        self._index = _Index(table, self.relation_, self.n_jobs)
        inside, outside = 0 if side == "lower" else most, 0 if side == "upper" else most
        sizes = np.bincount(table._classes.columns.codes(0)).tolist()
        self._weightings = [(weights(min(inside, size)), weights(min(outside, len(table) - size))) for size in sizes]
        self._side = side
        return self

    def memberships(self, X: Any) -> Array:
        """Each row's score from 0 to 1 for each of `classes_`."""
        rows, threads = self._new_rows(X), _options.threads(self.n_jobs)
        upper, outside = _nearest.weighted_similarities(
            self._index.core, rows, self._weightings, threads, self.progress
        )
        lower = 1 - outside
        scores = {"upper": upper, "lower": lower, "both": (upper + lower) / 2}[self._side]
        # Weights add up to 1 only but for rounding.
        return np.where(scores > (_TIE if self._side != "upper" else 0), scores.clip(max=1), 0)[:, self._class_order]

    def predict_proba(self, X: Any) -> Array:
        """`memberships`, scaled to add up to 1. They rank the classes, but are no calibrated probabilities."""
        return _nearest.shares(self.memberships(X))
