"""The search's options and the questions around it, under every relation."""

from dataclasses import replace
from random import Random

import pytest
import roughrs as rr
from engine import Comparison, close_to, summary
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import MEASURES, Case, for_package, measures, related_cases, subsets, tangled_cases

tolerances = st.sampled_from([0, 0.01, 0.1, 0.25, 0.5, 1])


def draw_comparison(data):
    case, relation = data.draw(related_cases(width=(2, 8)) | tangled_cases())
    exclude = data.draw(subsets(case.names, max_size=min(2, len(case.names) - 1)))
    return Comparison(case, relation, data.draw(measures), exclude)


@pytest.mark.parametrize("measure", MEASURES)
@given(related=tangled_cases(), tolerance=st.sampled_from([0, 0.02, 0.1]))
def test_pruning(measure, related, tolerance):
    Comparison(*related, measure).assert_same_search(tolerance=tolerance)


@pytest.mark.parametrize("start", ["empty", "core"])
@pytest.mark.parametrize("limited", [False, True])
@given(tolerance=tolerances, data=st.data())
def test_options(start, limited, tolerance, data):
    comparison = draw_comparison(data)
    include = data.draw(subsets(comparison.oracle.attributes, max_size=3))
    first = {*include, *(comparison.oracle.core() if start == "core" else ())}
    max_size = max(1, len(first) + data.draw(st.integers(0, 2))) if limited else None
    comparison.assert_same_search(tolerance=tolerance, max_size=max_size, include=include, start=start)


@given(st.data())
def test_significance(data):
    comparison = draw_comparison(data)
    comparison.assert_same_significance()
    comparison.assert_same_significance(data.draw(subsets(comparison.oracle.attributes)))


@given(st.data())
def test_core(data):
    draw_comparison(data).assert_same_core()


@given(tolerances, st.data())
def test_is_reduct(tolerance, data):
    comparison = draw_comparison(data)
    found = comparison.oracle.reduce(tolerance).attributes
    for subset in (found, found[1:], data.draw(subsets(comparison.oracle.attributes))):
        comparison.assert_same_verdict(list(subset), tolerance)


def search(case, relation, measure):
    return summary(rr.reduce(case.table(), relation=for_package(relation), measure=measure))


@given(related_cases(rows=(1, 150)), measures, st.data())
def test_row_order_changes_nothing(related, measure, data):
    case, relation = related
    shuffled = case.take(data.draw(st.permutations(range(len(case)))))
    assert search(shuffled, relation, measure) == search(case, relation, measure)


@pytest.mark.parametrize("measure", MEASURES)
def test_the_first_weight_changes_no_bit_where_each_row_is_a_class(measure):
    for seed in range(20):
        random = Random(seed)
        cells, weights = random.choices(["on", "off"], [1, 5], k=113), random.choices([0.5, 1, 1.5], k=113)
        case = Case({"flag": cells}, None, weights, ("flag",))
        assert search(case.take(random.sample(range(113), 113)), None, measure) == search(case, None, measure)


@given(related_cases(), measures, st.data())
def test_a_whole_weight_repeats_its_row(related, measure, data):
    case, relation = related
    # With no decision a copy of a row would be a class of its own.
    assume(case.decision is not None)
    weights = data.draw(st.lists(st.integers(0, 4), min_size=len(case), max_size=len(case)).filter(any))
    copies = [row for row, weight in enumerate(weights) for _ in range(weight)]
    expected = search(replace(case, weights=None).take(copies), relation, measure)
    found = search(replace(case, weights=weights), relation, measure)
    assert found == expected | {"values": close_to(expected["values"])}
