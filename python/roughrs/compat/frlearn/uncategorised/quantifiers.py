"""Fuzzy quantifiers, for `QuantifierWeights`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from roughrs.compat import explain_missing

__all__ = ["QuadraticSigmoid"]


@dataclass
class QuadraticSigmoid:
    """Zadeh's S-function, which rises from 0 at α to 1 at β."""

    α: float
    β: float

    def __call__(self, a: Any) -> Any:
        if self.β <= self.α:
            return np.where(a > self.α, 1.0, 0.0)
        way = np.minimum(np.maximum((a - self.α) / (self.β - self.α), 0), 1)
        bend = 2 * np.minimum(way, 1 - way) ** 2
        return np.where(way > 0.5, 1 - bend, bend)


explain_missing(__name__)
