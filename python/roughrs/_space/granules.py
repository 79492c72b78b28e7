"""Granules as sets of row labels."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array
from roughrs._words import counted

Granule = frozenset[Hashable] | dict[Hashable, float]

_PAIRS_AT_ONCE = 20_000_000


def blocks(scene: _core.Scene, labels: Array) -> list[Granule]:
    leaders = scene.leaders()
    order = np.argsort(leaders, kind="stable")
    bounds = [0, *(np.flatnonzero(np.diff(leaders[order])) + 1).tolist(), len(order)]
    ordered = labels[order].tolist()
    return list(map(frozenset, map(ordered.__getitem__, map(slice, bounds, bounds[1:]))))


class Granules(Sequence[Granule]):
    """The granule of each row in turn. They are found when asked for, since together they may hold n² rows."""

    def __init__(self, scene: _core.Scene, labels: Array, least: float, with_memberships: bool) -> None:
        self._scene, self._labels, self._least, self._with_memberships = scene, labels, least, with_memberships

    def __len__(self) -> int:
        return len(self._labels)

    @overload
    def __getitem__(self, position: int) -> Granule: ...
    @overload
    def __getitem__(self, position: slice) -> list[Granule]: ...
    def __getitem__(self, position: int | slice) -> Granule | list[Granule]:
        rows = range(len(self))[position]
        return list(self._of(rows)) if isinstance(rows, range) else next(self._of(range(rows, rows + 1)))

    def __iter__(self) -> Iterator[Granule]:
        return self._of(range(len(self)))

    def __eq__(self, other: Any) -> bool:
        return (
            isinstance(other, Sequence)
            and len(other) == len(self)
            and all(a == b for a, b in zip(self, other, strict=True))
        )

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= 20 else f"<the granules of {counted(len(self), 'row')}>"

    def _of(self, rows: range) -> Iterator[Granule]:
        # Each call indexes the whole table, so it takes as many rows as are likely to fit.
        most = max(_PAIRS_AT_ONCE, len(self))
        step = most // len(self)
        while rows:
            subjects = np.array(rows[:step], dtype=np.uint32)
            found = self._scene.pairs(subjects, self._least, most)
            if found is None:
                step = max(1, len(subjects) // 4)
                continue
            lengths, members, similarities = found
            rows, step = rows[step:], max(1, len(subjects) * most // (2 * len(members)))
            for length, end in zip(lengths.tolist(), np.cumsum(lengths).tolist(), strict=True):
                labels = self._labels[members[end - length : end]].tolist()
                if self._with_memberships:
                    memberships = similarities[end - length : end].tolist() or [1.0] * length
                    yield dict(zip(labels, memberships, strict=True))
                else:
                    yield frozenset(labels)
