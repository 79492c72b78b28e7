"""An information system: rows without a decision."""

import copy
from collections.abc import Hashable, Iterable
from typing import Self

import pandas as pd

from roughrs import _core
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, encode_frame

Subset = Iterable[Hashable] | None


class RoughSetSI:
    """NaN equals NaN, and a `subset` that is None or empty is all columns."""

    def __init__(self, X: pd.DataFrame, ind_index_name: str = "IND_INDEX") -> None:
        if not isinstance(X, pd.DataFrame):
            raise TypeError(f"`X` must be a pandas DataFrame, not a {type(X).__name__}")
        self.X, self.ind_index_name = X, ind_index_name

    def get_deepcopy(self) -> Self:
        return copy.deepcopy(self)

    def get_X(self) -> pd.DataFrame:
        return self.X

    @property
    def is_empty(self) -> bool:
        return not len(self.X.index)

    def get_indiscernibility_relations(
        self, subset: Subset = None, return_indiscernibility_index: bool = True
    ) -> pd.DataFrame:
        """The distinct rows of `subset` as first seen, with their numbers."""
        cells, _, firsts = self._group(subset)
        return self._relations(cells, firsts, return_indiscernibility_index)

    def get_X_with_indiscernibility_relations_index(self, subset: Subset = None) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`X` sorted by label with the number of each row's group, and the relations."""
        cells, numbers, firsts = self._group(subset)
        return self._numbered(self.X, numbers).sort_index(kind="stable"), self._relations(cells, firsts)

    def _group(self, subset: Subset) -> tuple[pd.DataFrame, Array, Array]:
        """The columns of `subset`, each row's group, and each group's first row."""
        names = [] if subset is None else [subset] if isinstance(subset, str) else list(subset)
        cells = self.X[names] if names else self.X
        return cells, *_core.group_rows(encode_frame(cells), len(cells))

    def _relations(self, cells: pd.DataFrame, firsts: Array, numbered: bool = True) -> pd.DataFrame:
        relations = cells.take(firsts)
        relations.index = pd.RangeIndex(len(firsts))
        if numbered:
            self._insert_numbers(relations, 0, relations.index.to_numpy())
        return relations

    def _numbered(self, frame: pd.DataFrame, numbers: Array) -> pd.DataFrame:
        frame = frame.copy()
        self._insert_numbers(frame, frame.shape[1], numbers)
        return frame

    def _insert_numbers(self, frame: pd.DataFrame, place: int, numbers: Array) -> None:
        if self.ind_index_name in frame.columns:
            raise ValueError(f"a column is already named {self.ind_index_name!r}; choose another `ind_index_name`")
        frame.insert(place, self.ind_index_name, numbers)


explain_missing(__name__)
