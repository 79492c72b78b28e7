"""What the estimators share: a `Table` from X and y, and holding later data to the columns that were fitted."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from roughrs._options import Names
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.sources import Source, is_instance, open_source
from roughrs._words import listed

Identifiers = Literal["drop", "keep"]


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Remembers the columns that were fitted, and refuses others."""

    def _fit_columns(self, X: Any) -> Any:
        """Returns X as a frame, an array or a sparse matrix."""
        X = _as_data(X)
        source = open_source(X)
        validate_data(self, _heading(X, source), skip_check_array=True)
        self._names: Sequence[Hashable] | None = list(source.names) if source.is_named else None
        return X

    def _check_columns(self, X: Any) -> Any:
        """Returns X as `_fit_columns` does. Its columns are then in the places of those fitted."""
        check_is_fitted(self)
        X = _as_data(X)
        source = open_source(X)
        validate_data(self, _heading(X, source), skip_check_array=True, reset=False)
        # scikit-learn compares names only if they are text.
        if source.is_named and self._names is not None and list(source.names) != self._names:
            raise ValueError(
                f"the columns are {listed(source.names)}, but {listed(self._names)} were fitted; "
                "pass the same columns in the same order"
            )
        return X

    def _like_fitted(self, output: Any) -> Any:
        """An array if an array was fitted, since the next step of a pipeline then knows no names either."""
        return np.asarray(output) if self._names is None and hasattr(output, "columns") else output


class TableEstimator(Estimator):
    """A subclass takes these options of `Table` in its `__init__`."""

    categorical: Names
    numeric: Names
    ignore: Names
    missing_values: Any
    identifiers: Identifiers
    n_jobs: int | None

    def _fit_table(self, X: Any, y: Any, sample_weight: Any) -> Table:
        """Also sets `n_features_in_`, `feature_names_in_` and `notes_`."""
        if y is None and self.__sklearn_tags__().target_tags.required:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        X = self._fit_columns(X)
        try:
            table = Table(
                X,
                None if y is None else as_vector(y),
                categorical=self.categorical,
                numeric=self.numeric,
                ignore=self.ignore,
                weights=_as_weights(sample_weight),
                missing_values=self.missing_values,
                identifiers=self.identifiers,
                n_jobs=self.n_jobs,
            )
        except TypeError as error:
            if "unhashable" not in str(error):
                raise
            # In the words that scikit-learn's checks look for.
            raise TypeError(f"{error}. Each cell of an argument must be a string, a number or a date") from error
        self.notes_ = table.notes
        return table

    def _new_table(self, X: Any, *, nominal: Sequence[int] = (), numeric: Sequence[int] = ()) -> Table:
        """The columns at these positions of what `_check_columns` gave, of these kinds whatever their cells suggest."""
        source, used = open_source(X), {*nominal, *numeric}
        return Table(
            source,
            None,
            categorical=[source.names[i] for i in nominal],
            numeric=[source.names[i] for i in numeric],
            ignore=[name for i, name in enumerate(source.names) if i not in used],
            missing_values=self.missing_values,
            identifiers="keep",
            n_jobs=self.n_jobs,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class TableClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A subclass gives `fit` and `predict_proba`."""

    def _fit_table(self, X: Any, y: Any, sample_weight: Any) -> Table:
        """Also sets `classes_`, and `_class_order`: the place of each of them in the table's `classes`."""
        y = None if y is None else as_vector(y)
        if y is not None and (values := np.asarray(y)).dtype.kind == "f":
            if np.isinf(values).any():
                raise ValueError("y holds an infinity, which is no class; correct it")
            check_classification_targets(values[~np.isnan(values)])
        table = super()._fit_table(X, y, sample_weight)
        row_of = np.empty(table._class_count, dtype=np.intp)
        row_of[table._classes.columns.codes(0)] = np.arange(len(table)) if table._rows is None else table._rows
        labels = np.asarray(y.iloc[row_of] if hasattr(y, "iloc") else y[row_of])
        try:
            self._class_order = np.argsort(labels)
        except TypeError as error:
            raise TypeError(f"y mixes types, in {listed(labels)}; make all classes text, or all numbers") from error
        self.classes_: Array = labels[self._class_order]
        return table

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        chosen: Array = self.classes_[best]
        return chosen


def _as_data(X: Any) -> Any:
    if isinstance(X, Table):
        raise TypeError("an estimator takes X and y, not a Table; start from its `to_frame()`")
    first = X[0] if isinstance(X, list) and X else X
    if isinstance(first, Mapping) and not issparse(first):  # A DOK matrix is a dict too.
        return pd.DataFrame(X)
    is_plain = isinstance(X, np.ndarray | list | tuple) or issparse(X)
    if not is_plain and (not hasattr(X, "__array__") or hasattr(X, "columns")):
        return X
    checked = check_array(X, dtype=None, accept_sparse=True, ensure_all_finite=False)
    if isinstance(X, list | tuple) and checked.dtype.kind == "U":
        return np.array(X, dtype=object)  # Or the numbers beside text would turn into text.
    return X if isinstance(X, np.ma.MaskedArray) else checked


def _heading(X: Any, source: Source) -> Any:
    """What scikit-learn reads the names from. Which other frames it knows depends on its version and theirs."""
    return pd.DataFrame(columns=list(source.names)) if source.is_named and not isinstance(X, pd.DataFrame) else X


def as_vector(y: Any) -> Any:
    """A Series keeps its name and row labels, by which `Table` finds y among the columns, or in another order."""
    if is_instance(y, "pandas", "Series") or is_instance(y, "polars", "Series") or np.ma.isMaskedArray(y):
        return y
    values = np.asarray(y)
    if isinstance(y, list | tuple) and values.dtype.kind == "U":
        values = np.array(y, dtype=object)  # Or NaN would become a class called "nan".
    vector = column_or_1d(values, warn=True)
    return y.iloc[:, 0] if is_instance(y, "pandas", "DataFrame") else vector


def _as_weights(weights: Any) -> Any:
    if weights is None or isinstance(weights, str):
        return weights
    values = np.asarray(weights)
    if values.ndim != 1:
        raise ValueError(f"`sample_weight` has shape {values.shape}; pass one number for each row")
    if values.dtype.kind in "iufb" and not values.any():
        raise ValueError("every `sample_weight` is zero, which leaves no rows; give some row a weight")
    return weights if is_instance(weights, "pandas", "Series") else values
