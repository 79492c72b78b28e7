"""`sweep` gives what `reduce` gives, setting by setting."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import roughrs as rr

RANDOM = np.random.default_rng(0)
X = np.column_stack([RANDOM.random((120, 5)), RANDOM.integers(4, size=120)])
Y = (X[:, 0] + X[:, 2] > 1).astype(int)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_row_for_each_combination(n_jobs):
    lists = {"radius": np.array([0.05, 0.2]), "metric": ("chebyshev", 2), "tolerance": [0, 0.1], "max_size": [None, 1]}
    frame = rr.sweep(X, Y, **lists, measure="gini", exclude=[1, 3], n_jobs=n_jobs)
    assert list(frame.columns[:4]) == list(lists)
    for row, (radius, metric, tolerance, size) in zip(frame.itertuples(), product(*lists.values()), strict=True):
        relation = rr.Neighborhood(radius, metric, discrete="exact")
        result = rr.reduce(X, Y, relation=relation, tolerance=tolerance, max_size=size, measure="gini", exclude=[1, 3])
        assert (row.radius, row.metric, row.tolerance, row.error) == (radius, metric, tolerance, None)
        for name in ("attributes", "value", "full_value", "reached", "notes"):
            assert getattr(row, name) == getattr(result, name)
        space = rr.Space(X, Y, attributes=result.attributes, relation=relation)
        assert row.size == len(result.attributes)
        assert row.dependency == pytest.approx(space.measure("dependency"))
        assert row.granule_size == pytest.approx(np.asarray(space.matrix()).sum() / len(X))


def test_the_relation_follows_from_its_fields():
    def value(**options):
        return rr.sweep(X, Y, max_size=1, **options).value.item()

    for options, relation in [
        ({}, None),
        ({"combine": ["min"], "scale": "range"}, rr.Fuzzy(combine="min", scale="range")),
        ({"missing": ["any"]}, rr.Neighborhood(missing="any", discrete="exact")),
        ({"relation": rr.Neighborhood(0.3), "scale": ["std"]}, rr.Neighborhood(0.3, scale="std")),
        ({"radius": {0: 0.01}}, rr.Neighborhood({0: 0.01}, discrete="exact")),
    ]:
        assert value(**options) == rr.reduce(X, Y, relation=relation, max_size=1).value


def test_lists_of_lists_sweep_names():
    frame = rr.sweep(X, Y, include=[[], [4], [4, 1]], tolerance=1)
    assert list(frame.attributes) == [(), (4,), (4, 1)]
    assert frame.granule_size[0] == len(X)


def test_a_setting_that_fails_gets_its_error():
    frame = rr.sweep(X, Y, relation=[rr.Neighborhood(), rr.Equivalence()], radius=[-1, 0.1])
    assert list(frame.error.isna()) == list(frame["size"].notna()) == [False, True, False, False]
    assert "`radius` must be" in str(frame.error[0])
    assert "does not apply" in str(frame.error[3])
    assert "fractions" in str(rr.sweep(X, Y, relation=[rr.Equivalence()]).error[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radii": [0.1]}, "Did you mean `radius`"),
        ({"radius": []}, "empty list"),
        ({"radius": [0.1, 0.2], "measure": "best"}, "`measure`"),
        ({"radius": [0.1], "metric": "crow"}, "`metric`"),
        ({"radius": range(1000), "max_size": range(1000)}, "limit"),
    ],
)
def test_what_no_setting_could_use_raises(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rr.sweep(X, Y, **options)


def test_a_cluster_gives_the_same_rows(client):
    options = {"radius": [0.05, 0.1, 0.3], "model": [None, rr.Probabilistic(0.9)]}
    pd.testing.assert_frame_equal(rr.sweep(X, Y, **options, client=client), rr.sweep(X, Y, **options))
