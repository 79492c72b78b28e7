"""Generated tables. Six columns set the class, but a reduct needs more, to tell noisy or close rows apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Labelled = tuple[NDArray[Any], NDArray[Any]]
"""The attributes, a row each, and the classes."""

VALUES = 4
CLASSES = 3
DECIDING_COLUMNS = 6


def categorical(rows: int, columns: int, seed: int, classes: int = CLASSES) -> Labelled:
    """Uniform codes, with 5% of the classes drawn at random."""
    random = np.random.default_rng(seed)
    codes = random.integers(VALUES, size=(rows, columns), dtype=np.uint8)
    labels = bands(codes, random, classes)
    noisy = random.choice(rows, rows // 20, replace=False)
    labels[noisy] = random.integers(classes, size=len(noisy))
    return codes, labels


def numeric(rows: int, columns: int, seed: int, classes: int = CLASSES) -> Labelled:
    """Floats from 0 to 1, flat in the even columns and bell-shaped in the odd ones."""
    random = np.random.default_rng(seed)
    peakedness = np.resize([1.0, 5.0], columns)
    values = random.beta(peakedness, peakedness, size=(rows, columns))
    return values, bands(values, random, classes)


def bands(cells: NDArray[Any], random: np.random.Generator, classes: int = CLASSES) -> NDArray[Any]:
    """Classes of about equal size, cut from a weighted sum of a few columns."""
    deciding = random.permutation(cells.shape[1])[:DECIDING_COLUMNS]
    score = np.average(cells[:, deciding], axis=1, weights=0.5 + random.random(len(deciding)))
    return np.digitize(score, np.quantile(score, np.linspace(0, 1, classes + 1)[1:-1]))
