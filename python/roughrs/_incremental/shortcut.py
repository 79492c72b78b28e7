"""Confirming a reduct from the changed rows alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from roughrs import _core
from roughrs._incremental.history import Change, History
from roughrs._problem import Problem
from roughrs._table.cells import Array

if TYPE_CHECKING:
    from roughrs._core import Outcome


class Shortcut:
    """Hands changes to the core's watch, in the attributes and class codes of the watch's first table."""

    def __init__(self, watch: _core.Watch, problem: Problem) -> None:
        table = problem.table
        self._watch, self._width, self._class_count = watch, len(table._attributes.names), table._class_count
        self._in_play = [table._lookup.position("data", name) for name in problem.attributes.names]
        self._class_of: dict[tuple[int, ...], int] = {}
        if table._parts is not None and len(table._parts.columns) > 1:
            _, examples = np.unique(table._classes.columns.codes(0), return_index=True)
            parts = [table._parts.columns.codes(i)[examples].tolist() for i in range(len(table._parts.columns))]
            self._class_of = {key: code for code, key in enumerate(zip(*parts, strict=True))}

    def take(self, history: History, change: Change) -> Outcome | None:
        """The reduct's values after `change`, if it surely holds. If not, this shortcut is spent."""
        codes = np.empty((len(change.labels), len(self._in_play) + 1), dtype=np.uint32)
        codes[:, :-1], codes[:, -1] = change.codes[self._in_play].T, self._classes(history, change.codes[self._width :])
        return self._watch.update(change.removed, codes.ravel(), change.weights)

    def _classes(self, history: History, parts: Array) -> Array:
        if not len(parts):
            return self._class_count + history.arrived + np.arange(parts.shape[1])
        if len(parts) == 1:
            return parts.ravel()
        distinct, which = np.unique(parts, axis=1, return_inverse=True)
        known = self._class_of
        classes = [known.setdefault(tuple(key), len(known)) for key in distinct.T.tolist()]
        return np.array(classes, dtype=np.uint32)[which.ravel()]
