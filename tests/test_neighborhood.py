"""Neighborhoods against the oracle."""

from dataclasses import replace

import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import Comparison, close_to
from hypothesis import given
from hypothesis import strategies as st
from strategies import MEASURES, SCALES, Case, cases, measures, neighborhoods, numeric_cases, subsets


@pytest.mark.parametrize("scale", SCALES)
@given(case=numeric_cases(rows=(8, 60), width=(1, 2)), measure=measures, data=st.data())
def test_scales(scale, case, measure, data):
    relation = data.draw(neighborhoods(case, scale=st.just(scale)))
    Comparison(case, relation, measure).assert_same_values([[name] for name in case.names])


@pytest.mark.parametrize("metric", ["chebyshev", "euclidean", "manhattan", 2.5])
@given(case=numeric_cases(rows=(8, 36), width=(2, 6)), measure=measures, data=st.data())
def test_metrics(metric, case, measure, data):
    comparison = Comparison(case, data.draw(neighborhoods(case, metric=st.just(metric))), measure)
    comparison.assert_same_values([[], case.names, data.draw(subsets(case.names))])
    comparison.assert_same_search()


@pytest.mark.parametrize("measure", MEASURES)
@given(case=cases(width=(2, 8)), data=st.data())
def test_mixed_tables(measure, case, data):
    comparison = Comparison(case, data.draw(neighborhoods(case)), measure)
    comparison.assert_same_values([case.names, data.draw(subsets(case.names))])
    comparison.assert_same_search()


@pytest.mark.parametrize(("metric", "radius"), [("chebyshev", 0.4), ("euclidean", 0.5), ("manhattan", 0.7)])
def test_the_radius_is_inclusive_for_numbers_as_typed(metric, radius):
    table = Case({"x": [0.1, 0.4], "y": [0.7, 1.1]}, ["no", "yes"]).table()

    def dependency(radius):
        relation = rr.Neighborhood(radius, metric, "none")
        return rr.evaluate(table, subsets=[["x", "y"]], relation=relation, measure="dependency")

    assert dependency(radius) == [0]
    assert dependency(radius - 1e-7) == [1]


@pytest.mark.parametrize(
    ("relation", "exact"),
    [(None, ("grade",)), (rr.Neighborhood(discrete="exact"), ("grade",)), (rr.Neighborhood(), ())],
)
def test_discrete_columns_are_numbers_only_in_an_explicit_neighborhood(relation, exact):
    case = Case({"grade": [0, 1, 2, 9, 10, 10], "size": [0.1, 0.2, 3.5, 3.6, 3.7, 7.5]}, list("npnpnp"))
    asked = [["grade"], ["size"], ["grade", "size"]]
    problem = replace(case, nominal=exact).problem(oracle.Neighborhood(), "entropy")
    found = rr.evaluate(pd.DataFrame(case.columns), pd.Series(case.decision), subsets=asked, relation=relation)
    assert found == close_to([problem.value(subset) for subset in asked])


def test_a_middle_of_exactly_a_third_is_not_squashed():
    case = Case({"a": [0.0, 0.1, 0.2, 0.3] * 5 + [0.9]}, ["x", "y", "y"] * 7, None, ())
    by_range = case.problem(oracle.Neighborhood(0.3, scale="range"), "entropy", (), None).value(["a"])
    comparison = Comparison(case, oracle.Neighborhood(0.3), "entropy")
    assert comparison.oracle.value(["a"]) == by_range
    comparison.assert_same_values([["a"]])
