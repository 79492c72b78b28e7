"""What the tests of the stand-ins for scikit-rough and roughsets-base share."""

import numpy as np
import pandas as pd
import pytest

SEEDS = range(16)


def table(seed):
    """Codes and classes: tiny or not, consistent or not, and now and then too wide for one 64-bit key."""
    random = np.random.default_rng(seed)
    rows, columns = random.choice([1, 2, 7, 20, 60, 300]), random.choice([1, 3, 5, 8, 8, 45])
    x = random.integers(random.integers(1, 7, size=columns) + (columns > 8), size=(rows, columns)) * 3 - 2
    y = random.integers(3, size=rows) if seed % 3 else (x[:, 0] + x[:, -1] * x[:, columns // 2]) % 4
    return x, y


def some(random, count, least=0):
    return random.permutation(count)[: random.integers(least, count + 1)].tolist()


def assert_same(ours, theirs, where="result"):
    if isinstance(theirs, dict):
        assert list(ours) == list(theirs), where
        for key in theirs:
            assert_same(ours[key], theirs[key], f"{where}[{key!r}]")
    elif isinstance(theirs, np.ndarray):
        assert (ours.shape, ours.dtype.kind) == (theirs.shape, theirs.dtype.kind), where
        assert_same(ours.tolist(), theirs.tolist(), where)
    elif isinstance(theirs, list | tuple):
        assert (type(ours), len(ours)) == (type(theirs), len(theirs)), where
        for place, (own, other) in enumerate(zip(ours, theirs, strict=True)):
            assert_same(own, other, f"{where}[{place}]")
    elif pd.isna(theirs):
        assert pd.isna(ours), where
    else:
        assert ours == theirs or (isinstance(theirs, float) and ours == pytest.approx(theirs, abs=1e-12)), where
