"""Tables just past the sizes at which the engine changes vector, tile, code width or algorithm."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import Comparison, close_to, on_every_path, summary
from strategies import MEASURES, Case, for_package

EXACT = oracle.Equivalence()
NEIGHBORHOODS = [oracle.Neighborhood(0.2), oracle.Neighborhood(0.3, "euclidean")]
each_measure = pytest.mark.parametrize("measure", MEASURES)
each_neighborhood = pytest.mark.parametrize("relation", NEIGHBORHOODS, ids=lambda relation: relation.metric)


def make_case(rows, levels, classes=3, nominal=True, weighted=False):
    """Column i has `levels[i]` values. The class follows the first and last columns, but in a tenth of the rows."""
    random = np.random.default_rng([rows, len(levels), classes])
    cells = np.array([random.permutation(rows) % count for count in levels])
    signal = ((cells[0] / levels[0] + cells[-1] / levels[-1]) * classes).astype(int) % classes
    decision = np.where(random.random(rows) < 0.1, random.integers(classes, size=rows), signal)
    columns = {f"a{place}": column.tolist() for place, column in enumerate(cells)}
    weights = random.choice([0.25, 1, 2.5], rows).tolist() if weighted else None
    return Case(columns, [f"class {label}" for label in decision], weights, tuple(columns) if nominal else ())


def assert_agrees_with_oracle(case, relation, measure, **options):
    comparison = Comparison(case, relation, measure, grains=[False])
    comparison.assert_same_search(**options)
    # Outer significance shows the score of every candidate, and not just of the winner.
    comparison.assert_same_significance([])
    comparison.assert_same_significance(comparison.oracle.reduce(**options).attributes[:1])


def assert_consistent(case, relation, measure):
    """For tables past the oracle's reach: every path and row order agrees, and so does plain evaluation."""
    table, options = case.table(), {"relation": for_package(relation), "measure": measure}
    found = on_every_path(lambda n_jobs: summary(rr.reduce(table, n_jobs=n_jobs, **options)), grains=[False])
    shuffled = case.take(np.random.default_rng(0).permutation(len(case)).tolist())
    assert summary(rr.reduce(shuffled.table(), **options)) == found

    added = [name for action, name in found["steps"] if action == "add"]
    prefixes = [added[: size + 1] for size in range(len(added))]
    assert rr.evaluate(table, subsets=prefixes, **options) == close_to(found["values"][: len(added)])
    assert rr.is_reduct(table, attributes=found["attributes"], **options)


WIDTHS = [31, 32, 33, 63, 64, 65, 130, 600]


@each_measure
@pytest.mark.parametrize("width", WIDTHS)
def test_wide_nominal_tables(width, measure):
    assert_agrees_with_oracle(make_case(70, [2 + place % 4 for place in range(width)]), EXACT, measure)


@each_neighborhood
@pytest.mark.parametrize(("width", "measure"), list(zip(WIDTHS, MEASURES * 2, strict=True)))
def test_wide_numeric_tables(width, measure, relation):
    assert_agrees_with_oracle(make_case(20, [20] * width, nominal=False), relation, measure)


@each_measure
@pytest.mark.parametrize("weighted", [False, True])
def test_blocks_that_overflow_a_byte(weighted, measure):
    case = make_case(2500, [2, 1, *[2] * 8, 3], classes=2, weighted=weighted)
    assert_agrees_with_oracle(case, EXACT, measure, max_size=4)


@each_measure
@pytest.mark.parametrize("classes", [33, 300, None])
def test_many_classes(classes, measure):
    case = make_case(1600, [5, 2, 3, 4, 40], classes or 2)
    assert_agrees_with_oracle(case if classes else replace(case, decision=None), EXACT, measure)


@each_measure
@each_neighborhood
def test_many_classes_in_neighborhoods(relation, measure):
    assert_agrees_with_oracle(make_case(90, [90, 5, 30], classes=40, nominal=False), relation, measure)


@each_measure
@pytest.mark.parametrize("values", [255, 256, 257, 700])
def test_columns_of_many_values(values, measure):
    case = make_case(1500, [values, 3, values, 2])
    # Missing cells take one more code.
    case.columns["a2"][::7] = [None] * len(case.columns["a2"][::7])
    assert_agrees_with_oracle(case, EXACT, measure)


@pytest.mark.parametrize(("measure", "weighted"), [("entropy", False), ("granularity", True)])
def test_more_rows_and_values_than_sixteen_bits_count(measure, weighted):
    case = make_case(70_000, [3, 66_000, 2], weighted=weighted)
    Comparison(case, EXACT, measure, grains=[False]).assert_same_search()


@each_measure
def test_long_nominal_tables(measure):
    assert_consistent(make_case(70_000, [2, 3, 4, 5, 17, 300, 2, 3]), EXACT, measure)


@each_measure
@each_neighborhood
def test_thousands_of_identical_rows_act_as_one_heavy_row(relation, measure):
    case = make_case(40, [8, 40, 3, 10], nominal=False)
    weights = [1500, 1100, 1, 300] + [2] * 36
    comparison = Comparison(replace(case, weights=weights), relation, measure, grains=[False])
    comparison.table = case.take(np.repeat(range(40), weights).tolist()).table()
    comparison.assert_same_search()
    comparison.assert_same_significance(["a2"])


@pytest.mark.parametrize(
    ("relation", "measure"),
    [
        (oracle.Neighborhood(0.2, missing="any"), "entropy"),
        (oracle.Neighborhood(0.05, "manhattan", missing="any"), "dependency"),
        (oracle.Neighborhood(0.5, "euclidean", "std"), "gini"),
        (oracle.Equivalence(missing="any"), "granularity"),
    ],
)
def test_hundreds_of_weighted_rows_with_missing_cells(relation, measure):
    case = make_case(320, [320, 4, 9, 300], nominal=False, weighted=True)
    for cells, every in zip(case.columns.values(), (50, 7, 11, 23), strict=True):
        cells[::every] = [None] * len(cells[::every])
    assert_agrees_with_oracle(case, relation, measure)


@each_measure
@each_neighborhood
def test_numeric_tables_that_threads_share(relation, measure):
    assert_consistent(make_case(1500, [1500, 7, 300, 2, 1500], nominal=False), relation, measure)


@pytest.mark.parametrize("measure", ["entropy", "dependency"])
def test_neighborhoods_over_more_values_than_sixteen_bits_count(measure):
    case = make_case(67_000, [67_000, 2, 66_000], nominal=False)
    assert_consistent(case, oracle.Neighborhood(0.001), measure)


@each_measure
def test_a_long_table_of_separate_clusters_is_a_partition(measure):
    clusters = make_case(20_000, [3, 4, 2, 3])
    jitter = np.random.default_rng(0).uniform(0, 0.1, len(clusters))
    spread = {name: (cells + jitter).round(2).tolist() for name, cells in clusters.columns.items()}
    table = replace(clusters, columns=spread, nominal=()).table()
    found = summary(rr.reduce(table, relation=rr.Neighborhood(0.5, scale="none"), measure=measure))
    expected = summary(rr.reduce(clusters.table(), measure=measure))
    assert found == expected | {"values": close_to(expected["values"])}
