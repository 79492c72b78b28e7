"""Tables whose shape sends equivalence down a path of its own."""

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import Comparison, close_to, on_every_path
from strategies import Case, for_package
from test_sizes import make_case

EXACT = oracle.Equivalence()
OBJECTIVES = {
    "entropy": ("entropy", None),
    "stakes": ("balanced_coverage", oracle.Probabilistic(0.45, 0.2)),
    "sums by class": ("self_information", None),
    "pure rows too": ("majority_granularity", None),
}
each_objective = pytest.mark.parametrize(("measure", "model"), OBJECTIVES.values(), ids=OBJECTIVES.keys())


def case_of(cells, classes, weights=None):
    columns = {f"a{place}": column.tolist() for place, column in enumerate(cells.T)}
    return Case(columns, [f"class {label}" for label in classes], weights, tuple(columns))


def assert_candidates_score_as_subsets_do(case, chosen, measure, model):
    """The oracle is too slow for these sizes, and `evaluate` shares no kernel with a round of candidates."""
    table, options = case.table(), {"measure": measure, "model": for_package(model)}
    outside = [name for name in case.names if name not in chosen]
    before, *after = rr.evaluate(table, subsets=[chosen, *([*chosen, name] for name in outside)], **options)
    found = on_every_path(
        lambda n_jobs: rr.significance(table, attributes=chosen, n_jobs=n_jobs, **options)["outer"][outside].tolist()
    )
    assert np.abs(found) == close_to(np.abs(np.subtract(after, before)))


@each_objective
@pytest.mark.parametrize(("classes", "weights"), [(2, None), (3, "balanced"), (4, None)])
def test_counts_on_both_sides_of_what_is_looked_up(classes, weights, measure, model):
    random = np.random.default_rng(classes)
    cells = random.choice(5, (500, 34), p=[0.5, 0.2, 0.1, 0.1, 0.1])
    case = case_of(cells, random.integers(classes, size=500), weights)
    for size in (1, 3):
        assert_candidates_score_as_subsets_do(case, case.names[:size], measure, model)


@each_objective
@pytest.mark.parametrize("weighted", [False, True])
def test_attributes_that_each_split_off_only_a_few_rows(weighted, measure, model):
    random = np.random.default_rng(0)
    cells, weights = np.tile(random.random((25, 70)) < 0.06, (2, 1)), random.choice([0.5, 1, 3], 50).tolist()
    case = case_of(cells * 1, random.integers(3, size=50), weights if weighted else None)
    comparison = Comparison(case, EXACT, measure, model=model)
    comparison.assert_same_values([case.names, case.names[:30], case.names[:3:-1]])


@each_objective
@pytest.mark.parametrize("outside", [1, 8])
def test_few_candidates_are_left(outside, measure, model):
    case = make_case(200, [1] * 10 + [2, 3] + [3, 300, 2, 5] * 2, classes=5)
    assert_candidates_score_as_subsets_do(case, case.names[:-outside], measure, model)
