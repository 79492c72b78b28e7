"""Searches for nearest rows. Both are the core's one tree, so `leaf_size` and `n_jobs` change nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roughrs import _options
from roughrs._progress import Progress
from roughrs._table.cells import Array
from roughrs.compat import explain_missing
from roughrs.compat.frlearn import _common

__all__ = ["BallTree", "KDTree"]


class _Tree(_common.Algorithm):
    def __init__(self, *, leaf_size: int = 30, n_jobs: int = 1, preprocessors: Sequence[Any] = ()) -> None:
        self.preprocessors = preprocessors

    class Model(_common.Model):
        _index: _common.Index

        def __call__(self, X: Any, k: int) -> tuple[Array, Array]:
            """The rows of the k nearest neighbors of each row of X, and their distances."""
            return self._nearest(self._queries(X), k)

        def query_self(self, k: int) -> list[Array]:
            rows, distances = self._nearest(self._index.points, k + 1)
            # Among copies of a row, it need not come first itself.
            is_own = rows == np.arange(self.n)[:, None]
            is_own[:, 0] |= ~is_own.any(axis=1)
            return [rows[~is_own].reshape(self.n, k), distances[:, 1:]]

        def _nearest(self, points: Array, k: int) -> tuple[Array, Array]:
            if _options.whole_number("k", k, 1) > self.n:
                raise ValueError(f"{k} neighbors are asked for, but there are {self.n} rows; lower `k`")
            with Progress(None) as show:
                distances, rows = self._index.core.neighbors(points, k, show)
            return rows.astype(np.intp).reshape(-1, k), distances.reshape(-1, k)

    def __call__(self, X: Any, dissimilarity: Any = 1) -> Model:
        X, models = _common.preprocess(self.preprocessors, X)
        points = _common.as_points(X)
        model, metric = self.Model(points), _common.as_metric(_common.as_size(dissimilarity), points.shape[1])
        model._index = _common.Index(points, np.zeros(len(points), dtype=np.uint32), metric)
        model.preprocessing_models = models
        return model


class KDTree(_Tree):
    pass


class BallTree(_Tree):
    pass


def _check_search(nn_search: Any) -> Any:
    if nn_search is not None and (type(nn_search) not in (KDTree, BallTree) or nn_search.preprocessors):
        raise _common.uncovered("nn_search", type(nn_search), "KDTree() or BallTree(), with no preprocessors")
    return nn_search


explain_missing(__name__)
