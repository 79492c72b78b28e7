"""From scores to classes, and a scikit-learn wrapper."""

from typing import Any, Self

import numpy as np

from roughrs import _nearest
from roughrs._extras import require
from roughrs._table.cells import Array
from roughrs.compat import explain_missing

require("sklearn", "sklearn", __name__)

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402

__all__ = ["FitPredictClassifier", "probabilities_from_scores", "select_class"]


def select_class(scores: Any, abstention_threshold: float = -1, labels: Any = None) -> Any:
    """The first best class. With a threshold of 0 or more, classes count from 1, and 0 is for no score above it."""
    scores = np.asarray(scores)
    best = scores.argmax(-1)
    if abstention_threshold >= 0:
        best = (best + 1) * (scores[np.arange(len(scores)), best] > abstention_threshold)
    return best if labels is None else np.asarray(labels)[best]


def probabilities_from_scores(scores: Any) -> Array:
    return _nearest.shares(np.asarray(scores))


class FitPredictClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Wraps a classifier, or a class of them with its options. The options are scikit-learn parameters."""

    def __init__(self, classifier_or_class: Any, **options: Any) -> None:
        self.classifier_or_class, self._options = classifier_or_class, options
        if options and not isinstance(classifier_or_class, type):
            raise ValueError("options need a class as `classifier_or_class`: pass FRNN, not FRNN()")
        self.classifier = (
            classifier_or_class(**options) if isinstance(classifier_or_class, type) else classifier_or_class
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"classifier_or_class": self.classifier_or_class, **self._options}

    def set_params(self, **params: Any) -> Self:
        FitPredictClassifier.__init__(self, **self.get_params() | params)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        self.model_ = self.classifier(X, y)
        self.classes_ = self.model_.classes
        return self

    def predict(self, X: Any) -> Any:
        return select_class(self._scores(X), labels=self.classes_)

    def predict_proba(self, X: Any) -> Array:
        return probabilities_from_scores(self._scores(X))

    def _scores(self, X: Any) -> Any:
        if not hasattr(self, "model_"):
            raise NotFittedError("this FitPredictClassifier is not fitted; call `fit` first")
        return self.model_(X)


explain_missing(__name__)
