"""A table and the changes made to it since. Rows are numbered in the order of arrival, a changed row anew."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._incremental.vocabulary import Column, Vocabulary, has_fractions
from roughrs._table import Table
from roughrs._table import decision as decisions
from roughrs._table.cells import Array, Numbers
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import MOST_FRACTIONS

if TYPE_CHECKING:
    import pandas as pd

NO_ROWS = np.empty(0, dtype=np.uint32)


@dataclass(frozen=True)
class Change:
    codes: Array
    """Of the rows that arrive, a column each: a row for each attribute, then one for each part of the decision."""
    weights: Array | None
    labels: pd.Index[Any]
    removed: Array
    removed_labels: pd.Index[Any]
    replaced: Array | None = None
    """The rows whose places the arrivals take, unless they go at the end."""


@dataclass(frozen=True)
class History:
    """Never changes: a later history shares its lists, but only adds to them."""

    first: Table
    columns: tuple[Column, ...]
    vocabularies: list[Vocabulary]
    log: list[Change]
    length: int
    """How much of `log` belongs to this history."""
    arrived: int
    rows: int

    @staticmethod
    def starting_at(table: Table, columns: tuple[Column, ...]) -> History:
        levels = (encoded.levels(i) for encoded, i in encoded_columns(table))
        origin = table._origin
        vocabularies = [Vocabulary(*each, origin.is_file, origin.decimal) for each in zip(columns, levels, strict=True)]
        return History(table, columns, vocabularies, [], 0, 0, len(table))

    def knowing(self, signs: dict[Hashable, str]) -> History:
        """With these decimal signs for the rows to come."""
        if signs == self.first._origin.signs:
            return self
        first = copy.copy(self.first)
        first._origin = first._origin._replace(signs=signs)
        return replace(self, first=first)

    def after(self, change: Change) -> History:
        self.log[self.length :] = [change]
        count = len(change.labels)
        return replace(
            self, length=self.length + 1, arrived=self.arrived + count, rows=self.rows + count - len(change.removed)
        )

    def table(self, threads: int) -> Table:
        """As it now stands."""
        first, changes = self.first, self.log[: self.length]
        if not changes:
            return first
        rows, index = self._order(changes)
        later, width = np.concatenate([change.codes for change in changes], axis=1), len(first._attributes.names)

        def blocks() -> Iterator[tuple[tuple[int], Numbers]]:
            for i, ((encoded, position), vocabulary) in enumerate(
                zip(encoded_columns(first), self.vocabularies, strict=True)
            ):
                narrowest = np.min_scalar_type(len(vocabulary))
                codes = np.concatenate([encoded.columns.codes(position), later[i]], dtype=narrowest, casting="unsafe")
                yield (i,), vocabulary.block(codes if rows is None else codes[rows])

        encoded, table = Encoded.of(blocks(), threads), copy.copy(first)
        attributes = encoded.take(range(width))
        fractions = first._attributes.fractions.copy()
        for i, vocabulary in enumerate(self.vocabularies[:width]):
            if vocabulary.has_fractions:
                levels = attributes.levels(i)
                fractions[i] = len(levels) > MOST_FRACTIONS and has_fractions(levels)
        table._attributes = replace(first._attributes, encoded=attributes, fractions=fractions)
        table._index, table._rows, table._lines, table._length, table._given_rows = index, None, None, *[self.rows] * 2
        if first._parts is None:
            table._classes = Encoded.of([((0,), Numbers(np.arange(self.rows)[:, None]))], threads)
        else:
            table._parts = encoded.take(range(width, len(self.columns)))
            table._classes = decisions.combine(table._parts, threads)
        if first._origin.is_balanced:
            table.weights = decisions.balanced_weights(table._classes.columns.codes(0))
        elif first.weights is not None:
            weights = np.concatenate([first.weights, *(each.weights for each in changes if each.weights is not None)])
            table.weights = weights if rows is None else weights[rows]
        return table

    def index(self) -> pd.Index[Any]:
        return self._order(self.log[: self.length])[1]

    def _order(self, changes: list[Change]) -> tuple[Array | None, pd.Index[Any]]:
        """The rows that are left, in their order, unless that is all of them; and their labels."""
        own = self.first.index
        index = own.append([change.labels for change in changes if change.replaced is None and len(change.labels)])
        if index.nlevels == own.nlevels:
            index = index.set_names(own.names)
        if not any(len(change.removed) for change in changes):
            return None, index
        place_of, row_at = np.arange(len(own) + self.arrived), np.arange(len(index))
        rows = places = len(own)
        for change in changes:
            count = len(change.labels)
            row_at[place_of[change.removed]] = -1
            taken = np.arange(places, places + count) if change.replaced is None else place_of[change.replaced]
            place_of[rows : rows + count], row_at[taken] = taken, np.arange(rows, rows + count)
            rows, places = rows + count, places + (count if change.replaced is None else 0)
        return row_at[row_at >= 0], index[row_at >= 0]


def encoded_columns(table: Table) -> Iterator[tuple[Encoded, int]]:
    """The attributes, then the parts of the decision."""
    for encoded in (table._attributes.encoded, table._parts):
        if encoded is not None:
            yield from ((encoded, i) for i in range(len(encoded.columns)))
