"""Fuzzy-rough nearest neighbor scores (Jensen and Cornelis 2011), for the estimators and for `compat.frlearn`."""

from collections.abc import Sequence

import numpy as np

from roughrs import _core
from roughrs._progress import Progress
from roughrs._table.cells import Array

Weighting = tuple[Array, Array]
"""A class's OWA weights, nearest row first: over its own rows, and over all others. Either may be empty."""

NO_WEIGHTS = np.empty(0)


def linear_weights(k: int) -> Array:
    return np.arange(k, 0, -1.0) / (k * (k + 1) / 2)


def reciprocal_weights(k: int) -> Array:
    weights: Array = np.reciprocal(np.arange(1.0, k + 1))
    return weights / float(weights.sum())


def exponential_weights(k: int, base: float = 2) -> Array:
    # The greatest power is 1, so that none overflows.
    weights: Array = float(base) ** (np.arange(0.0, -k, -1) if base >= 1 else np.arange(k - 1.0, -1, -1))
    return weights / float(weights.sum())


def constant_weights(k: int) -> Array:
    weights = np.empty(k)
    weights.fill(1 / (k or 1))  # Twice as quick as `np.full` for a few.
    return weights


def weighted_similarities(
    index: _core.Nearest,
    queries: _core.Columns | Array,
    weightings: Sequence[Weighting],
    threads: int = 0,
    progress: bool | None = None,
) -> tuple[Array, Array]:
    """Queries by classes, twice: the OWA similarity to the rows of the class, and to the rows outside it."""
    with Progress(progress) as show:
        sums = index.owa(queries, weightings, threads, show).reshape(-1, len(weightings), 2)
    return sums[..., 0], sums[..., 1]


def shares(scores: Array) -> Array:
    """Rows that add up to 1. A row of zeros is shared evenly."""
    totals = scores.sum(axis=1, keepdims=True)
    divided: Array = scores / totals if totals.all() else shares(scores + (totals == 0))
    return divided
