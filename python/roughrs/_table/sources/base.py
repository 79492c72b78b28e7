"""What every source of columns has in common."""

from __future__ import annotations

import contextlib
import sys
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._table.cells import Array, Cells, Labels, Numbers
from roughrs._table.spelling import refuse_surrogates
from roughrs._words import listed, quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_CELLS = 8_000_000
"""Cells are converted about this many at a time, which bounds the memory that copies take."""
SHORT_ROWS = 10_000
"""Up to here, taking one column out of a frame costs more than copying its cells."""
WORTH_COPYING = 2_000
"""The same, where the column is an array of numbers already."""

Blocks = Iterator[tuple[Sequence[int], Cells]]


class Source(ABC):
    names: Sequence[Hashable]
    rows: int
    is_named = True
    """Whether the names are the user's, and not just positions."""
    is_sparse = False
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
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position in positions:
            alike[self._stacking_type(position) if self.rows <= SHORT_ROWS else None].append(position)
        yield from self._singly(alike.pop(None, ()))
        for group in alike.values():
            step = BATCH_CELLS // 8 // self.rows
            for start in range(0, len(group), step):
                yield from self._together(group[start : start + step])

    def _singly(self, positions: Sequence[int]) -> Blocks:
        return (((position,), self.column(position)) for position in positions)

    def _together(self, positions: list[int]) -> Blocks:
        with contextlib.suppress(TypeError):  # Singly, the error names its column.
            if len(positions) > 1:
                cells, shape = self._stacked(positions), (len(positions), self.rows)
                if isinstance(cells, Labels):
                    return iter([(positions, cells.with_codes(cells.codes.reshape(shape).T))])
                return iter([(positions, Numbers(cells.cells.reshape(shape).T, cells.missing, cells.form))])
        return self._singly(positions)

    def _stacking_type(self, position: int) -> Hashable:
        """Columns that have the same one are read together, unless it is None."""
        return None

    def _stacked(self, positions: list[int]) -> Cells:
        """Columns of one stacking type, end to end as one column."""
        raise NotImplementedError

    def select(self, positions: Sequence[int]) -> Any:
        """These columns as they are, in a table of the user's own type."""
        raise NotImplementedError


def describe_row(row: int, index: pd.Index[Any] | None, lines: Array | None) -> str:
    """A row of the data as it was given, in the terms by which its owner would find it."""
    if lines is not None:
        return f"line {lines[row]}"
    return f"row {row if index is None else quoted(index[row : row + 1].tolist()[0])}"


def runs_of(positions: Sequence[int]) -> list[range]:
    """`positions` ascend."""
    if not positions or positions[-1] - positions[0] == len(positions) - 1:
        return [range(positions[0], positions[-1] + 1)] if positions else []
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)
    return [range(run[0], run[-1] + 1) for run in runs]


def unique_names(names: Sequence[Hashable]) -> Sequence[Hashable]:
    refuse_surrogates(names)
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(f"more than one column is called {listed(repeated)}; give each a name of its own")
    return names


def is_instance(value: object, module: str, *classes: str) -> bool:
    """Loads nothing: a value of these classes exists only once their module is loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple([getattr(loaded, name) for name in classes]))


def are_default(labels: pd.Index[Any] | None) -> bool:
    """Whether nobody chose these row labels."""
    if labels is None:
        return True
    return isinstance(labels, sys.modules["pandas"].RangeIndex) and (labels.start, labels.step, labels.name) == (
        0,
        1,
        None,
    )


def is_reordered(own: pd.Index[Any] | None, other: pd.Index[Any] | None) -> bool:
    """Whether both hold the same row labels in different orders, so that pairing rows by position would mislead."""
    if own is None or other is None:
        return False
    return len(own) == len(other) and not own.equals(other) and set(own) == set(other)
