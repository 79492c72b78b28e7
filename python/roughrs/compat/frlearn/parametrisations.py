"""Numbers of neighbors that depend on the size of a set. Unlike closures, these can be pickled."""

import math
import operator
from collections.abc import Callable
from functools import partial

from roughrs.compat import explain_missing

__all__ = ["at_most", "log_multiple", "multiple"]


def at_most(a: float) -> Callable[[float], float]:
    return partial(min, a)


def multiple(a: float) -> Callable[[float], float]:
    return partial(operator.mul, a)


def log_multiple(a: float) -> Callable[[float], float]:
    return partial(_times_log, a)


def _times_log(factor: float, size: float) -> float:
    return factor * math.log(size)


explain_missing(__name__)
