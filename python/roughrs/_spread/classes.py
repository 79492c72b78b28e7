"""The class and the weight of each row, settled over all partitions."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from roughrs import _core
from roughrs._spread.pieces import Piece, cut, end_to_end
from roughrs._table import decision as decisions
from roughrs._table.cells import Array
from roughrs._table.encoded import Encoded
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.roles import check_some_weight
from roughrs._table.sources import PandasSource, describe_row

MAX_CLASSES = 100_000
"""Every task is told the mass of every class."""


def decision_values(piece: Piece) -> tuple[pd.DataFrame, Array]:
    return piece.decision.values, piece.decision.counts()


def read_classes(
    found: Sequence[tuple[pd.DataFrame, Array]],
    *,
    names: Sequence[Hashable],
    declared: Sequence[int],
    missing: MissingValues,
    threads: int,
) -> tuple[Encoded | None, list[Array]]:
    """A row for each class, if there are any; and for each piece the class of each of its codes, or -1."""
    columns = [end_to_end([values.iloc[:, i] for values, _ in found]) for i in range(len(names))]
    source = PandasSource(pd.concat([column.reset_index(drop=True) for column in columns], axis=1))
    counts = np.concatenate([counts for _, counts in found])
    interpreter = Interpreter(missing, None, False, partial(describe_row, index=columns[0].index, lines=None), counts)
    chosen = decisions.Chosen(source, range(len(names)), names, ())
    parts = decisions.read_classes(chosen, interpreter, declared, threads)
    known = decisions.rows_with_a_class(parts)
    known = np.arange(source.rows) if known is None else known
    class_of, classes = np.full(source.rows, -1, np.int32), None
    if len(known):
        combined = decisions.combine(parts.select_rows(known, threads), threads)
        class_of[known] = codes = combined.columns.codes(0)
        if (count := int(codes.max()) + 1) > MAX_CLASSES:
            raise ValueError(
                f"the `decision` has {count:,} classes, and the limit on Dask is {MAX_CLASSES:,}; merge rare classes"
            )
        classes = combined.select_rows(np.unique(codes, return_index=True)[1], threads)
    return classes, cut(class_of, [len(values) for values, _ in found])


def rows_in_play(piece: Piece, class_of: Array) -> tuple[Array | None, Array | None]:
    """Masks of the rows that have a class, and of those that have a weight too. None stands for all."""
    classed = None if (class_of >= 0).all() else (class_of >= 0)[piece.decision.codes]
    if piece.weights is None or piece.weights.all():
        return classed, classed
    return classed, (piece.weights > 0) & (True if classed is None else classed)


class Census(NamedTuple):
    """Of the rows of one piece that have a class."""

    rows: int
    sizes: Array
    """Of each class, less its rows of weight 0."""
    bad_rows: int
    first_bad: Array
    heaviest: float
    total_over_heaviest: float
    are_whole: bool


def take_census(piece: Piece, class_of: Array, *, classes: int) -> Census:
    class_of_row = class_of[piece.decision.codes]
    classed = class_of_row >= 0
    weights = np.ones(classed.sum()) if piece.weights is None else piece.weights[classed]
    sizes, bad = np.bincount(class_of_row[classed][weights > 0], minlength=classes), decisions.bad_weights(weights)
    if len(bad) or not weights.any():
        return Census(len(weights), sizes, len(bad), bad[:1], 0.0, 0.0, True)
    heaviest = float(weights.max())
    return Census(len(weights), sizes, 0, bad, heaviest, float((weights / heaviest).sum()), not (weights % 1).any())


@dataclass(frozen=True)
class Weighing:
    """What a piece must know of the whole table to give its rows their final classes and masses."""

    sizes: Array
    """Of each class, less its rows of weight 0. A class with no rows left is none."""
    is_balanced: bool
    heaviest: float
    total_over_heaviest: float
    sample_size: float
    """How many rows the table stands for."""

    @staticmethod
    def of(censuses: Sequence[Census], is_balanced: bool) -> "Weighing":
        sizes = np.sum([census.sizes for census in censuses], axis=0)
        first_bad = np.concatenate([census.first_bad for census in censuses])
        decisions.check_weights(sum(census.bad_rows for census in censuses), first_bad)
        check_some_weight(sizes)
        rows = float(sizes.sum())
        if is_balanced:
            heaviest = float(decisions.balanced_weights(sizes.argmin(), sizes))
            return Weighing(sizes, True, heaviest, rows / heaviest, rows)
        heaviest = max(census.heaviest for census in censuses)
        total = sum(census.heaviest / heaviest * census.total_over_heaviest for census in censuses)
        are_whole = all(census.are_whole for census in censuses)
        return Weighing(sizes, False, heaviest, total, total * heaviest if are_whole else rows)

    def classes_and_masses(self, piece: Piece, class_of: Array, rows: Array | slice) -> tuple[Array, Array | None]:
        classes = class_of[piece.decision.codes[rows]]
        weights = None if piece.weights is None else piece.weights[rows]
        if self.is_balanced:
            weights = decisions.balanced_weights(classes, self.sizes)
        masses = None if weights is None else _core.masses(weights, self.heaviest, self.total_over_heaviest)
        renumbered = np.cumsum(self.sizes > 0) - 1
        return renumbered.astype(np.min_scalar_type(renumbered[-1]))[classes], masses
