"""T-norms along an axis. FRFS and FRPS know them by identity and leave the work to the core."""

from typing import Any

import numpy as np

from roughrs.compat import explain_missing

__all__ = ["goguen_t_norm", "heyting_t_norm", "lukasiewicz_t_norm"]


def goguen_t_norm(a: Any, axis: int) -> Any:
    return np.multiply.reduce(a, axis)


def heyting_t_norm(a: Any, axis: int) -> Any:
    return np.minimum.reduce(a, axis)


def lukasiewicz_t_norm(a: Any, axis: int) -> Any:
    return np.maximum(np.add.reduce(a, axis) - (a.shape[axis] - 1), 0)


_NAMES: dict[Any, str] = {
    lukasiewicz_t_norm: "lukasiewicz",
    **dict.fromkeys([heyting_t_norm, np.min, np.amin], "min"),
    **dict.fromkeys([goguen_t_norm, np.prod], "product"),
}

explain_missing(__name__)
