"""Reduction as a step of a pipeline."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names
from roughrs._reduction import reduce
from roughrs._relations import Relation
from roughrs._table.cells import Array
from roughrs._table.sources import open_source
from roughrs.estimators._base import Identifiers, TableEstimator

_SEARCH_OPTIONS = "relation model measure tolerance max_size include exclude start n_jobs progress".split()


class ReductSelector(SelectorMixin, TableEstimator):  # type: ignore[misc]
    """Keeps the columns of a reduct. The arguments are those of `roughrs.reduce` and `roughrs.Table`."""

    def __init__(
        self,
        *,
        relation: Relation | None = None,
        model: Model | None = None,
        measure: Measure | None = None,
        tolerance: float = 0.0,
        max_size: int | None = None,
        include: Names = (),
        exclude: Names = (),
        start: Literal["empty", "core"] = "empty",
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
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = self._fit_table(X, y, sample_weight)
        self.reduct_ = reduce(table, **{name: getattr(self, name) for name in _SEARCH_OPTIONS})
        self.support_, self.notes_ = self.reduct_.mask, self.reduct_.notes
        return self

    def transform(self, X: Any) -> Any:
        """The chosen columns, unchanged and in their own order, in a table of the type of X."""
        source = open_source(self._check_columns(X))
        chosen = source.select(np.flatnonzero(self.support_).tolist())
        # What comes next in the pipeline was fitted without names too.
        return np.asarray(chosen) if source.is_named and self._names is None else chosen

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
