"""Where the stand-in for scikit-rough differs from it on purpose, and what it refuses."""

import importlib
import pickle
import pkgutil
from statistics import multimode

import numpy as np
import pandas as pd
import pytest
import roughrs.compat.skrough as rgh
from roughrs.compat.skrough.algorithms import bireducts, reducts
from roughrs.compat.skrough.algorithms.reduct_ordering import get_reduct_ordering_heuristic
from roughrs.compat.skrough.disorder_measures import conflicts_count, entropy, gini_impurity
from roughrs.compat.skrough.predict.predict_attrs import predict_attrs
from roughrs.compat.skrough.predict.predict_attrs_ensemble import predict_attrs_ensemble
from roughrs.compat.skrough.structs.attrs_subset import AttrsSubset
from roughrs.compat.skrough.structs.group_index import GroupIndex
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset

X, Y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 1])
DATA = X, np.array([2, 2]), Y, 2
greedy, daar = reducts.get_approx_reduct_greedy_heuristic, reducts.get_approx_reduct_daar_heuristic


def test_every_module_points_to_the_migration_page():
    found = pkgutil.walk_packages(rgh.__path__, f"{rgh.__name__}.")
    public = [rgh.__name__, "roughrs.compat.roughsets_base", *(each.name for each in found if "._" not in each.name)]
    for name in public:
        with pytest.raises(AttributeError, match=r"docs/migration\.md"):
            _ = importlib.import_module(name).hooks
        for statement in (f"from {name} import hooks", f"import {name}.hooks.init_hooks"):
            with pytest.raises(ImportError, match=r"docs/migration\.md"):
                exec(statement)


def test_large_integers_stay_apart_in_mixed_frames():
    frame = pd.DataFrame({"a": [2**53, 2**53 + 1], "b": [0.5, 0.5], "c": pd.array([2**53, 2**53 + 1]), "y": [0, 1]})
    assert rgh.dataprep.prepare_factorized_data(frame, "y")[1].tolist() == [2, 1, 2]


def test_checks_take_object_arrays():
    cells = np.array([["a", 1], ["a", 2], ["b", None], ["b", None]], object)
    assert rgh.checks.check_if_consistent_table(cells, np.array(["p", "q", "r", "r"], object))
    assert not rgh.checks.check_if_functional_dependency(cells, Y, attrs=[0])


def test_a_bireduct_without_rows_has_no_gain():
    found = rgh.feature_importance.get_feature_importance_for_objs_attrs(
        *DATA, ["a", "b"], [ObjsAttrsSubset([], [1])], entropy
    )
    assert found["count"].tolist() == [0, 1]
    assert not found.filter(like="gain").to_numpy().any()


def test_other_strategies_of_prediction():
    asked, model = np.array([[0, 0], [5, 0]]), AttrsSubset([0])
    assert predict_attrs(model, X, Y, asked, no_answer_strategy="most_frequent").tolist() == [0, 1]
    assert {predict_attrs(model, X, Y, asked, "randomized_order", seed=seed)[0] for seed in range(20)} == {0, 1}


def test_ties_are_random_and_a_seed_repeats():
    twins = np.c_[Y, Y, Y]
    found = greedy(twins, Y, entropy, 0, n_reducts=30, seed=1)
    assert {each.attrs[0] for each in found} == {0, 1, 2}
    assert found == greedy(twins, Y, entropy, 0, n_reducts=30, seed=np.random.default_rng(1), n_jobs=1)


def test_empty_tables():
    assert greedy(X[:0], Y[:0], entropy, 0) == greedy(X[:, :0], Y, entropy, 0) == [AttrsSubset([])]
    assert greedy(X, Y, entropy, 0, n_reducts=0) == []
    assert bireducts.get_bireduct_daar_heuristic(X[:, :0], Y, entropy, 0)[0].objs in ([0], [1, 2, 3])
    assert rgh.rough.get_positive_region(X[:0], [0, 0], Y[:0], 0, [0]) == []
    assert rgh.disorder_score.get_disorder_score_stats(X[:0], [0, 0], Y[:0], 0, entropy).total == 0


