"""OWA weights. Called with k, each gives k weights that add up to 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from roughrs import _nearest
from roughrs._table.cells import Array
from roughrs.compat import explain_missing

__all__ = [
    "ConstantWeights",
    "ExponentialWeights",
    "LinearWeights",
    "QuantifierWeights",
    "ReciprocallyLinearWeights",
    "Weights",
]


class Weights:
    """A base for weights of one's own."""

    def __call__(self, k: int) -> Array:
        raise NotImplementedError


@dataclass
class ConstantWeights(Weights):
    __call__ = staticmethod(_nearest.constant_weights)


@dataclass
class LinearWeights(Weights):
    __call__ = staticmethod(_nearest.linear_weights)


@dataclass
class ReciprocallyLinearWeights(Weights):
    __call__ = staticmethod(_nearest.reciprocal_weights)


@dataclass
class ExponentialWeights(Weights):
    base: float = 2

    def __call__(self, k: int) -> Array:
        return _nearest.exponential_weights(k, self.base)


@dataclass
class QuantifierWeights(Weights):
    q: Callable[[Array], Array]

    def __call__(self, k: int) -> Array:
        levels = self.q(np.arange(k + 1) / k)
        steps: Array = levels[1:] - levels[:-1]
        return steps


explain_missing(__name__)
