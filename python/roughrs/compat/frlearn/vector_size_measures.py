"""The size of a difference between rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from roughrs.compat import explain_missing

__all__ = ["MinkowskiSize"]


@dataclass(frozen=True)
class MinkowskiSize:
    p: float
    unrooted: bool = False
    scale_by_dimensionality: bool = False

    def __post_init__(self) -> None:
        if not self.p >= 0:
            raise ValueError(f"`p` must be at least 0, not {self.p}")

    def __call__(self, u: Any, axis: int = -1) -> Any:
        gaps = np.abs(u)
        if self.p == math.inf:
            return (gaps**self.p).sum(axis) if self.unrooted else gaps.max(axis)
        if self.p == 0 and not self.unrooted:
            return np.where((gaps > 0).sum(axis) > 1, np.inf, gaps.sum(axis))
        total = (gaps if self.p == 1 else gaps**self.p if self.p else gaps > 0).sum(axis)
        total = total / gaps.shape[axis] if self.scale_by_dimensionality else total
        return total if self.unrooted or self.p == 1 else total ** (1 / self.p)


explain_missing(__name__)
