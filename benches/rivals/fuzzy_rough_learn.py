"""fuzzy-rough-learn's feature selection."""

from typing import Any

import numpy as np
from frlearn.feature_preprocessors import FRFS
from numpy.typing import NDArray

from benches.harness import best_time


def select(x: NDArray[Any], y: NDArray[Any], size: int) -> tuple[float, list[int]]:
    seconds, model = best_time(lambda: FRFS(n_features=size)(x, y))
    return seconds, np.flatnonzero(model.selection).tolist()
