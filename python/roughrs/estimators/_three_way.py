"""Accepting, rejecting or deferring on any classifier's probabilities."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, get_tags

from roughrs import _core
from roughrs._models import Losses
from roughrs._rules.rule_set import actions
from roughrs._table.cells import Array
from roughrs._words import listed, quoted
from roughrs.estimators._base import Estimator
from roughrs.estimators._rules import RuleClassifier

DEFAULT_LOSSES = Losses(false_accept=1, false_reject=1, defer=0.25)


class ThreeWayClassifier(ClassifierMixin, MetaEstimatorMixin, Estimator):  # type: ignore[misc]
    """Takes the action of least risk on the probabilities of another classifier.

    Args:
        estimator: Any classifier with `predict_proba`. By default a `RuleClassifier`.
        losses: `Losses`, whose `positive` is the class to accept or reject. By default deferring costs
            a quarter of a mistake.
        defer_label: What `predict` gives for a deferred row. With None it gives the class of least risk.

    Attributes:
        estimator_: The fitted classifier.
        positive_: The class that `decide` is about, or None if that is each row's most probable one.
    """

    def __init__(self, estimator: Any = None, losses: Losses | None = None, *, defer_label: Hashable = None) -> None:
        self.estimator, self.losses, self.defer_label = estimator, losses, defer_label

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **fit_params: Any) -> Self:
        """Fits the estimator whose probabilities are decided on."""
        losses, estimator = DEFAULT_LOSSES if self.losses is None else self.losses, clone(self._estimator())
        if not isinstance(losses, Losses):
            raise TypeError(f"`losses` must be Losses(false_accept, false_reject, defer), not {quoted(losses)}")
        if not hasattr(estimator, "predict_proba"):
            raise TypeError(f"`estimator` has no predict_proba; wrap {quoted(estimator)} in CalibratedClassifierCV")
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        self.estimator_ = estimator.fit(self._fit_columns(X), y, **weights, **fit_params)
        self.classes_: Array = np.asarray(self.estimator_.classes_)
        classes = self.classes_.tolist()
        if self.defer_label in classes:
            raise ValueError(f"`defer_label` is {quoted(self.defer_label)}, which is a class; choose another")
        self.losses_, self._positive = losses, _place_of_positive(losses, classes)
        self.positive_ = None if self._positive is None else classes[self._positive]
        return self

    def predict_proba(self, X: Any) -> Array:
        """The probabilities of the fitted estimator."""
        X = self._check_columns(X)
        return np.asarray(self.estimator_.predict_proba(X))

    def decide(self, X: Any) -> Array:
        """For each row "accept", "defer" or "reject"."""
        return self._actions(self.predict_proba(X))

    def predict(self, X: Any) -> Array:
        """The class of least risk for each row, or `defer_label` if there is one and the row is deferred."""
        probabilities = self.predict_proba(X)
        best: Array = probabilities.argmax(axis=1)
        if (positive := self._positive) is not None:
            others = np.where(np.arange(len(self.classes_)) == positive, -1, probabilities).argmax(axis=1)
            best = np.where(probabilities[:, positive] >= self.losses_.gamma - _core.ROUNDING, positive, others)
        if self.defer_label is None:
            return self.classes_.take(best)
        labels: Array = np.array([*self.classes_.tolist(), self.defer_label], dtype=object)
        if len(set(map(type, labels))) == 1:
            labels = np.array(labels.tolist())
        return labels.take(np.where(self._actions(probabilities) == "defer", len(self.classes_), best))

    def _actions(self, probabilities: Array) -> Array:
        # Along a short axis NumPy's `max` is several times slower than its `argmax`.
        about = probabilities.argmax(axis=1) if self._positive is None else self._positive
        chance = probabilities[np.arange(len(probabilities)), about]
        return actions(chance, (self.losses_.alpha, self.losses_.beta))

    def _estimator(self) -> Any:
        return RuleClassifier() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._estimator()).input_tags
        return tags


def _place_of_positive(losses: Losses, classes: list[Any]) -> int | None:
    if losses.positive is not None:
        if losses.positive not in classes:
            raise ValueError(
                f"`positive` is {quoted(losses.positive)}, which is not a class. The classes are {listed(classes)}"
            )
        return classes.index(losses.positive)
    if len(classes) != 2:
        return None
    if not losses._are_symmetric and classes not in ([0, 1], [-1, 1]):
        either = " or ".join(map(quoted, classes))
        raise ValueError(f"the losses are unequal; name the class that they are about as `positive`: {either}")
    return 1
