"""Fuzzy-rough prototype selection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roughrs import _core, _nearest, _options
from roughrs._progress import Progress
from roughrs._table.cells import Array
from roughrs.compat import explain_missing
from roughrs.compat.frlearn import _common, t_norms
from roughrs.compat.frlearn.neighbour_search_methods import _check_search
from roughrs.compat.frlearn.weights import ReciprocallyLinearWeights

__all__ = ["FRPS"]

_RECIPROCAL = ReciprocallyLinearWeights()
_DIGITS = 12
"""Qualities that agree to this many differ only by rounding."""


class FRPS:
    """Keeps the rows above the quality at which the nearest neighbor classifies best (Verbiest et al. 2013)."""

    def __init__(
        self,
        owa_weights: _common.OwaWeights = _RECIPROCAL,
        quality_measure: str = "lower",
        aggr_R: Callable[..., Any] = np.mean,
        dissimilarity: Any = "boscovich",
        nn_search: Any = None,
    ) -> None:
        self.owa_weights, self.quality_measure, self.aggr_R = owa_weights, quality_measure, aggr_R
        self.dissimilarity, self.nn_search = _common.as_size(dissimilarity), _check_search(nn_search)

    def __call__(self, X: Any, y: Any) -> tuple[Array, Array]:
        points = _common.as_points(X)
        classes, codes = _common.as_classes(y, len(points))
        by_class = codes.argsort(kind="stable")
        spans = np.ptp(points, axis=0)
        points, codes = points[by_class] / np.where(spans > 0, spans, 1), codes[by_class]
        quality = self._quality(points, codes).round(_DIGITS)

        best_first = (-quality).argsort().astype(np.uint32)
        metric = _common.as_metric(self.dissimilarity, points.shape[1])
        with Progress(None) as show:
            hits = _core.hits_by_prefix(points, codes, best_first, metric, show)
        # A threshold keeps all rows of one quality, and at least two rows. The lowest of the best wins.
        ranked = quality[best_first]
        hits[:-1][ranked[:-1] == ranked[1:]] = hits[0] = -1
        kept = quality >= ranked[::-1][hits[::-1].argmax()]
        return np.asarray(X)[by_class[kept]], classes[codes[kept]]

    def _quality(self, points: Array, codes: Array) -> Array:
        side = _options.choice("quality_measure", self.quality_measure, ("lower", "upper", "both"))
        if self.aggr_R is not np.mean and self.aggr_R not in t_norms._NAMES:
            raise _common.uncovered("aggr_R", self.aggr_R, "np.mean, np.min, np.prod or a function of frlearn.t_norms")
        index = _core.Nearest.of_points(points, codes, t_norms._NAMES.get(self.aggr_R) or (1, points.shape[1], 1))
        sizes, none = np.bincount(codes).tolist(), _nearest.NO_WEIGHTS
        qualities = []
        for code, rows in enumerate(np.split(points, np.cumsum(sizes)[:-1])):
            # A row is its own nearest neighbor, which gets no weight.
            own = none if side == "lower" else np.append(0, self._weights(len(rows) - 1))
            others = none if side == "upper" else self._weights(len(points) - len(rows))
            weightings = [(none, none)] * len(sizes)
            weightings[code] = own, others
            upper, outside = _nearest.weighted_similarities(index, rows, weightings)
            qualities.append(upper[:, code] + (others.sum() - outside[:, code]))
        return np.concatenate(qualities)

    def _weights(self, k: int) -> Array:
        return _common.owa_weights("owa_weights", self.owa_weights, k)


explain_missing(__name__)
