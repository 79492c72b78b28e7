"""The results of an ensemble's runs."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._measures import Measure
from roughrs._problem import Problem
from roughrs._result import Reduct, describe
from roughrs._table.cells import Array
from roughrs._words import counted

if TYPE_CHECKING:
    import pandas as pd

    from roughrs._core import _Run


@dataclass(frozen=True, repr=False)
class Bireduct(Reduct):
    """Attributes, and rows that they decide without fail. No row can join, and no attribute can go.

    `value` and the steps are measured on all rows.
    """

    _bits: bytes
    _index: pd.Index[Any] = field(compare=False)

    @property
    def row_mask(self) -> Array:
        """Marks the bireduct's rows among those of the `Table`."""
        return np.unpackbits(np.frombuffer(self._bits, np.uint8), count=self.rows, bitorder="little").view(bool)

    @property
    def row_labels(self) -> pd.Index[Any]:
        """A pandas table's own labels, else positions in the data."""
        return self._index[self.row_mask]

    def _title(self, share: str) -> str:
        return f"Bireduct of {int(self.row_mask.sum()):,} of {counted(self.rows, 'row')} and {share}"


def describe_runs(problem: Problem, measure: Measure | None, runs: list[_Run], tolerance: float) -> list[Reduct]:
    index = problem.table.index if runs and runs[0][2] is not None else None
    results = []
    for outcome, gave_up, bits, _ in runs:
        why_empty = None
        if bits is not None and any(action == "drop" for action, *_ in outcome["steps"]):
            why_empty = "its rows are all of one class"
        elif gave_up:
            why_empty = "no candidate did better than its shuffles; more `candidates` or `patience` may find one"
        result = describe(problem, measure, outcome, tolerance, why_empty=why_empty)
        if gave_up:
            result = replace(result, stopped="no further candidate did better than its shuffles")
        if bits is not None and index is not None:
            stopped = result.stopped if gave_up or not result.reached else "these decide their rows without fail"
            result = Bireduct(**vars(replace(result, stopped=stopped)), _bits=bits, _index=index)
        results.append(result)
    return results
