"""Fuzzy relations at the sizes where the scorer takes to lines, trees by class and witnesses, and under extremes."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import close_to
from setups import Setup
from test_sizes import make_case
from test_theory_sizes import OBJECTIVES, each, with_gaps


@each("objective", OBJECTIVES)
@pytest.mark.parametrize("missing", ["value", "any"])
def test_lines_keep_light_rows_beside_heavy_ones(objective, missing):
    measure, model = objective
    case = with_gaps(make_case(24, [24, 3, 9], nominal=False, classes=3))
    case = replace(case, weights=[10 ** (row % 4 * 4) for row in range(24)])
    comparison = Setup(case, oracle.Fuzzy(scale="range", missing=missing), model).comparison(measure, grains=[True])
    comparison.assert_same_values([[name] for name in case.names])


@pytest.mark.parametrize("measure", ["dependency", "entropy", "self_information"])
def test_long_tables_agree_with_their_relation_matrix(measure):
    random = np.random.default_rng(0)
    cells = random.random((700, 3)) * [3, 400, 1] + [0, 1e6, 0]
    table = rr.Table(cells, (cells[:, 0] + random.random(700) / 2).astype(int), weights=random.random(700) + 0.1)
    options = {"relation": rr.Fuzzy(scale="none"), "measure": measure}

    def value(*attributes):
        return rr.Space(table, attributes=attributes, relation=options["relation"]).measure(measure)

    assert rr.evaluate(table, subsets=[[0], [1], [0, 2]], **options) == close_to([value(0), value(1), value(0, 2)])
    outer = rr.significance(table, attributes=[0], **options)["outer"]
    assert outer[1:].abs().tolist() == close_to([abs(value(0, other) - value(0)) for other in (1, 2)])


@pytest.mark.parametrize("combine", ["min", "product", "mean"])
def test_witnesses_spare_only_attributes_that_are_needed(combine):
    random = np.random.default_rng(1)
    cells = random.random((230, 16))
    cells[:, 3], cells[:, 9] = cells[:, 2], 0.5
    table = rr.Table(cells, random.integers(3, size=230))
    options = {"relation": rr.Fuzzy("gaussian", "range", combine), "tolerance": 0.01}
    result = rr.reduce(table, start="core", **options)
    kept = [step.attribute for step in result.steps if step.action != "drop"]
    rests = [[other for other in result.attributes if other != attribute] for attribute in result.attributes]
    assert (
        min(rr.evaluate(table, subsets=[result.attributes], relation=options["relation"])) >= 0.99 * result.full_value
    )
    assert max(rr.evaluate(table, subsets=rests, relation=options["relation"])) < 0.99 * result.full_value
    assert rr.is_reduct(table, attributes=result.attributes, **options)
    assert not rr.is_reduct(table, attributes=[*dict.fromkeys([*kept, 2, 3, 9])], **options)
