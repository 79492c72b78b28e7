"""If-then rules as a classifier."""

from typing import Any, Literal, Self

from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names
from roughrs._relations import Relation
from roughrs._rules import induce_rules
from roughrs._rules.rule_set import Votes
from roughrs._table.cells import Array
from roughrs.estimators._base import Identifiers, TableClassifier

_RULE_OPTIONS = (
    "method min_support min_confidence max_conditions prune attributes exclude relation model measure n_jobs progress"
).split()


class RuleClassifier(TableClassifier):
    """Predicts by if-then rules. The arguments are those of `roughrs.induce_rules` and `roughrs.Table`.

    Attributes:
        rules_: The `RuleSet`.
        notes_: What was left out or decided.
    """

    def __init__(
        self,
        *,
        method: Literal["lem2", "modlem", "reduct"] | None = None,
        min_support: float | None = None,
        min_confidence: float | None = None,
        max_conditions: int | None = None,
        prune: bool | None = None,
        attributes: Names = None,
        exclude: Names = (),
        relation: Relation | None = None,
        model: Model | None = None,
        measure: Measure | None = None,
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        missing_values: Any = (),
        identifiers: Identifiers = "drop",
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.method, self.min_support, self.min_confidence = method, min_support, min_confidence
        self.max_conditions, self.prune, self.attributes, self.exclude = max_conditions, prune, attributes, exclude
        self.relation, self.model, self.measure = relation, model, measure
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Induces the rules."""
        table = self._fit_table(X, y, sample_weight)
        self.rules_ = induce_rules(table, **{name: getattr(self, name) for name in _RULE_OPTIONS})
        self.notes_ = self.rules_.notes
        return self

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        best = self._vote(X, keeps_all=False).best
        return self.classes_.take(best)

    def predict_proba(self, X: Any) -> Array:
        """Each row's share of the vote for each of `classes_`."""
        return self._vote(X, keeps_all=True).probabilities

    def _vote(self, X: Any, keeps_all: bool) -> Votes:
        X = self._check_columns(X)
        reading = self.rules_._read(X, self.n_jobs)
        return self.rules_._vote(reading, self.progress, keeps_all=keeps_all, order=self._class_order)

    def explain(self, X: Any) -> Any:
        """The rules that fired on each row, as `RuleSet.explain` gives them."""
        X = self._check_columns(X)
        return self.rules_.explain(X)
