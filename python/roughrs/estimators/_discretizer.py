"""Cutting numbers and dates into intervals, as a step of a pipeline."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, Self

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

from roughrs import _options
from roughrs._cuts import find_cuts, intervals_of, spelled
from roughrs._options import Names
from roughrs._rules.schema import holding
from roughrs._table.cells import Array, objects
from roughrs._words import quoted
from roughrs.estimators._base import Identifiers, TableEstimator


class Discretizer(OneToOneFeatureMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Replaces numbers and dates by intervals. Other columns pass unchanged, and missing cells stay missing.

    Args:
        method: "mdl" (Fayyad and Irani), and "local" or "global" discernibility cuts, use y.
            "quantile" and "uniform" do not.
        bins: The most intervals under "quantile" and "uniform".
        encode: "ordinal" numbers the intervals from 0, and "label" gives text such as "(1.5, 4]".
        attributes: The columns to cut. By default all that are not nominal.

    The other arguments are those of `roughrs.Table`.

    Attributes:
        cuts_: The ascending cuts of each column, by name. A value equal to a cut lies below it.
        labels_: The labels of each column's intervals.
        notes_: What was left out or decided.
    """

    def __init__(
        self,
        method: Literal["mdl", "local", "global", "quantile", "uniform"] = "mdl",
        *,
        bins: int = 5,
        encode: Literal["ordinal", "label"] = "ordinal",
        attributes: Names = None,
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        missing_values: Any = (),
        identifiers: Identifiers = "drop",
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.method, self.bins, self.encode, self.attributes = method, bins, encode, attributes
        self.categorical, self.numeric, self.ignore = categorical, numeric, ignore
        self.missing_values, self.identifiers = missing_values, identifiers
        self.n_jobs, self.progress = n_jobs, progress

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Finds the cuts of each numeric column."""
        _options.choice("encode", self.encode, ("ordinal", "label"))
        uses_classes = self._is_supervised() or isinstance(sample_weight, str)
        table = self._fit_table(X, y if uses_classes else None, sample_weight)
        self.cuts_ = find_cuts(
            table, self.method, bins=self.bins, attributes=self.attributes, n_jobs=self.n_jobs, progress=self.progress
        )
        self.labels_ = {name: _labels(cuts) for name, cuts in self.cuts_.items()}
        attributes = table._lookup.positions("attributes", list(self.cuts_))
        self._positions = [table._attributes.positions[i] for i in attributes]
        self._holdings = [holding(table, i) for i in attributes]
        return self

    def transform(self, X: Any) -> Any:
        """X with intervals in the columns that were cut, in a table of its own type. A sparse one becomes dense."""
        X = self._check_columns(X)
        intervals = dict(zip(self._positions, self._intervals(X), strict=True))
        labels = dict(zip(self._positions, self.labels_.values(), strict=True)) if self.encode == "label" else None
        if isinstance(X, np.ndarray) or issparse(X):
            return _into_array(X.toarray() if issparse(X) else X, intervals, labels)
        into = _into_pandas if isinstance(X, pd.DataFrame) else _into_other_frame
        return self._like_fitted(into(X, intervals, labels))

    def _intervals(self, X: Any) -> list[Array]:
        """For each column that is cut, the interval of each row, or -1."""
        if not self.cuts_:
            return []
        table, found = self._new_table(X, numeric=self._positions), []
        for i, ((name, cuts), held) in enumerate(zip(self.cuts_.items(), self._holdings, strict=True)):
            levels = table._attributes.encoded.levels(i)
            if len(levels) and holding(table, i) != held:
                raise ValueError(f"column {quoted(name)} holds {holding(table, i)}, but {held} were fitted; convert it")
            found.append(np.append(intervals_of(levels, cuts), -1)[table._attributes.encoded.columns.codes(i)])
        return found

    def _is_supervised(self) -> bool:
        return self.method not in ("quantile", "uniform")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._is_supervised()
        tags.transformer_tags.preserves_dtype = ["float64"] if self.encode == "ordinal" else []
        return tags


Labels = dict[int, list[str]] | None


def _labels(cuts: Sequence[Any]) -> list[str]:
    if not (ends := list(map(spelled, cuts))):
        return ["any"]
    return [f"<= {ends[0]}", *(f"({low}, {high}]" for low, high in pairwise(ends)), f"> {ends[-1]}"]


def _ordinals(intervals: Array) -> Array:
    return np.where(intervals < 0, np.nan, intervals)


def _into_pandas(frame: pd.DataFrame, intervals: dict[int, Array], labels: Labels) -> pd.DataFrame:
    columns = {
        i: _ordinals(codes) if labels is None else pd.Categorical.from_codes(codes, pd.Index(labels[i]), True)
        for i, codes in intervals.items()
    }
    kept = [i for i in range(frame.shape[1]) if i not in intervals]
    both = pd.concat([frame.iloc[:, kept].reset_index(drop=True), pd.DataFrame(columns)], axis=1)
    return both.iloc[:, np.argsort([*kept, *columns])].set_axis(frame.columns, axis=1).set_axis(frame.index)


def _into_array(array: Array, intervals: dict[int, Array], labels: Labels) -> Array:
    rest = np.delete(array, list(intervals), axis=1)
    fits = (
        not rest.size
        or rest.dtype.kind in "fb"
        or (rest.dtype.kind in "iu" and np.abs(rest, dtype=float).max() < 2**53)
    )
    cut = np.empty(array.shape, np.float64 if fits and labels is None else object, order="F")
    if rest.size:
        kept = [i for i in range(array.shape[1]) if i not in intervals]
        cut[:, kept] = rest
        cut[:, kept] = np.where(np.ma.getmaskarray(rest), np.nan, cut[:, kept])
    for i, codes in intervals.items():
        cut[:, i] = _ordinals(codes) if labels is None else objects([*labels[i], None])[codes]
    return cut


def _into_other_frame(native: Any, intervals: dict[int, Array], labels: Labels) -> Any:
    frame = nw.from_native(native, eager_only=True)
    columns = []
    for i, codes in intervals.items():
        column = nw.new_series(frame.columns[i], codes, backend=frame.implementation)
        new: list[Any] = list(range(codes.max() + 1)) if labels is None else labels[i]
        dtype = nw.Float64 if labels is None else nw.String
        columns.append(column.replace_strict(list(range(-1, len(new))), [None, *new], return_dtype=dtype))
    return frame.with_columns(columns).to_native()
