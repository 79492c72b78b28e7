"""Every method of Space against the oracle, and the labels and types of what it returns."""

import numpy as np
import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import close_to, on_every_path
from hypothesis import given
from setups import randoms, setups
from strategies import for_package

LEVELS = [0.25, 0.5, 0.7, 1]


def some_attributes(setup, random):
    return random.sample(setup.case.names, min(random.choice([0, 1, 1, 2, 2, 4]), len(setup.case.names)))


def ask(setup, attributes, question):
    table = setup.case.table()
    return on_every_path(
        lambda n_jobs: question(rr.Space(table, attributes=attributes, n_jobs=n_jobs, **setup.options())), setup.grains
    )


def cut(memberships, level):
    return [share >= level - 1e-12 for share in memberships]


def region_names(lower, upper):
    return [
        "positive" if low >= 1 - 1e-12 else "boundary" if high > 0 else "negative"
        for low, high in zip(lower, upper, strict=True)
    ]


@given(setups(models=["classical"]), randoms())
def test_matrices_and_granules(setup, random):
    attributes, level = some_attributes(setup, random), random.choice(LEVELS)
    matrix, space = setup.oracle_space(attributes).matrix, setup.space(attributes)
    labels = list(space.table.index)

    dense = np.array(ask(setup, attributes, lambda space: space.matrix().to_numpy().tolist()))
    assert dense == close_to(np.array(matrix))
    assert ask(setup, attributes, lambda space: space.matrix(sparse=True).toarray().tolist()) == dense.tolist()
    assert space.matrix(sparse=True).nnz == np.count_nonzero(matrix)
    crisp = [cut(degrees, level) for degrees in matrix]
    assert space.matrix(alpha=level).to_numpy().tolist() == crisp
    assert space.matrix(sparse=True, alpha=level).toarray().tolist() == crisp

    sets = [{label for label, inside in zip(labels, row, strict=True) if inside} for row in crisp]
    if setup.relation == oracle.Equivalence():
        sets = list(dict.fromkeys(map(frozenset, sets)))
    assert list(space.granules(level)) == sets
    if isinstance(setup.relation, oracle.Fuzzy):
        rows = [{label: share for label, share in zip(labels, row, strict=True) if share} for row in matrix]
        assert list(space.granules()) == [close_to(row) for row in rows]
    else:
        assert list(space.granules()) == sets


@given(setups(models=["classical"]), randoms())
def test_granularity_and_probabilities(setup, random):
    attributes = some_attributes(setup, random)
    expected = setup.oracle_space(attributes)
    found = ask(setup, attributes, lambda space: [space.granularity(), space.relative_granularity()])
    assert found == close_to([expected.granularity(), oracle.value_of(expected, "granularity")])
    shares = ask(setup, attributes, lambda space: space.probabilities().to_dict("list"))
    assert shares == {
        label: close_to(expected.probability(expected.table.members(label))) for label in expected.table.classes
    }


def assert_same_approximations(setup, attributes, concept, memberships, random):
    expected, space = setup.oracle_space(attributes), setup.space(attributes)
    lower, upper = expected.lower(memberships), expected.upper(memberships)
    found = ask(setup, attributes, lambda space: [space.lower(concept).tolist(), space.upper(concept).tolist()])
    assert np.array(found, dtype=float) == close_to(np.array([lower, upper]))
    regions = [space.positive_region(concept), space.boundary_region(concept), space.negative_region(concept)]
    assert np.array(regions, dtype=float) == close_to(
        np.array([lower, expected.boundary(memberships), expected.negative(memberships)])
    )
    assert space.regions(concept).tolist() == region_names(lower, upper)
    assert [space.accuracy(concept), space.roughness(concept)] == close_to(
        [expected.accuracy(memberships), expected.roughness(memberships)]
    )
    beta, alpha = sorted(random.choices(LEVELS, k=2))
    assert space.lower(concept, alpha).tolist() == cut(lower, alpha)
    assert space.upper(concept, beta).tolist() == cut(upper, beta)
    assert space.roughness(concept, alpha, beta) == close_to(expected.roughness(memberships, alpha, beta))


@given(setups(), randoms())
def test_approximations_of_a_class(setup, random):
    table = setup.case.oracle_table()
    label = random.choice(table.classes)
    assert_same_approximations(setup, some_attributes(setup, random), label, table.members(label), random)


@given(setups(), randoms())
def test_approximations_of_a_set_and_a_mask(setup, random):
    labels, share = setup.case.table().index, random.choice([0, 0.3, 0.5, 0.8, 1])
    mask = [random.random() < share for _ in labels]
    concept = random.choice([mask, np.array(mask), pd.Series(mask, labels), set(labels[mask])])
    assert_same_approximations(setup, some_attributes(setup, random), concept, list(map(int, mask)), random)


@given(setups(models=["classical", "classical", "probabilistic", "losses"]), randoms())
def test_approximations_of_a_fuzzy_set(setup, random):
    memberships = [random.choice([0.0, 1.0, 0.5, 0.7, random.random()]) for _ in setup.case.oracle_table().rows]
    assert_same_approximations(setup, some_attributes(setup, random), memberships, memberships, random)


@given(setups(), randoms())
def test_the_whole_decision(setup, random):
    attributes = some_attributes(setup, random)
    expected, space = setup.oracle_space(attributes), setup.space(attributes)
    regions = [expected.positive_region(), expected.boundary_region(), expected.negative_region()]
    found = ask(
        setup,
        attributes,
        lambda space: [
            each().tolist() for each in (space.positive_region, space.boundary_region, space.negative_region)
        ],
    )
    assert np.array(found, dtype=float) == close_to(np.array(regions))
    assert space.regions().tolist() == region_names(*regions[:2])
    roughness = oracle.value_of(expected, "roughness")
    assert [space.accuracy(), space.roughness()] == close_to([1 - roughness, roughness])
    assert space.measure() == close_to(setup.case.problem(setup.relation, None, model=setup.model).value(attributes))


