"""Training a classifier on some attributes of a fold, and scoring it on the rest."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from roughrs._compare.features import features
from roughrs._compare.folds import Fold
from roughrs._compare.naming import by_name, seeded
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.kinds import NOMINAL
from roughrs._words import quoted
from roughrs.estimators import ThreeWayClassifier
from roughrs.estimators._base import TableEstimator


class Score(NamedTuple):
    accuracy: float
    rules: float
    """Of a rule set, or the leaves of a tree, else NaN."""


def name_classifiers(classifiers: Any, seed: int) -> dict[Hashable, Any]:
    given = {"random forest": RandomForestClassifier()} if classifiers is None else classifiers
    named = by_name("classifiers", given, repr)
    for classifier in named.values():
        if not (isinstance(classifier, BaseEstimator) and is_classifier(classifier)):
            raise TypeError(f"`classifiers` cannot hold {quoted(classifier)}; pass a classifier, such as SVC()")
    return {name: seeded(classifier, seed) for name, classifier in named.items()}


def score(classifier: Any, table: Table, fold: Fold, attributes: Sequence[int]) -> Score:
    (train, test), codes, labels = fold, table._classes.columns.codes(0), labels_of(table)
    sizes, rules = np.bincount(codes[train], table._relative_weights(train)), math.nan
    if not attributes or np.count_nonzero(sizes) == 1:
        predicted = labels[sizes.argmax()]
    else:
        fitted = clone(classifier)
        data = input_for(fitted, table, attributes, train)
        fit(fitted, data[train], labels[codes[train]], None if table.weights is None else table.weights[train])
        predicted = fitted.predict(data[test])
        last = fitted[-1] if isinstance(fitted, Pipeline) else fitted
        rules = len(last.rules_) if hasattr(last, "rules_") else getattr(last, "get_n_leaves", lambda: math.nan)()
    return Score(float(np.average(predicted == labels[codes[test]], weights=table._relative_weights(test))), rules)


def input_for(estimator: Any, table: Table, attributes: Sequence[int], train: Array, *, one_each: bool = False) -> Any:
    """The attributes in the form that the estimator needs, to be indexed by rows."""
    if (reader := _table_reader(estimator)) is None:
        return features(table, attributes, train, one_each=one_each)
    reader.set_params(identifiers="keep")  # The table has settled that.
    return _frame(table, attributes).iloc


def fit(estimator: Any, X: Any, y: Array, weights: Array | None) -> Any:
    if weights is None:
        return estimator.fit(X, y)
    last = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if not has_fit_parameter(last, "sample_weight"):
        raise ValueError(f"the table has `weights`, which {type(last).__name__} cannot take; drop one or the other")
    if last is estimator:
        return estimator.fit(X, y, sample_weight=weights)
    steps = [name for name, step in estimator.steps if has_fit_parameter(step, "sample_weight")]
    return estimator.fit(X, y, **{f"{name}__sample_weight": weights for name in steps})


def _table_reader(classifier: Any) -> Any:
    """The estimator of ours that would be the first to see the data, if any."""
    if isinstance(classifier, Pipeline):
        return _table_reader(classifier.steps[0][1])
    if isinstance(classifier, TableEstimator):
        return classifier
    if isinstance(classifier, ThreeWayClassifier):
        return _table_reader(classifier._estimator())
    return _table_reader(classifier.estimator) if hasattr(classifier, "estimator") else None


def labels_of(table: Table) -> Array:
    """The classes themselves where scikit-learn takes them, since a classifier's options may name one."""
    types = set(map(type, table.classes))
    is_plain = types in ({str}, {bool}) or (types == {int} and np.array(table.classes).dtype.kind == "i")
    return np.array(table.classes) if is_plain else np.arange(table._class_count)


def _frame(table: Table, attributes: Sequence[int]) -> Any:
    chosen = table._attributes.take(list(attributes))
    columns = [pd.Series(chosen.encoded.values(i)) for i in range(len(attributes))]
    frame = pd.concat(columns, axis=1).astype(dict.fromkeys(np.flatnonzero(chosen.kinds == NOMINAL), "category"))
    # scikit-learn refuses a mix of text and other names.
    is_mixed = len({isinstance(name, str) for name in chosen.names}) > 1
    return frame if is_mixed else frame.set_axis(list(chosen.names), axis=1)
