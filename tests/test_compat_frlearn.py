"""roughrs.compat.frlearn beside the real library."""

import pickle

import numpy as np
import pytest
from engine import on_every_path
from peers import IMPORT, Peers
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

IMPORTS = """
from frlearn.base import FitPredictClassifier, probabilities_from_scores, select_class
from frlearn.classifiers import FRNN
from frlearn.feature_preprocessors import FRFS, RangeNormaliser, Standardiser
from frlearn.instance_preprocessors import FRPS
from frlearn.neighbour_search_methods import BallTree, KDTree
from frlearn.parametrisations import *
from frlearn.t_norms import *
from frlearn.uncategorised.quantifiers import QuadraticSigmoid
from frlearn.vector_size_measures import MinkowskiSize
from frlearn.weights import *
"""


def table(seed, rows, columns, levels=None):
    """Columns of unlike scales, one of them constant if there are many, and classes that follow them loosely."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns)) if levels is None else random.integers(levels, size=(rows, columns))
    score = X[:, :3].sum(axis=1) + random.normal(size=rows)
    y = np.array(["c", "a", "b"])[np.digitize(score, np.quantile(score, [0.3, 0.7]))]
    X = X * random.integers(1, 50, columns)
    X[:, 4:5] = 7
    return {"X": X, "y": y, "Q": random.normal(size=(37, columns)) * 40}


TABLES = [table(0, 14, 1), table(1, 45, 6), table(2, 500, 3), table(3, 90, 5, levels=4)]


def ours(expression, **inputs):
    return Peers.ours(f"{IMPORTS}result = {expression}", **inputs)


def assert_same(found, expected):
    if isinstance(expected, list | tuple):
        for part, wanted in zip(found, expected, strict=True):
            assert_same(part, wanted)
    elif np.asarray(expected).dtype.kind == "f":
        assert (np.shape(found), np.asarray(found).dtype) == (np.shape(expected), np.asarray(expected).dtype)
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)
    else:
        np.testing.assert_array_equal(found, expected, strict=True)


def agree(peers, expression, tables=TABLES):
    for inputs in tables:
        assert_same(*peers.both(f"{IMPORTS}result = {expression}", **inputs))


@pytest.mark.parametrize(
    "options",
    [
        "",
        "upper_k=0, lower_k=3, lower_weights=None",
        "lower_k=0, upper_k=None, upper_weights=ReciprocallyLinearWeights()",
        "upper_k=multiple(0.1), lower_k=log_multiple(2.5), lower_weights=ExponentialWeights()",
        "upper_k=2.6, lower_k=None, lower_weights=ConstantWeights(), dissimilarity='Euclidean'",
        "dissimilarity='squared_euclidean', nn_search=BallTree(leaf_size=5)",
        "dissimilarity='chebyshev', upper_weights=lambda k: np.ones(k)",
        "dissimilarity=3, preprocessors=(Standardiser(),)",
        "dissimilarity=1.5, preprocessors=()",
        "dissimilarity=MinkowskiSize(2), preprocessors=(FRFS(n_features=1), RangeNormaliser())",
    ],
)
def test_frnn(peers, options):
    agree(peers, f"[(m := FRNN({options})(X, y))(Q), m.query(X), m.classes, m.n_classes, len(m), m.shape]")


@pytest.mark.parametrize("t_norm", ["lukasiewicz", "heyting", "goguen"])
@pytest.mark.parametrize(
    "options",
    ["", "n_features=3,", "owa_weights=LinearWeights(),", "2, ReciprocallyLinearWeights(),", "owa_weights=None,"],
)
def test_frfs(peers, options, t_norm):
    tables = [table(seed, 20 + 17 * seed, 3 + seed, levels=(None, 5)[seed % 2]) for seed in range(6)]
    agree(peers, f"[(m := FRFS({options} t_norm={t_norm}_t_norm)(X, y)).selection, m(Q)]", tables)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "quality_measure='both', dissimilarity='euclidean'",
        "LinearWeights(), 'upper', heyting_t_norm",
        "None, 'upper', dissimilarity='chebyshev'",
        "quality_measure='upper', aggr_R=np.prod",
        "quality_measure='upper', aggr_R=lukasiewicz_t_norm",
    ],
)
def test_frps(peers, options):
    agree(peers, f"FRPS({options})(X, y)", [table(0, 14, 1), table(1, 45, 6), table(2, 110, 2)])


@pytest.mark.parametrize(
    "expression",
    [
        "[w(k) for k in (1, 2, 30) for w in (LinearWeights(), ReciprocallyLinearWeights(), ConstantWeights())]",
        "[ExponentialWeights(base)(9) for base in (2, 1.5, 0.5)]",
        "[QuantifierWeights(QuadraticSigmoid(0.1, 0.8))(k) for k in (1, 10, 33)]",
        "[f(3)(n) for f in (at_most, multiple, log_multiple) for n in (2, 50)]",
        "[t(abs(np.sin(Q)), axis=-1) for t in (lukasiewicz_t_norm, heyting_t_norm, goguen_t_norm)]",
        "[n()(X)(Q) for n in (RangeNormaliser, Standardiser)]",
        "[n()(np.where(Q > 50, np.nan, Q)).transform(X) for n in (RangeNormaliser, Standardiser)]",
        "[select_class(Q), select_class(Q, 20), select_class(Q, labels=np.arange(9) * 2)]",
        "probabilities_from_scores(np.maximum(Q, 0))",
        "[(m := FitPredictClassifier(FRNN, upper_k=2).fit(X, y)).predict(X), m.predict_proba(Q), m.score(X, y)]",
        "FitPredictClassifier(FRNN()).fit(X, y).predict(X)",
        "[(m := KDTree()(Q))(X, 1)[1], m.query_self(3), BallTree()(Q, MinkowskiSize(2))(Q + 1, 5)]",
        "[MinkowskiSize(p, u, True)(Q) for p, u in [(1, False), (3, False), (2, True), (0, True)]]",
    ],
)
def test_the_rest(peers, expression):
    agree(peers, expression)


def test_answers_do_not_depend_on_the_path():
    expression = "[a.tolist() for a in (FRNN()(X, y)(Q), FRFS(2, LinearWeights())(X, y).selection, *FRPS()(X, y))]"
    scores, selection, kept, _ = on_every_path(lambda _: ours(expression, **table(0, 150, 4)))
    assert (np.shape(scores), sum(selection)) == ((37, 3), 2)
    assert 1 < len(kept) < 150


def test_the_librarys_bugs_are_not_copied():
    inputs = TABLES[3]
    assert ours("FRFS(n_features=99)(X, y).selection", **inputs).all()
    assert ours("ExponentialWeights()(2000)")[:2].tolist() == [0.5, 0.25]
    assert ours("MinkowskiSize(np.inf)(np.array([1, -3]))") == 3
    X, y = inputs["X"], inputs["y"]
    agreement = (X[:, None] == X).mean(axis=2)
    expected = np.stack([np.sort(agreement[:, y == label])[:, -2] for label in "abc"], axis=1)
    assert_same(
        ours("FRNN(dissimilarity='hamming', upper_k=2, upper_weights=None, lower_k=0)(X, y)(X)", **inputs), expected
    )


@pytest.mark.parametrize(("seed", "levels"), [(1, None), (1, 2), (2, 5)])
def test_lower_quality_joins_similarities_and_the_first_other_row_wins_ties(seed, levels):
    inputs = table(seed, 60, 3, levels)
    order = inputs["y"].argsort(kind="stable")
    X, y = inputs["X"][order], inputs["y"][order]
    gaps = np.abs(X[:, None] - X) / np.ptp(X, axis=0)
    quality = np.array([(1 - (1 - gaps[i, y != y[i]]).min(axis=1)).mean() for i in range(60)]).round(12)
    distances = gaps.sum(axis=2) + np.diag(np.full(60, np.inf))

    def hits(least):
        return (y[np.where(quality >= least, distances, np.inf).argmin(axis=1)] == y).sum()

    kept = quality >= max(np.sort(quality)[:-1], key=hits)
    assert levels or not kept.all()
    assert_same(ours("FRPS(ConstantWeights(), aggr_R=np.min)(X, y)", **inputs), (X[kept], y[kept]))


def test_the_wrapper_can_be_cloned_tuned_and_pickled():
    X, y, Q = TABLES[1].values()
    wrapper = ours("FitPredictClassifier(FRNN, lower_k=at_most(4))")
    best = GridSearchCV(clone(wrapper), {"upper_k": [3]}, cv=2).fit(X, y).best_estimator_
    expected = ours("probabilities_from_scores(FRNN(upper_k=3, lower_k=4)(X, y)(Q))", **TABLES[1])
    assert_same(pickle.loads(pickle.dumps(best)).predict_proba(Q), expected)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("FRNN(upper_k=30)(X, y)", "`upper_k` is 30"),
        ("FRNN(upper_k=0, lower_k=0)", "both 0"),
        ("FRNN()(X, y[1:])", "one class for each"),
        ("FRNN()(X, np.zeros(45))", "y has one class"),
        ("FRNN()(X, y)(Q[:, :2])", "has 6 columns"),
        ("FRNN()(X, y)(Q[:, :1])", "has 6 columns"),
        ("FRNN()(X, y)(Q * np.nan)", "NaN"),
        ("FRNN(dissimilarity=0.5)(X, y)", "at least 1"),
        ("FRNN(dissimilarity=np.dot)", "migration"),
        ("FRNN(nn_search=len)", "migration"),
        ("FRNN(upper_weights=lambda k: [1])(X, y)", "`upper_weights` must give"),
        ("FRFS(t_norm=np.max)(X, y)", "migration"),
        ("FRFS()(X[:0], y[:0])", "at least one row"),
        ("FRPS(aggr_R=np.median)(X, y)", "migration"),
        ("FRPS(quality_measure='best')(X, y)", "`quality_measure`"),
        ("KDTree()(X)(Q, 46)", "lower `k`"),
    ],
)
def test_bad_input_is_refused(expression, message):
    with pytest.raises(ValueError, match=message):
        ours(expression, **TABLES[1])


@pytest.mark.parametrize("line", ["from frlearn.classifiers import FROVOCO", "import frlearn.regressors"])
def test_other_names_point_to_the_migration_page(line):
    with pytest.raises(ImportError, match="migration"):
        exec(IMPORT.sub(r"\1roughrs.compat.", line))


def test_the_librarys_deeper_paths_work(peers):
    snippet = """
from frlearn.neighbours.classifiers import FRNN
from frlearn.statistics.feature_preprocessors import Standardiser
from frlearn.uncategorised.weights import ConstantWeights
result = FRNN(upper_weights=ConstantWeights(), preprocessors=[Standardiser()])(X, y)(X)
"""
    assert_same(*peers.both(snippet, **TABLES[1]))
