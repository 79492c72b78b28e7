"""Fuzzy-rough nearest neighbor classification."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from roughrs import _nearest
from roughrs._table.cells import Array
from roughrs.compat import explain_missing
from roughrs.compat.frlearn import _common
from roughrs.compat.frlearn.feature_preprocessors import RangeNormaliser
from roughrs.compat.frlearn.neighbour_search_methods import _check_search
from roughrs.compat.frlearn.parametrisations import at_most
from roughrs.compat.frlearn.weights import LinearWeights

__all__ = ["FRNN"]

_K = float | Callable[[int], float] | None
_LINEAR, _TWENTY, _BY_RANGE = LinearWeights(), at_most(20), (RangeNormaliser(),)


class FRNN(_common.Algorithm):
    """Scores a class by the mean of a row's OWA memberships in its upper and lower approximations."""

    def __init__(
        self,
        *,
        upper_weights: _common.OwaWeights = _LINEAR,
        upper_k: _K = _TWENTY,
        lower_weights: _common.OwaWeights = _LINEAR,
        lower_k: _K = _TWENTY,
        dissimilarity: Any = "boscovich",
        nn_search: Any = None,
        preprocessors: Sequence[Any] = _BY_RANGE,
    ) -> None:
        if upper_k == 0 and lower_k == 0:
            raise ValueError("`upper_k` and `lower_k` are both 0, which leaves nothing to score by; raise one")
        _check_search(nn_search)
        self._sides = {"upper": (upper_weights, upper_k), "lower": (lower_weights, lower_k)}
        self._size, self.preprocessors = _common.as_size(dissimilarity, True), preprocessors

    class Model(_common.Model):
        classes: Array
        n_classes: int
        _index: _common.Index
        _weightings: list[_nearest.Weighting]

        def __call__(self, X: Any) -> Array:
            upper, outside = _nearest.weighted_similarities(self._index.core, self._queries(X), self._weightings)
            has_upper, has_lower = map(len, self._weightings[0])
            if not has_lower:
                return upper.copy()
            return (upper + (1 - outside)) / 2 if has_upper else 1 - outside

    def __call__(self, X: Any, y: Any) -> Model:
        X, models = _common.preprocess(self.preprocessors, X, y)
        points = _common.as_points(X)
        model = self.Model(points)
        model.classes, codes = _common.as_classes(y, model.n)
        model.n_classes, model.preprocessing_models = len(model.classes), models
        sizes = np.bincount(codes).tolist()
        by_size = {size: (self._weights("upper", size), self._weights("lower", model.n - size)) for size in set(sizes)}
        model._weightings = [by_size[size] for size in sizes]
        model._index = _common.Index(points, codes, _common.as_metric(self._size, model.m))
        return model

    def _weights(self, side: str, rows: int) -> Array:
        weights, k = self._sides[side]
        if k == 0:
            return _nearest.NO_WEIGHTS
        if not rows:
            raise ValueError("y has one class, so no row lies outside it; add another, or set `lower_k` to 0")
        if k is not None and not callable(k) and not 1 <= k <= rows:
            raise ValueError(f"`{side}_k` is {k}, but must be from 1 to {rows}; at_most({k}) adapts to small classes")
        wanted = rows if k is None else k(rows) if callable(k) else k
        return _common.owa_weights(f"{side}_weights", weights, max(1, round(min(wanted, rows))))


explain_missing(__name__)
