"""What scikit-learn asks of an estimator, for every one in `roughrs.estimators`."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from roughrs import estimators
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

ALL = [getattr(estimators, name)() for name in estimators.__all__]
TRANSFORMERS = [estimator for estimator in ALL if hasattr(estimator, "transform")]
SKIPPED_BY_CHECK_ESTIMATOR = [
    "check_set_output_transform",
    "check_set_output_transform_pandas",
    "check_global_output_transform_pandas",
    "check_set_output_transform_polars",
    "check_global_set_output_transform_polars",
    "check_transformer_get_feature_names_out",
    "check_transformer_get_feature_names_out_pandas",
    "check_get_feature_names_out_error",
]
each = pytest.mark.parametrize("estimator", ALL, ids=repr)


def mixed(rows=90):
    random = np.random.default_rng(0)
    size, color = random.normal(size=rows), random.choice(["red", "green", "blue"], rows)
    frame = pd.DataFrame({"size": size, "color": color, "noise": random.normal(size=rows)})
    frame.loc[::17, ["color", "noise"]] = None
    return frame, np.where((size > 0) | (color == "red"), "yes", "no")


def answer(estimator, X):
    return np.asarray(estimator.predict(X) if is_classifier(estimator) else estimator.transform(X)).astype(str)


@each
def test_check_estimator(estimator):
    results = estimator_checks.check_estimator(estimator, on_skip=None, on_fail=None)
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}
    assert sum(result["status"] == "passed" for result in results) > 40


@each
def test_column_names_are_checked(estimator):
    estimator_checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")  # The checks mix frames and arrays.
@pytest.mark.parametrize("check", SKIPPED_BY_CHECK_ESTIMATOR)
@pytest.mark.parametrize("estimator", TRANSFORMERS, ids=repr)
def test_checks_of_transformers(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


@each
def test_text_and_gaps_survive_pickle_clone_and_polars(estimator):
    X, y = mixed()
    fitted = clone(estimator).fit(X, y)
    expected = answer(fitted, X)
    assert (answer(pickle.loads(pickle.dumps(fitted)), X) == expected).all()
    assert (answer(clone(fitted).fit(X, y), X) == expected).all()
    whole = X.notna().all(axis=1).to_numpy()
    assert (
        answer(clone(fitted).fit(pl.from_pandas(X), pl.Series(y)), pl.from_pandas(X[whole])) == expected[whole]
    ).all()


@each
def test_other_columns_are_refused_by_name(estimator):
    X, y = mixed()
    with pytest.raises(ValueError, match=r"(?s)colour.*color"):
        answer(clone(estimator).fit(X, y), X.rename(columns={"color": "colour"}))
    X.columns = [10, 20, 30]
    with pytest.raises(ValueError, match="30, 20, 10, but 10, 20, 30 were fitted"):
        answer(clone(estimator).fit(X, y), X[[30, 20, 10]])


def test_grid_search_over_pipelines_in_two_processes():
    X, _ = mixed()
    grid = [
        {"last": [estimator]} if is_classifier(estimator) else {"first": [estimator]} for estimator in map(clone, ALL)
    ]
    pipeline = Pipeline([("first", "passthrough"), ("last", DecisionTreeClassifier(random_state=0))])
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(X[["size"]], X["size"] > 0)
    assert (search.cv_results_["mean_test_score"] > 0.8).all()
