"""Reading the arguments that the algorithms share."""

import importlib
import inspect
import math
import sys
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array
from roughrs._words import listed, quoted
from roughrs.compat.frlearn.vector_size_measures import MinkowskiSize

OwaWeights = Callable[[int], Array] | None
Minkowski = tuple[float, float, float]
"""The core's power, divisor and root."""

_SIZES = {
    "hamming": (0, True),
    **dict.fromkeys(["boscovich", "cityblock", "manhattan", "taxicab"], (1, False)),
    **dict.fromkeys(["euclidean", "pythagorean"], (2, False)),
    **dict.fromkeys(["squared_euclidean", "squared_pythagorean"], (2, True)),
    **dict.fromkeys(["chebyshev", "chessboard", "maximum"], (math.inf, False)),
}


def uncovered(option: str, value: object, allowed: str) -> ValueError:
    name = getattr(value, "__name__", None) or quoted(value)
    return ValueError(f"`{option}` cannot be {name}; use {allowed}. The migration page, docs/migration.md, has more")


def alias(package: str, *modules: str) -> None:
    """Makes top-level `modules` importable from the subpackage in which the library defines them."""
    for name in modules:
        module = sys.modules[f"{package}.{name}"] = importlib.import_module(f"{__package__}.{name}")
        setattr(sys.modules[package], name, module)


class Algorithm:
    """Called with training data, it gives a model."""

    @property
    def construct(self) -> Any:
        return self


class Model:
    """Called with new rows, it gives an answer for each."""

    preprocessing_models: Sequence[Any] = ()

    def __init__(self, X: Array) -> None:
        self.n, self.m = self.shape = X.shape

    def __len__(self) -> int:
        return int(self.n)

    @property
    def query(self) -> Any:
        return self

    transform = query

    def _same_width(self, X: Any) -> Array:
        rows = np.asarray(X)
        if rows.ndim != 2 or rows.shape[1] != self.m:
            raise self._other_width(rows.shape)
        return rows

    def _other_width(self, shape: tuple[int, ...]) -> ValueError:
        return ValueError(f"X has shape {shape}, but the model has {self.m} columns; pass rows of that many")

    def _queries(self, X: Any) -> Array:
        for model in self.preprocessing_models:
            X = model(X)
        return as_points(self._same_width(X))


class Index:
    """The core's trees, which are built anew after pickling."""

    def __init__(self, points: Array, classes: Array, metric: Minkowski | str) -> None:
        self.points, self._rest = points.copy(), (classes, metric)
        self.core = _core.Nearest.of_points(points, classes, metric)

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.points, *self._rest)


def preprocess(preprocessors: Sequence[Any], X: Any, y: Any = None) -> tuple[Any, list[Any]]:
    """X after all of them, and their models."""
    models = []
    for preprocessor in preprocessors:
        is_supervised = y is not None and "y" in inspect.signature(preprocessor).parameters
        models.append(preprocessor(X, y=y) if is_supervised else preprocessor(X))
        X = models[-1](X)
    return X, models


def as_rows(X: Any) -> Array:
    rows = np.asarray(X)
    if rows.ndim != 2 or not rows.size:
        raise ValueError(f"X has shape {rows.shape}; pass a 2-D array with at least one row and one column")
    return rows


def as_points(X: Any) -> Array:
    points = np.require(as_rows(X), np.float64, ("C", "A"))
    if not np.isfinite(points).all():
        raise ValueError("X holds NaN or an infinity; fill those cells in, or use roughrs.estimators for missing cells")
    return points


def as_classes(y: Any, rows: int) -> tuple[Array, Array]:
    """The classes in order, and the place of each row's among them."""
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(f"y has shape {labels.shape}, but X has {rows} rows; pass one class for each")
    if (labels != labels).any():
        raise ValueError("y holds NaN; leave those rows out")
    classes = np.unique(labels)
    return classes, classes.searchsorted(labels).astype(np.uint32)


def owa_weights(option: str, weights: OwaWeights, k: int) -> Array:
    """None puts all weight on the last."""
    if weights is None or k == 0:
        return np.where(np.arange(k) == k - 1, 1.0, 0.0)
    if not callable(weights):
        raise TypeError(f"`{option}` must be such as LinearWeights(), or None, not {quoted(weights)}")
    values = np.array(weights(k), dtype=np.float64)
    if values.shape != (k,) or not np.isfinite(values).all():
        raise ValueError(f"`{option}` must give {k} finite numbers when it is called with {k}")
    return values


def as_size(dissimilarity: Any, scale_by_dimensionality: bool = False) -> MinkowskiSize:
    if isinstance(dissimilarity, MinkowskiSize):
        return dissimilarity
    if isinstance(dissimilarity, str) and dissimilarity.lower() in _SIZES:
        return MinkowskiSize(*_SIZES[dissimilarity.lower()], scale_by_dimensionality)
    if isinstance(dissimilarity, Real):
        return MinkowskiSize(float(dissimilarity), False, scale_by_dimensionality)
    raise uncovered("dissimilarity", dissimilarity, f"a number, a MinkowskiSize or one of {listed(_SIZES, 20)}")


def as_metric(size: MinkowskiSize, columns: int) -> Minkowski:
    if size.p == math.inf and not size.unrooted:
        return size.p, 1, 1
    if not (1 <= size.p < math.inf or (size.p == 0 and size.unrooted)):
        raise uncovered("dissimilarity", size, 'a p of at least 1, "chebyshev" or "hamming"')
    return size.p, columns if size.scale_by_dimensionality else 1, 1 if size.unrooted else 1 / size.p
