"""Models, measures, fuzzy relations and spaces just past the sizes at which the engine changes its ways."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import close_to, on_every_path
from setups import Setup
from test_sizes import make_case

# One for each thing that a measure can ask of a kernel.
OBJECTIVES = {
    "purity": ("dependency", None),
    "purity by class": ("balanced_coverage", None),
    "own class": ("balanced_coverage", oracle.Probabilistic(0.45, 0.2)),
    "entropy": ("entropy", None),
    "every class": ("self_information", None),
    "counts and nearest": ("roughness", oracle.MaxDecision()),
    "pure rows too": ("mixed_uncertainty", oracle.MaxDecision()),
    "other classes admitted": ("self_information_sum", oracle.Probabilistic(0.3, 0.1)),
    "cost": ("cost", oracle.Losses(6, 4, (1, 2), positive="class 1")),
}
RELATIONS = {
    "equivalence": oracle.Equivalence(),
    "chebyshev": oracle.Neighborhood(0.2),
    "euclidean": oracle.Neighborhood(0.3, "euclidean", missing="any"),
    "fuzzy": oracle.Fuzzy(),
    "gaussian": oracle.Fuzzy("gaussian", combine="product", missing="any"),
    "mean": oracle.Fuzzy(combine="mean"),
}


def each(name, options):
    return pytest.mark.parametrize(name, options.values(), ids=options.keys())


def with_gaps(case):
    for cells, every in zip(case.columns.values(), cycle([11, 10**6, 7]), strict=False):
        cells[3::every] = [None] * len(cells[3::every])
    return case


def sized_case(relation, rows, levels, **options):
    return with_gaps(make_case(rows, levels, nominal=isinstance(relation, oracle.Equivalence), **options))


@each("relation", RELATIONS)
@each("objective", OBJECTIVES)
def test_more_candidates_than_lanes(relation, objective):
    measure, model = objective
    case = sized_case(relation, 17, [2 + place % 5 for place in range(67)])
    comparison = Setup(case, relation, model).comparison(measure, grains=[False])
    comparison.assert_same_significance([])
    comparison.assert_same_significance(["a1"])


@each("relation", {name: RELATIONS[name] for name in ("fuzzy", "gaussian", "mean")})
@pytest.mark.parametrize("measure", ["dependency", "entropy", "roughness"])
def test_more_attributes_than_inner_nodes_hold(relation, measure):
    # Gaps so small that rows are still alike after all of them.
    case = make_case(35, [5] * 27, nominal=False)
    case = replace(case, columns={name: [cell / 45 for cell in cells] for name, cells in case.columns.items()})
    setup = Setup(case, replace(relation, scale="none"))
    setup.comparison(measure, grains=[True]).assert_same_values([case.names, case.names[:13]])


@each("relation", RELATIONS)
@each("objective", OBJECTIVES)
def test_more_classes_than_are_kept_dense(relation, objective):
    measure, model = objective
    case = sized_case(relation, 60, [3, 2, 20], classes=50, weighted=True)
    case.decision[0] = "class 1"
    Setup(case, relation, model).comparison(measure, grains=[False]).assert_same_significance(["a1"])


@each("relation", RELATIONS)
@pytest.mark.parametrize("copies", [7, 110], ids=["over 256 rows", "over 4096 rows"])
def test_many_copies_of_a_row_act_as_one_heavy_row(relation, copies):
    """The oracle judges the short table, so the long one can reach the upper tiers of a tree, crowds and threads."""
    case = sized_case(relation, 30, [30, 2, 5], classes=3)
    weights = [11 * copies] + [copies] * 29
    copied = np.repeat(range(30), weights)
    order = np.random.default_rng(0).permutation(len(copied))
    table = case.take(copied[order].tolist()).table()
    # Fuzzy counts take time with every pair of rows, so the longest table gets few of them.
    is_slow = copies > 100 and isinstance(relation, oracle.Fuzzy)
    for name in ["purity", "cost"] if is_slow else OBJECTIVES:
        measure, model = OBJECTIVES[name]
        setup = Setup(replace(case, weights=weights), relation, model)
        comparison = setup.comparison(measure, grains=[False])
        if is_slow:
            found = rr.significance(table, attributes=["a0"], n_jobs=2, **comparison.options)["outer"]
            assert found[1:].tolist() == close_to([comparison.oracle.outer(other, ["a0"]) for other in ("a1", "a2")])
        else:
            comparison.table = table
            comparison.assert_same_significance([])
            comparison.assert_same_significance(["a1"])
        space, expected = rr.Space(table, n_jobs=2, **setup.options()), setup.oracle_space()
        assert space.measure(measure) == close_to(oracle.value_of(expected, measure))
        upper = np.array(expected.upper(expected.table.members("class 1")))
        np.testing.assert_allclose(space.upper("class 1").to_numpy(float), upper[copied[order]], atol=1e-12)


@pytest.mark.parametrize("rows", [15, 16, 17, 256, 257, 4097])
def test_fuzzy_trees_of_different_rows(rows):
    random = np.random.default_rng(rows)
    cells = random.random((rows, 3)) * rows ** (1 / 3)
    classes = np.where(random.random(rows) < 0.02, 2, cells[:, 0] + cells[:, 2] > rows ** (1 / 3))
    table, relation = rr.Table(cells, classes), rr.Fuzzy(scale="none")
    enemies = classes[:, None] != classes

    def lower(distances):
        return distances.min(axis=1, where=enemies, initial=1)

    gaps = [np.abs(column[:, None] - column) for column in cells.T]
    first, pairs = lower(gaps[0]).mean(), [lower(gaps[0] + other).mean() for other in gaps[1:]]
    found = on_every_path(
        lambda n_jobs: rr.significance(table, attributes=[0], relation=relation, n_jobs=n_jobs).sum(axis=1).tolist(),
        grains=[False],
    )
    assert found == close_to([first, *(pair - first for pair in pairs)])

    distances, space = sum(gaps), rr.Space(table, relation=relation, n_jobs=2)
    similarities = (1 - distances).clip(0)
    assert np.abs(space.positive_region() - lower(distances)).max() < 1e-12
    assert np.abs(space.matrix(sparse=True).toarray() - similarities).max() < 1e-12
    own = similarities.sum(axis=1, where=~enemies)
    assert space.measure("gini") == close_to(np.mean(1 - own / similarities.sum(axis=1)))


@each("objective", OBJECTIVES)
def test_long_nominal_tables_equal_their_weighted_summary(objective):
    measure, model = objective
    case = make_case(48, [2, 3, 4, 2])
    weights = [1 + 37 * row % 3000 * 2 for row in range(48)]
    comparison = Setup(replace(case, weights=weights), oracle.Equivalence(), model).comparison(measure, grains=[False])
    short = case.table().to_frame()
    long = short.iloc[np.random.default_rng(0).permutation(np.repeat(range(48), weights))]
    comparison.table = rr.Table(long, long.columns[-1])
    assert len(long) > 2**16
    for subset in ([], ["a0"], ["a0", "a3", "a1"]):
        comparison.assert_same_significance(subset)


def test_blocks_of_more_attributes_than_a_word_holds():
    random = np.random.default_rng(0)
    kinds = random.integers(5, size=(40, 70))[random.integers(40, size=9000)]
    kinds[np.arange(9000), random.integers(70, size=9000)] = 0
    cells, classes = kinds.astype(np.int8), random.random(9000) < 0.1
    block = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    share = (np.bincount(block, classes) / np.bincount(block))[block]
    table = rr.Table(cells, classes)
    found = on_every_path(lambda n_jobs: rr.Space(table, n_jobs=n_jobs).regions(True).tolist())
    assert found == np.select([share == 1, share > 0], ["positive", "boundary"], "negative").tolist()
    assert len(rr.Space(table).granules()) == block.max() + 1
