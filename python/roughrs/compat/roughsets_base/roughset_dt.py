"""A decision table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, group, values_of
from roughrs.compat.roughsets_base.roughset_si import RoughSetSI, Subset


class RoughSetDT(RoughSetSI):
    """A Series `y` is matched to the rows of `X` by label, and a list by position."""

    default_class_attr = "target"

    def __init__(
        self, X: pd.DataFrame, y: pd.Series[Any] | list[Any] | None = None, ind_index_name: str = "IND_INDEX"
    ) -> None:
        super().__init__(X, ind_index_name)
        if not isinstance(y, (pd.Series, list)):
            raise TypeError(f"`y` must be a pandas Series or a list, not a {type(y).__name__}")
        if len(y) != len(X):
            raise ValueError(f"`X` has {len(X):,} rows, but `y` has {len(y):,} decisions")
        self.y = pd.Series(y, index=X.index, name=self.default_class_attr) if isinstance(y, list) else y

    def concat_X_and_y(self, X: pd.DataFrame, y: pd.Series[Any]) -> pd.DataFrame:
        return pd.concat([X, y], axis=1)

    def get_Xy(self) -> pd.DataFrame:
        if self.y.name is None or self.X.columns.nlevels > 1 or not self.y.index.equals(self.X.index):
            return self.concat_X_and_y(self.X, self.y)
        both = self.X.copy()
        both.insert(both.shape[1], self.y.name, self.y, allow_duplicates=True)
        return both

    def get_all_concepts(self) -> pd.Series[Any]:
        """The classes as first seen."""
        return pd.Series(self.y.unique(), dtype=self.y.dtype, name=self.y.name, copy=False)

    def get_Xy_with_indiscernibility_relations_index(
        self, subset: Subset = None
    ) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """`X` and `y` with the number of each row's group, and the relations with their counts of classes."""
        (cells, numbers, firsts), numbers_of_y = self._group_both(subset)
        relations = self._relations(cells, firsts)
        relations["y_class_count"] = self._class_counts(numbers_of_y, len(firsts))
        rows = self._numbered(self.X, numbers).sort_index(kind="stable")
        return rows, self._numbered(self.y.to_frame(), numbers_of_y), relations

    def get_approximation_indices(
        self, concepts: Iterable[Any] | None = None, subset: Subset = None
    ) -> tuple[pd.Index[Any], ...]:
        """The sorted labels of the lower approximation, boundary, upper approximation and negative region.

        The lower approximation is the union of those of `concepts`, which if None or empty are all classes.
        """
        (_, numbers, firsts), numbers_of_y = self._group_both(subset)
        wanted = [] if concepts is None else list(concepts) if pd.api.types.is_list_like(concepts) else [concepts]
        is_touched = np.zeros(len(firsts), bool)
        is_touched[numbers_of_y[self.y.isin(wanted).to_numpy(bool)] if wanted else slice(None)] = True
        classes = (self._class_counts(numbers_of_y, len(firsts)) * is_touched)[numbers]
        return tuple(
            self.X.index[rows].sort_values() for rows in (classes == 1, classes > 1, classes > 0, classes == 0)
        )

    def get_approximation_objects(self, approximation_indices: Iterable[Any]) -> tuple[pd.DataFrame, pd.Series[Any]]:
        """The rows of `X` and `y` that have these labels."""
        rows, places = self.y.index.isin(approximation_indices).nonzero()[0], self._places_in_X()
        X = self.X.take(rows if places is None else places[rows])
        return X, pd.Series(values_of(self.y)[rows], X.index, self.y.dtype, self.y.name, copy=False)

    def _group_both(self, subset: Subset) -> tuple[tuple[pd.DataFrame, Array, Array], Array]:
        """What `_group` gives, and the groups in the order of `y`."""
        grouped, places = self._group(subset), self._places_in_X()
        return grouped, grouped[1] if places is None else grouped[1][places]

    def _places_in_X(self) -> Array | None:
        """The row of `X` for each of `y`, or None if they are in one order."""
        if self.y.index.equals(self.X.index):
            return None
        if self.X.index.is_unique and self.y.index.is_unique:
            places = self.X.index.get_indexer(self.y.index)
            if (places >= 0).all():
                return places
        raise ValueError("`X` and `y` have different labels; give them one index, or pass `y` as a list")

    def _class_counts(self, numbers: Array, groups: int) -> Array:
        """A missing decision is no class."""
        codes = self.y.array.factorize()[0]
        _, firsts = group(np.array([numbers, codes]).T)
        return np.bincount(numbers[firsts[codes[firsts] >= 0]], minlength=groups)


explain_missing(__name__)
