"""Extreme cells, weights and parameters. A power of two changes no digit, so it must change no answer."""

import math
import sys

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import close_to
from hypothesis import given
from hypothesis import strategies as st
from roughrs import _core, estimators
from strategies import for_package, measures, missing_modes, numeric_cases

RNG = np.random.default_rng(0)
# Whole numbers of either sign up to 2^10, and weights up to 2^3.
CELLS = RNG.integers(-1000, 1001, (90, 4)).astype(float)
CLASSES = (CELLS[:, 0] + CELLS[:, 1] + RNG.normal(0, 300, 90) > 0) * 1 + (CELLS[:, 2] > 600)
WEIGHTS = RNG.integers(1, 8, 90).astype(float)
CELL_UNITS = [2.0**-1000, 2.0**-140, 2.0**140, 2.0**1014]
# Whole weights stand for so many rows, and others do not. So each unit has a tame one of its own sort.
WEIGHT_UNITS = {2.0**-1074: 2.0**-8, 2.0**-1000: 2.0**-8, 2.0**600: 2.0**60, 2.0**1021: 2.0**60}
RELATIONS = [
    *(
        rr.Neighborhood(0.3, metric, scale)
        for metric in ("chebyshev", "euclidean", "manhattan", 40)
        for scale in ("auto", "range", "std")
    ),
    rr.Neighborhood(0.3, missing="any"),
    *(rr.Fuzzy(similarity, combine=combine) for similarity in _core.SIMILARITIES for combine in _core.COMBINATIONS),
]


def table(unit=1.0, weights=None):
    return rr.Table(CELLS * unit, CLASSES, numeric=range(4), weights=weights)


def answers(table, relation):
    space = rr.Space(table, attributes=[0, 1], relation=relation)
    found = rr.reduce(table, relation=relation)
    return [
        *(space.measure(measure) for measure in _core.MEASURES if measure != "cost"),
        *(space.granularity(), space.accuracy(1), *np.ravel(space.probabilities())),
        *(found.value, *found.positions),
    ]


@pytest.mark.parametrize("relation", RELATIONS, ids=str)
def test_relations_do_not_hang_on_the_unit_of_cells(relation):
    plain = answers(table(), relation)
    for unit in CELL_UNITS:
        assert answers(table(unit), relation) == close_to(plain)


@pytest.mark.parametrize("metric", ["chebyshev", "euclidean", "manhattan", 1.5, 40])
@pytest.mark.parametrize("unit", CELL_UNITS)
def test_an_unscaled_radius_goes_with_the_unit(unit, metric):
    scaled, plain = (answers(table(by), rr.Neighborhood(333 * by, metric, "none")) for by in (unit, 1))
    assert scaled == close_to(plain)


@pytest.mark.parametrize("relation", [rr.Neighborhood(0), *RELATIONS[::4]], ids=str)
@pytest.mark.parametrize("unit", WEIGHT_UNITS)
def test_relations_do_not_hang_on_the_unit_of_weights(unit, relation):
    wild, tame = (answers(table(weights=WEIGHTS * by), relation) for by in (unit, WEIGHT_UNITS[unit]))
    assert wild == close_to(tame)


@pytest.mark.parametrize("method", ["mdl", "local", "global", "quantile", "uniform"])
@pytest.mark.parametrize("unit", CELL_UNITS)
def test_cuts_do_not_hang_on_the_unit(unit, method):
    bands = (estimators.Discretizer(method, numeric=range(4)).fit_transform(CELLS * by, CLASSES) for by in (unit, 1))
    assert np.array_equal(*bands)


@pytest.mark.parametrize(
    "classifier",
    [
        estimators.NeighborhoodClassifier(),
        estimators.NeighborhoodClassifier(relation=rr.Neighborhood(0.3, "euclidean")),
        estimators.FuzzyRoughClassifier(),
    ],
    ids=str,
)
@pytest.mark.parametrize("unit", CELL_UNITS)
def test_classifiers_do_not_hang_on_the_unit(unit, classifier):
    classifier.set_params(numeric=range(4))
    scaled, plain = (classifier.fit(CELLS[:60] * by, CLASSES[:60]).predict_proba(CELLS * by) for by in (unit, 1))
    assert scaled == close_to(plain)


def rules_and_figures(table, **options):
    rules = rr.induce_rules(table, **options)
    premises = [[(test.attribute, test.operator) for test in rule.conditions] for rule in rules]
    return premises, [figure for rule in rules for figure in (rule.confidence, rule.coverage, rule.lift)]


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("unit", CELL_UNITS)
def test_rules_do_not_hang_on_the_unit_of_cells(unit, prune):
    assert rules_and_figures(table(unit), prune=prune) == rules_and_figures(table(), prune=prune)


@pytest.mark.parametrize("options", [{"prune": False}, {"prune": True}, {"model": rr.Probabilistic(0.8)}], ids=str)
@pytest.mark.parametrize("unit", WEIGHT_UNITS)
def test_rules_do_not_hang_on_the_unit_of_weights(unit, options):
    wild, tame = (rules_and_figures(table(weights=WEIGHTS * by), **options) for by in (unit, WEIGHT_UNITS[unit]))
    assert wild[0] == tame[0]
    assert wild[1] == close_to(tame[1])


@given(
    numeric_cases(rows=(2, 20), width=(1, 4)),
    st.sampled_from([5e-324, 1e-300, 1e-30, 0.3, 1e30, 1e300, sys.float_info.max]),
    st.sampled_from(["chebyshev", "euclidean", "manhattan", 1 + 1e-15, 300]),
    missing_modes,
    measures,
)
def test_extreme_radii_agree_with_the_definition(case, radius, metric, missing, measure):
    relation = oracle.Neighborhood(radius, metric, missing=missing)
    (found,) = rr.evaluate(case.table(), subsets=[case.names], relation=for_package(relation), measure=measure)
    assert found == close_to(case.problem(relation, measure).value(case.names))


@pytest.mark.parametrize("power", [1e9, 1e300, sys.float_info.max])
def test_a_huge_power_is_chebyshev(power):
    huge, limit = (answers(table(), rr.Neighborhood(0.3001, metric)) for metric in (power, math.inf))
    assert huge == close_to(limit)
