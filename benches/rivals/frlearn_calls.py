"""Times a call under fuzzy-rough-learn or under its stand-in."""

import importlib
import timeit
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benches.harness import best_time

MODULES = ["classifiers", "feature_preprocessors", "instance_preprocessors"]


def measure(x: NDArray[Any], y: NDArray[Any], package: str, call: str) -> tuple[float, list[Any]]:
    """The seconds of one `call`, which sees X, y, as many new rows Q, and a fitted FRNN `model`; and its answer."""
    names: dict[str, Any] = {"X": x, "y": y, "Q": np.random.default_rng(0).permuted(x, axis=0)}
    for module in MODULES:
        module = importlib.import_module(f"{package}.{module}")
        public = getattr(module, "__all__", None) or dir(module)
        names |= {name: getattr(module, name) for name in public}
    names["model"] = names["FRNN"]()(x, y)
    run = eval(f"lambda: {call}", names)
    seconds, answer = best_time(run)
    if seconds < 0.005:
        seconds = min(timeit.repeat(run, number=20, repeat=10)) / 20
    return seconds, np.asarray(answer, dtype=float).tolist()