def test_measures_pickle():
    assert pickle.loads(pickle.dumps(entropy)) is entropy


@pytest.mark.parametrize("classes", range(6))
@pytest.mark.parametrize("groups", [0, 3, 700])
def test_counts_in_any_layout(groups, classes):
    counts = np.random.default_rng(0).integers(20, size=(groups, classes)) // 3 * 2
    rows, sizes = counts.sum(), np.maximum(counts.sum(axis=1, keepdims=True), 1)
    bits = -(counts * np.log2(np.maximum(counts, 1) / sizes)).sum()
    for given in (counts, np.asfortranarray(counts), counts.astype(np.uint8)):
        assert entropy(given, rows) == pytest.approx(bits / max(rows, 1))
        assert rgh.disorder_measures.conflicts_count(given, rows) == (counts * (sizes - counts)).sum() / 2
        assert rgh.homogeneity.get_homogeneity(given).tolist() == (np.count_nonzero(counts, axis=1) < 2).tolist()


def test_counts_of_any_type():
    assert entropy([[1, 1], [0, 2]], 4) == entropy(np.array([[0.5, 0.5], [0, 1]], np.float32), 2) == 0.5


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: greedy(X, Y, entropy, 2), "`epsilon`"),
        (lambda: greedy(X, Y[:3], entropy, 0), "each of the 4 rows"),
        (lambda: greedy(Y, Y, entropy, 0), "2-D"),
        (lambda: greedy(X, Y, entropy, 0, 0), "`candidates_count`"),
        (lambda: greedy(X, Y, "entropy", 0), "`disorder_fun`"),
        (lambda: daar(X, Y, lambda distribution, n: 0.0), "`disorder_fun`"),
        (lambda: daar(X, Y, entropy, smoothing_parameter=-1), "`smoothing_parameter`"),
        (lambda: get_reduct_ordering_heuristic(X, Y, [0, 0]), "`permutation`"),
        (lambda: rgh.disorder_score.get_disorder_score_for_data(X, [2, 2], Y + 1, 2, entropy), "codes from 0 to 1"),
        (lambda: rgh.rough.get_gamma_value(*DATA, ["a"]), "positions"),
        (lambda: rgh.homogeneity.get_heterogeneity(np.ones((1, 64), int)), "63"),
        (lambda: entropy(Y, 4), "2-D"),
        (lambda: predict_attrs(AttrsSubset([0]), X, Y, X, "best"), "`predict_strategy`"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def many_classes(rows=300):
    random = np.random.default_rng(0)
    x = random.integers(5, size=(rows, 4))
    return x, (x[:, :3] @ [25, 5, 1] + random.integers(3, size=rows)).astype(np.int64)


@pytest.mark.parametrize("measure", [entropy, gini_impurity, conflicts_count])
def test_scores_need_no_count_for_every_group_and_class(measure):
    x, y = many_classes()
    groups = GroupIndex.from_data(x, None, [0, 1, 2])
    expected = measure(groups.get_distribution(y, 127), len(y))
    assert groups.get_disorder_score(y, 10**12, measure) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("subsets", [[[0, 1, 2]], [[0, 1, 2], [1, 2, 3], [0, 1, 2, 3], [0, 2, 3]]])
def test_votes_among_many_classes(subsets):
    (x, y), new = many_classes(), np.random.default_rng(1).integers(6, size=(200, 4))

    def winner(classes):
        return min(multimode(classes), default=None)

    def vote(row):
        answers = [winner(y[(x[:, attrs] == row[attrs]).all(axis=1)].tolist()) for attrs in subsets]
        return winner([answer for answer in answers if answer is not None])

    found = predict_attrs_ensemble([AttrsSubset(attrs) for attrs in subsets], x, y, new, raw_mode=True)
    np.testing.assert_array_equal(found, np.array([vote(row) for row in new], float))