@given(setups(), randoms())
def test_the_whole_decision_at_cuts(setup, random):
    attributes, (beta, alpha) = some_attributes(setup, random), sorted(random.choices(LEVELS, k=2))
    expected, space = setup.oracle_space(attributes), setup.space(attributes)
    lowers = [cut(each, alpha) for each in expected.per_class(expected.lower)]
    uppers = [cut(each, beta) for each in expected.per_class(expected.upper)]
    lower, upper = (sum(map(expected.table.size, sets)) for sets in (lowers, uppers))
    assert space.accuracy(alpha=alpha, beta=beta) == close_to(lower / upper if upper else 1)
    names = region_names(np.max(lowers, axis=0), np.max(uppers, axis=0))
    assert space.regions(alpha=alpha, beta=beta).tolist() == names


@given(setups(models=["classical"]), randoms())
def test_matrix_forms_of_granularity_and_significance(setup, random):
    table, relation = setup.case.table(), for_package(setup.relation)
    plain = setup.case.oracle_table()
    same_class = np.equal.outer(plain.decision, plain.decision)
    pair_weights = np.outer(plain.weights, plain.weights)

    def mean(matrix):
        return np.average(matrix, weights=pair_weights)

    def relative(attributes):
        matrix = setup.space(attributes).matrix().to_numpy()
        return mean(matrix) - mean(matrix * same_class)

    subset = some_attributes(setup, random)
    space = setup.space(subset)
    assert [space.granularity(), space.relative_granularity()] == close_to([mean(space.matrix()), relative(subset)])
    found = rr.significance(table, attributes=subset, relation=relation, measure="granularity")
    inner = {name: relative([other for other in subset if other != name]) - relative(subset) for name in subset}
    outer = {name: relative(subset) - relative([*subset, name]) for name in table.attributes if name not in subset}
    assert [found[side].dropna().to_dict() for side in ("inner", "outer")] == [close_to(inner), close_to(outer)]


@pytest.fixture
def patients():
    columns = {
        "fever": list("yyynnn"),
        "age": [30.5, 31, 70, 20, 21, 22],
        "ill": ["flu", "cold", "flu", None, "no", "no"],
    }
    return pd.DataFrame(columns, pd.Index(["ann", "bob", "cy", "di", "ed", "flo"], name="patient"))


@pytest.mark.parametrize(
    ("options", "dtype"),
    [
        ({}, bool),
        ({"model": rr.MaxDecision()}, bool),
        ({"relation": rr.Fuzzy()}, float),
        ({"relation": rr.Fuzzy(), "model": rr.Probabilistic(0.6)}, bool),
    ],
)
def test_results_carry_labels_and_skip_rows_left_out(patients, options, dtype):
    with pytest.warns(UserWarning, match="Left out 1 row"):
        space = rr.Space(patients, "ill", **options)
    kept = patients.index.drop("di")
    for method in (space.lower, space.upper, space.positive_region, space.boundary_region, space.negative_region):
        assert method("flu").dtype == dtype
        pd.testing.assert_index_equal(method("flu").index, kept)
    for labels in (space.regions().index, space.matrix().index, space.matrix().columns, space.probabilities().index):
        pd.testing.assert_index_equal(labels, kept)
    assert set(space.probabilities()) == {"flu", "cold", "no"}
    assert set().union(*space.granules()) == set(kept)

    mask = patients["ill"] == "flu"
    for concept in (mask, mask.to_numpy(), mask[kept], {"ann", "cy"}, patients.index[mask]):
        pd.testing.assert_series_equal(space.upper(concept), space.upper("flu"))
    with pytest.raises(ValueError, match=r"'di'.*left out"):
        space.lower({"di"})


@pytest.mark.parametrize("classes", [(1, 0), (True, False), (2.5, -1.0), (("a", 1), ("a", 2))])
@pytest.mark.parametrize("index", [[7, 7, 0, 1], pd.MultiIndex.from_product([["p", "q"], [1, 2]])])
def test_any_labels(classes, index):
    frame = pd.DataFrame({"a": list("uuvw"), "y": [classes[0], classes[0], classes[1], classes[0]]}).set_axis(index)
    space = rr.Space(frame, "y")
    assert space.lower(classes[1]).tolist() == [False, False, True, False]
    assert space.lower(set(frame.index[:2])).tolist() == [True, True, False, False]
    assert space.probabilities()[classes[0]].tolist() == [1, 1, 0, 1]
    assert space.granules() == [set(frame.index[rows]) for rows in ([0, 1], [2], [3])]


def test_changing_a_result_changes_nothing_else():
    space, memberships = rr.Space(np.array([[0], [0], [1]]), [0, 1, 1]), np.array([0.2, 0.4, 1])
    for method in (space.positive_region, space.boundary_region, space.negative_region):
        first = method()
        before = first.tolist()
        first[:] = ~first
        assert method().tolist() == before
    lower = space.lower(memberships)
    lower[:] = 0
    assert memberships.tolist() == [0.2, 0.4, 1]


def test_granules_can_be_indexed():
    granules = rr.Space(np.array([[0.0], [0.1], [0.2], [1]]), None, relation=rr.Neighborhood(0.1)).granules()
    assert (len(granules), granules[1], granules[-1], granules[::2]) == (4, {0, 1, 2}, {3}, [{0, 1}, {1, 2}])
    with pytest.raises(IndexError):
        granules[4]
