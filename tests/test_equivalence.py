"""Equivalence, and the tolerance relation that missing cells make of it, against the oracle."""

import oracle
import pytest
from engine import Comparison
from hypothesis import given
from hypothesis import strategies as st
from strategies import MEASURES, NUMERIC_CELLS, cases, equivalences, measures, nominal_cases, subsets


@pytest.mark.parametrize("measure", MEASURES)
@given(case=nominal_cases(rows=(1, 60)), relation=equivalences, data=st.data())
def test_measures(measure, case, relation, data):
    asked = [[], case.names, data.draw(subsets(case.names)), data.draw(subsets(case.names))]
    Comparison(case, relation, measure).assert_same_values(asked)


@pytest.mark.parametrize("measure", MEASURES)
@given(case=nominal_cases(rows=(20, 120), width=(3, 9)))
def test_search(measure, case):
    Comparison(case, oracle.Equivalence(), measure).assert_same_search()


@pytest.mark.parametrize("measure", MEASURES)
@given(case=nominal_cases(width=(2, 8)))
def test_search_when_missing_cells_match_everything(measure, case):
    Comparison(case, oracle.Equivalence(missing="any"), measure).assert_same_search()


@given(cases({"whole": NUMERIC_CELLS["whole"]}), equivalences, measures)
def test_numbers_are_matched_exactly(case, relation, measure):
    Comparison(case, relation, measure).assert_same_search()
