"""Arrays, dense or sparse."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from roughrs._table.cells import NUMBER_KINDS, Array, Cells, of_numbers, of_numpy
from roughrs._table.sources.base import BATCH_CELLS, Blocks, Source, runs_of


class ArraySource(Source):
    is_named = False

    def __init__(self, array: Array) -> None:
        if array.ndim != 2:
            raise ValueError(
                f"the data has shape {array.shape}, but a table needs rows and columns, all of one length. "
                "For a single attribute, pass `x.reshape(-1, 1)`"
            )
        self.array, self.rows, self.names = array, len(array), range(array.shape[1])

    def _column(self, position: int) -> Cells:
        return of_numpy(self.array[:, position])

    def blocks(self, positions: Sequence[int]) -> Blocks:
        if self.array.dtype.kind not in NUMBER_KINDS or isinstance(self.array, np.ma.MaskedArray):
            return super().blocks(positions)
        return ((run, of_numbers(self.array[:, run.start : run.stop])) for run in runs_of(positions))

    def _stacking_type(self, position: int) -> Hashable:
        return True

    def _stacked(self, positions: list[int]) -> Cells:
        return of_numpy(self.array.T[positions].ravel())

    def select(self, positions: Sequence[int]) -> Any:
        return self.array[:, list(positions)]


class SparseSource(Source):
    is_named, is_sparse = False, True

    def __init__(self, matrix: Any) -> None:
        if matrix.ndim != 2:
            raise ValueError(f"the data has shape {matrix.shape}, but a table needs rows and columns")
        self.matrix, self.rows, self.names = matrix, matrix.shape[0], range(matrix.shape[1])

    @cached_property
    def _by_column(self) -> Any:
        return self.matrix.tocsc()

    def _column(self, position: int) -> Cells:
        return of_numpy(self._by_column[:, [position]].toarray()[:, 0])

    def blocks(self, positions: Sequence[int]) -> Blocks:
        if self.matrix.dtype.kind not in NUMBER_KINDS:
            raise TypeError(f"the sparse matrix holds values of type {self.matrix.dtype}; convert it to floats")
        step = max(1, BATCH_CELLS // self.rows)
        for start in range(0, len(positions), step):
            batch = list(positions[start : start + step])
            yield batch, of_numbers(self._by_column[:, batch].toarray(order="F"))

    def select(self, positions: Sequence[int]) -> Any:
        return self._by_column[:, list(positions)].asformat(self.matrix.format)
