"""Fuzzy-rough feature selection, and normalisers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roughrs import _core, _options
from roughrs._progress import Progress
from roughrs._table.cells import Array
from roughrs.compat import explain_missing
from roughrs.compat.frlearn import _common, t_norms
from roughrs.compat.frlearn.uncategorised.quantifiers import QuadraticSigmoid
from roughrs.compat.frlearn.weights import QuantifierWeights

__all__ = ["FRFS", "RangeNormaliser", "Standardiser"]

_MOST = QuantifierWeights(QuadraticSigmoid(0.2, 1))


class FRFS(_common.Algorithm):
    """Adds the feature that enlarges the OWA positive region most (Cornelis, Verbiest and Jensen 2010)."""

    def __init__(
        self,
        n_features: int | None = None,
        owa_weights: _common.OwaWeights = _MOST,
        t_norm: Callable[..., Any] = t_norms.lukasiewicz_t_norm,
    ) -> None:
        self.n_features, self.owa_weights, self.t_norm = n_features, owa_weights, t_norm

    class Model(_common.Model):
        selection: Array
        classes: Array
        n_classes: int

        def __call__(self, X: Any) -> Array:
            return self._same_width(X)[:, self.selection]

    def __call__(self, X: Any, y: Any) -> Model:
        if self.t_norm not in t_norms._NAMES:
            raise _common.uncovered("t_norm", self.t_norm, "a function of frlearn.t_norms")
        size = _options.whole_number("n_features", self.n_features or 0, 0)
        points = _common.as_points(X)
        model = self.Model(points)
        model.classes, codes = _common.as_classes(y, model.n)
        model.n_classes = len(model.classes)
        weights = _common.owa_weights("owa_weights", self.owa_weights, model.n)
        if weights.min() < -_core.ROUNDING:
            raise ValueError("`owa_weights` gave a negative weight; use weights of 0 or more")
        columns = _core.Columns([(points, ())], 0)
        decision = _core.Decision(_core.Columns([(codes[:, None], ())], 0), None)
        most = min(size or model.m, model.m)
        with Progress(None) as show:
            chosen = _core.select_by_owa(
                columns, decision, t_norms._NAMES[self.t_norm], np.maximum(weights, 0), most, show
            )
        model.selection = np.zeros(model.m, dtype=bool)
        model.selection[chosen] = True
        # Once nothing is left to gain, all features tie and the first ones win. One is always taken.
        model.selection[np.flatnonzero(~model.selection)[: max(0, (size or 1) - len(chosen))]] = True
        return model


class _Normaliser(_common.Algorithm):
    class Model(_common.Model):
        subtrahend: Array
        divisor: Array

        def __call__(self, X: Any) -> Any:
            if (shape := np.shape(X))[-1:] != (self.m,):
                raise self._other_width(shape)
            scaled = X - self.subtrahend
            scaled /= self.divisor
            return scaled

    def __call__(self, X: Any) -> Model:
        rows = _common.as_rows(X)
        rows = rows if rows.dtype.kind == "f" else rows.astype(np.float64)  # Narrow integers would overflow.
        model = self.Model(rows)
        model.subtrahend, model.divisor = self._center_and_spread(rows)
        model.subtrahend[np.isnan(model.subtrahend)] = 0
        model.divisor[~(model.divisor > 0)] = 1
        return model

    def _center_and_spread(self, rows: Array) -> tuple[Array, Array]:
        raise NotImplementedError


class RangeNormaliser(_Normaliser):
    """Centers each column on its midrange and divides it by its range."""

    def _center_and_spread(self, rows: Array) -> tuple[Array, Array]:
        least, greatest = np.fmin.reduce(rows), np.fmax.reduce(rows)
        return (least + greatest) / 2, greatest - least


class Standardiser(_Normaliser):
    """Centers each column on its mean and divides it by its standard deviation."""

    def _center_and_spread(self, rows: Array) -> tuple[Array, Array]:
        if np.isnan(center := rows.mean(axis=0)).any():
            return np.nanmean(rows, axis=0), np.nanstd(rows, axis=0)
        return center, rows.std(axis=0)


explain_missing(__name__)
