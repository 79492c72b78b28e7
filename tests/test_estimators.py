"""What each estimator gives, beside the functions that it wraps."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
from roughrs.estimators import Discretizer, ReductSelector, RuleClassifier, ThreeWayClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

LIBRARIES = pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])


def loans(rows=120):
    random = np.random.default_rng(3)
    X = pd.DataFrame(
        {
            "id": [f"L{i}" for i in range(rows)],
            "income": random.uniform(10, 90, rows).round(1),
            "history": random.choice(["poor", "good"], rows),
            "account": pd.array(2**60 + random.integers(2, size=rows), dtype="Int64"),
            "noise": random.normal(size=rows),
        }
    )
    y = np.where((X["income"] > 40) & (X["history"] == "good") | (X["account"] > 2**60), "lend", "decline")
    X.loc[3, ["account", "noise"]] = None
    return X, y


@LIBRARIES
def test_selector_keeps_the_reduct_with_its_names_and_types(convert):
    X, y = loans()
    selector, reduct = ReductSelector(max_size=3).fit(convert(X), y), rr.reduce(X, y, max_size=3)
    assert selector.reduct_ == reduct
    assert selector.get_feature_names_out().tolist() == ["income", "history", "account"]
    assert selector.transform(convert(X)).equals(convert(X[["income", "history", "account"]]))


def test_selector_has_every_option_of_reduce_and_the_classifier_of_induce_rules():
    assert set(rr.reduce.__wrapped__.__kwdefaults__) <= set(ReductSelector().get_params())
    assert set(rr.induce_rules.__wrapped__.__kwdefaults__) <= set(RuleClassifier().get_params())


def test_union_of_reducts_grows_from_the_first():
    X = np.random.default_rng(0).integers(3, size=(40, 30))
    one, few, many = (ReductSelector(n_reducts=k).fit(X, X[:, 0] > X[:, 1]) for k in (1, 3, 6))
    assert all(rr.is_reduct(X, X[:, 0] > X[:, 1], attributes=found.attributes) for found in many.reducts_)
    assert [one.reducts_, few.reducts_] == [many.reducts_[:1], many.reducts_[:3]]
    assert set(many.get_support(indices=True)) == {i for found in many.reducts_ for i in found.attributes}
    assert many.support_.sum() > one.support_.sum()


def test_selector_does_not_find_y_in_x_and_warns_when_empty():
    X, y = loans()
    X["class"] = y
    assert "class" not in ReductSelector().fit(X, X["class"]).get_feature_names_out()
    with pytest.warns(UserWarning, match="all rows are in one class"):
        assert ReductSelector().fit_transform(X, np.zeros(len(X))).shape == (len(X), 0)


@pytest.mark.parametrize("method", ["mdl", "local", "global", "quantile", "uniform"])
def test_intervals_are_those_of_pandas_cut(method):
    X, y = loans()
    X = X.drop(columns="account")
    cutter = Discretizer(method).fit(X, y)
    new = X.assign(income=[-1e9, 1e9, *X["income"][2:]]).set_axis(X.index[::-1])
    cut = {name: pd.cut(new[name], [-np.inf, *cuts, np.inf], labels=False) for name, cuts in cutter.cuts_.items()}
    assert list(cut) == ["income", "noise"]
    pd.testing.assert_frame_equal(cutter.transform(new), new.assign(**cut), check_dtype=False)
    assert cutter.transform(new[5:6]).equals(cutter.transform(new)[5:6])


@LIBRARIES
@pytest.mark.parametrize(("encode", "expected"), [("ordinal", [0, 1]), ("label", ["<= 2020-01-03", "> 2020-01-03"])])
def test_dates_are_cut_and_other_columns_pass(convert, encode, expected):
    X = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-05", None]), "word": ["a", "b", "a"]})
    cutter = Discretizer("uniform", bins=2, encode=encode).fit(convert(X))
    cut = cutter.transform(convert(X))
    assert type(cut) is type(convert(X))
    cut = cut if isinstance(cut, pd.DataFrame) else cut.to_pandas()
    assert (cut["day"][:2].tolist(), pd.isna(cut["day"][2]), cut["word"].tolist()) == (expected, True, ["a", "b", "a"])
    with pytest.raises(ValueError, match="'day' holds numbers, but dates were fitted"):
        cutter.transform(convert(X.assign(day=1.5)))


def test_arrays_keep_what_is_not_cut():
    X = np.array([[1, 2**60 + 1], [9, 2**60 + 3]])
    assert Discretizer("uniform", bins=2, attributes=[0]).fit_transform(X).tolist() == [[0, 2**60 + 1], [1, 2**60 + 3]]
    rows = [[1, "a"], [9, "b"], [-9, "a"]]
    cut = Discretizer("uniform", bins=2, encode="label", missing_values=-9).fit_transform(rows)
    assert cut.tolist() == [["<= 5", "a"], ["> 5", "b"], [None, "a"]]


@pytest.mark.parametrize("labels", [np.asarray, pl.Series, lambda y: pd.Series(pd.Categorical(y, ["lend", "decline"]))])
def test_rule_classifier_is_its_rules(labels):
    X, y = loans()
    classifier, rules = RuleClassifier().fit(X, labels(y)), rr.induce_rules(X, y)
    assert classifier.classes_.tolist() == ["decline", "lend"]
    assert classifier.predict_proba(X) == pytest.approx(rules.predict_proba(X))
    assert classifier.score(X, y) > 0.95
    assert classifier.explain(X[:1])["prediction"].iloc[0] == y[0]


def test_rows_with_no_class_are_left_out():
    X, y = loans()
    with pytest.warns(UserWarning, match="Left out 1 row"):
        classifier = RuleClassifier().fit(X, pd.Series([None, *(y[1:] == "lend") * 7], dtype="Int64"))
    assert classifier.classes_.tolist() == [0, 7]
    with pytest.warns(UserWarning, match="Left out 1 row"):
        assert RuleClassifier().fit(X, [np.nan, *y[1:]]).classes_.tolist() == ["decline", "lend"]


@pytest.mark.parametrize(("classes", "positive"), [(2, None), (2, 0), (3, 1), (3, None)])
def test_three_way_takes_the_action_of_least_risk(classes, positive):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=200)
    X = random.normal(size=(200, 2)) + np.column_stack([y == 1, y == 2]) * 1.5
    losses = rr.Losses(6, 3, (1, 1.5), positive=positive)
    judge = ThreeWayClassifier(LogisticRegression(), losses).fit(X, y)
    chances = LogisticRegression().fit(X, y).predict_proba(X)
    about = chances.argmax(axis=1) if (classes, positive) == (3, None) else 1 if positive is None else positive
    p = chances[np.arange(200), about]
    risks = pd.DataFrame({"accept": 6 * (1 - p), "defer": p + 1.5 * (1 - p), "reject": 3 * p})
    assert judge.decide(X).tolist() == risks.idxmin(axis=1).tolist()
    assert len(set(judge.decide(X))) > 1
    if judge.positive_ is not None:
        assert ((judge.predict(X) == about) == (risks["accept"] < risks["reject"])).all()
    assert ((judge.set_params(defer_label=-1).predict(X) == -1) == (judge.decide(X) == "defer")).all()


def test_compare_gives_our_classifiers_the_columns_as_they_are():
    X, y = loans()
    ours = [RuleClassifier(), ThreeWayClassifier(losses=rr.Losses(2, 1, positive="lend"))]
    found = rr.compare(X, y, classifiers=ours, cv=2, baselines="all")
    assert (found["all_accuracy"] > 0.85).all()
    assert 2 <= found["rules"][0] < 10


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (ReductSelector(n_reducts=0), "`n_reducts` must be at least 1"),
        (ReductSelector(include=["incom"]), "Did you mean 'income'"),
        (Discretizer(encode="onehot"), "`encode` cannot be"),
        (Discretizer("kmeans"), "`method` cannot be"),
        (ThreeWayClassifier(LinearSVC()), "has no predict_proba"),
        (ThreeWayClassifier(losses=(1, 2)), "`losses` must be Losses"),
        (ThreeWayClassifier(losses=rr.Losses(2, 1)), "`positive`: 'decline' or 'lend'"),
        (ThreeWayClassifier(losses=rr.Losses(2, 1, positive="yes")), "not a class"),
        (ThreeWayClassifier(defer_label="lend"), "which is a class"),
    ],
)
def test_refusals(estimator, message):
    with pytest.raises((ValueError, TypeError), match=message):
        estimator.fit(*loans())
