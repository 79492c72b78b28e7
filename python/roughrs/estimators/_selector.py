"""Reduction as a step of a pipeline."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from roughrs import _options
from roughrs._ensembles import sample_reducts
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names
from roughrs._reduction import reduce
from roughrs._relations import Relation
from roughrs._result import Reduct
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.sources import open_source
from roughrs._words import warn
from roughrs.estimators._base import Identifiers, TableEstimator

_SEARCH_OPTIONS = "relation model measure tolerance max_size include exclude start n_jobs progress".split()


class ReductSelector(SelectorMixin, TableEstimator):  # type: ignore[misc]
    """Keeps the columns of a reduct, or of several.

    Args:
        n_reducts: Keep the union of this many: that of `reduce`, and others from `sample_reducts`.
            More keep more columns, and on average more accuracy.
        candidates: As in `sample_reducts`.
        random_state: The seed of those others.

    The other arguments are those of `roughrs.reduce` and `roughrs.Table`.

    Attributes:
        reduct_: What `reduce` gave.
        reducts_: That and the others.
        support_: Marks the columns that are kept.
        notes_: What was left out or decided.
    """

    def __init__(
        self,
        *,
        n_reducts: int = 1,
        relation: Relation | None = None,
        model: Model | None = None,
        measure: Measure | None = None,
        tolerance: float = 0.0,
        max_size: int | None = None,
        include: Names = (),
        exclude: Names = (),
        start: Literal["empty", "core"] = "empty",
        sample: int | None = None,
        candidates: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        missing_values: Any = (),
        identifiers: Identifiers = "drop",
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.relation, self.model, self.measure, self.tolerance = relation, model, measure, tolerance
        self.max_size, self.include, self.exclude, self.start = max_size, include, exclude, start
        self.n_reducts, self.sample, self.candidates, self.random_state = n_reducts, sample, candidates, random_state
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Finds the reducts whose columns `transform` keeps."""
        self.reducts_ = self._search(self._fit_table(X, y, sample_weight))
        self.reduct_, self.notes_ = self.reducts_[0], self.reducts_[0].notes
        self.support_: Array = np.logical_or.reduce([reduct.mask for reduct in self.reducts_])
        if not self.support_.any():
            warn(" ".join(["No column was selected.", *self.notes_]))
        return self

    def _search(self, table: Table) -> list[Reduct]:
        more = _options.whole_number("n_reducts", self.n_reducts, 1) - 1
        options = {name: getattr(self, name) for name in _SEARCH_OPTIONS}
        reducts = [reduce(table, sample=self.sample, **options)]
        if more:
            seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            reducts += sample_reducts(table, n=more, candidates=self.candidates, seed=seed, **options)
        return reducts

    def transform(self, X: Any) -> Any:
        """The chosen columns, unchanged and in their own order, in a table of the type of X."""
        source = open_source(self._check_columns(X))
        return self._like_fitted(source.select(np.flatnonzero(self.support_).tolist()))

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
