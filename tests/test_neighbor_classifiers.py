"""NeighborhoodClassifier and FuzzyRoughClassifier."""

from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from engine import LEVELS, close_to, on_every_path, tuned
from hypothesis import given
from hypothesis import strategies as st
from oracle import classifiers as definitions
from roughrs.estimators import FuzzyRoughClassifier, NeighborhoodClassifier
from setups import fuzzy_relation
from strategies import cases, for_package, related_cases

both = pytest.mark.parametrize("classifier", [NeighborhoodClassifier, FuzzyRoughClassifier])


def compare(case, classifier, method, expected):
    """Fits on two thirds of the rows and asks about all, so that some values are unseen or out of range."""
    case = replace(case, weights=None, decision=case.decision or [f"{row:02}" for row in range(len(case))])
    training, frame = case.take(range(len(case) - len(case) // 3)), pd.DataFrame(case.columns)
    numeric = [name for name in case.names if name not in case.nominal]
    classifier.set_params(categorical=list(case.nominal), numeric=numeric, identifiers="keep")
    answers = []
    for level, fine_grained in [(LEVELS[-1], False), (Random(str(case)).choice(LEVELS), True)]:
        with tuned(level, fine_grained):
            classifier.fit(pd.DataFrame(training.columns), training.decision)
            answers.append(getattr(classifier, method)(frame).tolist())
    rows = [{name: cells[row] for name, cells in case.columns.items()} for row in range(len(case))]
    assert answers[0] == answers[1] == [close_to(expected(training.oracle_table(), row)) for row in rows]


@given(related_cases(rows=(1, 27), width=(1, 4)), st.sampled_from(["vote", "nearest", "prior"]))
def test_neighborhood_votes_are_the_oracles(related, empty):
    case, relation = related
    classifier = NeighborhoodClassifier(relation=for_package(relation), empty=empty)
    compare(case, classifier, "predict_proba", lambda t, row: definitions.neighborhood_shares(t, relation, row, empty))


@given(cases(rows=(1, 27), width=(1, 4)))
def test_fuzzy_memberships_are_the_oracles(case):
    random = Random(str(case))
    relation, k = fuzzy_relation(random), random.choice([1, 1, 2, 3, 20, None])
    weights, side = random.choice(list(definitions.WEIGHTS)), random.choice(["both", "lower", "upper"])
    classifier = FuzzyRoughClassifier(
        relation=for_package(relation), n_neighbors=k, weights=weights, approximation=side
    )
    compare(case, classifier, "memberships", lambda t, row: definitions.memberships(t, relation, row, k, weights, side))


@pytest.mark.parametrize("missing", ["value", "any"])
def test_deep_trees_agree_with_the_relation_matrix(missing):
    random = np.random.default_rng(0)
    X, y = random.random((701, 3)).round(2), random.integers(3, size=701)
    X[random.random(X.shape) < 0.02] = np.nan
    crisp, fuzzy = rr.Neighborhood(0.2, "euclidean", missing=missing), rr.Fuzzy("gaussian", missing=missing)

    def ask(n_jobs):
        counts = NeighborhoodClassifier(relation=crisp, n_jobs=n_jobs).fit(X, y).neighbor_counts(X)
        options = {"n_neighbors": 5, "weights": "constant", "approximation": "upper", "n_jobs": n_jobs}
        return counts.tolist(), FuzzyRoughClassifier(relation=fuzzy, **options).fit(X, y).memberships(X).tolist()

    counts, upper = on_every_path(ask, grains=[False])
    near, similar = (np.asarray(rr.Space(X, y, relation=relation).matrix()) for relation in (crisp, fuzzy))
    for label in range(3):
        assert np.array(counts)[:, label].tolist() == near[:, y == label].sum(axis=1).tolist()
        assert np.array(upper)[:, label] == close_to(np.sort(similar[:, y == label])[:, -5:].mean(axis=1))


@both
def test_a_row_is_classified_alike_alone_and_among_others(classifier):
    frame = pd.DataFrame(
        {
            "code": ["1", "2", "x", None] * 3,
            "flag": [True, False, None] * 4,
            "zip": [10, 20] * 6,
            "day": pd.date_range("2024-01-01", periods=12).as_unit("s").where(np.arange(12) != 5),
            "price": [f"${i}.50" for i in range(11)] + ["?"],
        }
    )
    fitted = classifier(categorical="zip").fit(frame, list("aabbccabcabc"))
    together = fitted.predict_proba(frame)
    alone = [fitted.predict_proba(pd.DataFrame([row])) for row in frame.to_dict("records")]
    assert (np.concatenate(alone) == together).all()
    later = frame.assign(day=frame["day"].dt.as_unit("ns") + pd.Timedelta(1, "ms"))
    assert fitted.predict_proba(later) == pytest.approx(together, abs=1e-6)
    with pytest.raises(ValueError, match="'day' was fitted on dates, but now holds numbers"):
        fitted.predict(frame.assign(day=1))


@both
def test_large_integers_stay_apart(classifier):
    X = 2**60 + np.arange(8)[:, None]
    assert classifier().fit(X, [0] * 4 + [1] * 4).predict(X).tolist() == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (NeighborhoodClassifier(relation=rr.Fuzzy()), "use FuzzyRoughClassifier"),
        (NeighborhoodClassifier(empty="guess"), "`empty` cannot be"),
        (FuzzyRoughClassifier(relation=rr.Neighborhood()), "`relation` must be"),
        (FuzzyRoughClassifier(n_neighbors=0), "`n_neighbors` must be at least 1"),
        (FuzzyRoughClassifier(weights="square"), "`weights` cannot be"),
        (FuzzyRoughClassifier(ignore="size"), "left out as an identifier"),
    ],
)
def test_bad_options_are_refused(classifier, message):
    with pytest.raises((ValueError, TypeError), match=message):
        classifier.fit(pd.DataFrame({"name": list("abcdefghij"), "size": np.linspace(0, 1, 10)}), [0, 1] * 5)


def test_the_rows_that_tie_as_nearest_vote():
    X, y = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1], [2, 1, 2], [1, 2, 1]]), list("aabbbb")
    shares = {
        empty: NeighborhoodClassifier(empty=empty).fit(X, y).predict_proba([[0, 0, 0]])[0].tolist()
        for empty in ("vote", "nearest")
    }
    assert shares == {"vote": close_to([2 / 3, 1 / 3]), "nearest": close_to([1 / 3, 2 / 3])}
    assert NeighborhoodClassifier().fit(X, y).predict([[0, 0, 0]]).tolist() == ["a"]
