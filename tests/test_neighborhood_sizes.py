"""Neighborhoods on tables past the oracle's reach, against counts of all pairs in NumPy."""

import numpy as np
import pytest
import roughrs as rr
from engine import close_to, on_every_path

POWERS = {"chebyshev": np.inf, "euclidean": 2, "manhattan": 1, "cubic": 3, "fractional": 1.5}


def losses_by_pairs(x, y, weights, radius, power):
    """Entropy, 1 - dependency and roughness of all columns of `x`. Missing cells match everything."""
    by_class = (y[:, None] == np.unique(y)) * weights[:, None]
    counts = []
    for rows in np.array_split(x, len(x) // 200 + 1):
        spent = np.zeros((len(rows), len(x)))
        for own, all_ in zip(rows.T, x.T, strict=True):
            gaps = np.fmax(np.abs(own[:, None] - all_), 0) / (radius * (1 + 1e-9))
            spent = np.maximum(spent, gaps) if power == np.inf else spent + gaps**power
        counts.append((spent <= 1) @ by_class)
    counts = np.concatenate(counts)
    classes = (counts > 0).sum(axis=1)
    lower, upper = weights @ (classes == 1), weights @ classes
    entropy = np.average(np.log2(counts.sum(axis=1) / counts[by_class > 0]), weights=weights)
    return {"entropy": entropy, "dependency": 1 - lower / weights.sum(), "roughness": 1 - lower / upper}


def make_table(rows, columns, cells, classes):
    random = np.random.default_rng([rows, columns])
    x = random.random((rows, columns))
    y = ((x[:, 0] + x[:, -1]) / 2 * classes + random.normal(0, 0.1, rows)).astype(int)
    weights = np.ones(rows)
    if cells == "on a grid":  # Very many pairs lie exactly one radius apart.
        x = np.round(x * 10) / 10
    elif cells == "far apart":  # One column spans thousands of radii, though most of its cells are near.
        x[::3, 1] *= 5000
    elif cells == "missing and weighted":
        x[random.random(x.shape) < 0.03] = np.nan
        weights = random.choice([0.25, 1, 2.5], rows)
    elif cells == "correlated":
        x = x[:, :1] + 0.25 * x
    return x, y, weights


def assert_right(x, y, weights, radius, power):
    table = rr.Table(x, y, weights=weights if np.ptp(weights) else None)
    relation = rr.Neighborhood(radius, power, scale="none", missing="any")
    known = {}
    for measure in ("entropy", "dependency", "roughness"):

        def search(n_jobs, measure=measure):
            found = rr.reduce(table, relation=relation, measure=measure, n_jobs=n_jobs)
            return [(step.action, step.attribute, step.value) for step in found.steps], found.full_value

        steps, full_value = on_every_path(search, grains=[False])
        chosen, values = set(), {frozenset(range(x.shape[1])): full_value}
        for action, attribute, value in steps[:5]:
            chosen = chosen | {attribute} if action == "add" else chosen - {attribute}
            values[frozenset(chosen)] = value
        for subset, value in values.items():
            if subset not in known:
                known[subset] = losses_by_pairs(x[:, sorted(subset)], y, weights, radius, power)
            assert (1 - value if measure == "dependency" else value) == close_to(known[subset][measure])


@pytest.mark.parametrize("metric", POWERS)
@pytest.mark.parametrize("cells", ["uniform", "on a grid", "far apart", "missing and weighted"])
def test_more_rows_than_one_leaf(cells, metric):
    assert_right(*make_table(530, 5, cells, classes=3), 0.2, POWERS[metric])


@pytest.mark.parametrize("metric", ["chebyshev", "euclidean"])
def test_more_classes_than_a_sieve_has_buckets(metric):
    assert_right(*make_table(600, 4, "uniform", classes=40), 0.1, POWERS[metric])


@pytest.mark.parametrize(("metric", "radius"), [("chebyshev", 0.22), ("euclidean", 0.6)])
def test_more_attributes_than_are_sieved(metric, radius):
    assert_right(*make_table(200, 40, "correlated", classes=2), radius, POWERS[metric])


def test_more_leaves_than_one_box_holds():
    x, y, weights = make_table(8300, 2, "missing and weighted", classes=3)
    table, relation = rr.Table(x, y, weights=weights), rr.Neighborhood(0.02, scale="none", missing="any")
    for measure, loss in losses_by_pairs(x, y, weights, 0.02, np.inf).items():
        value = rr.Space(table, relation=relation).measure(measure)
        assert (1 - value if measure == "dependency" else value) == close_to(loss)
    sizes = rr.Space(table, relation=relation).matrix(sparse=True).sum(axis=1)
    for row in range(0, len(x), 97):
        assert sizes[row] == (~(np.abs(x - x[row]) > 0.02)).all(axis=1).sum()


def test_granules_come_in_lots_that_follow_their_size(monkeypatch):
    x = np.concatenate([np.arange(300.0) + 10, np.linspace(0, 0.1, 200)])[:, None]
    space = rr.Space(x, None, relation=rr.Neighborhood(0.5, scale="none"))
    monkeypatch.setattr("roughrs._space.granules._PAIRS_AT_ONCE", 1000)
    assert list(space.granules()) == [{row} for row in range(300)] + [set(range(300, 500))] * 200
