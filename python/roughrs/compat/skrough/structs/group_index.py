"""Rows in numbered groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, class_counts, group, one_per_row
from roughrs.compat.skrough._scores import Disorder, disorder


@dataclass(slots=True)
class GroupIndex:
    index: Array
    n_groups: int

    @property
    def n_objs(self) -> int:
        return len(self.index)

    @classmethod
    def from_data(cls, x: Array, x_counts: Array, attrs: Positions | None = None) -> Self:
        numbers, firsts = group(x, attrs)
        return cls(numbers, len(firsts))

    @classmethod
    def from_index(cls, index: Positions, compress: bool = False) -> "GroupIndex":
        numbers = np.asarray(index, np.int64)
        if numbers.min(initial=0) < 0:
            raise ValueError("`index` must not hold negative numbers")
        made = cls(numbers, int(numbers.max(initial=-1)) + 1)
        return made.compress() if compress else made

    @classmethod
    def create_uniform(cls, size: int) -> Self:
        return cls(np.zeros(size, np.int64), min(size, 1))

    @classmethod
    def create_empty(cls) -> Self:
        return cls.create_uniform(0)

    def compress(self) -> "GroupIndex":
        """The same groups, numbered as first seen."""
        numbers, firsts = group(self.index[:, None])
        return GroupIndex(numbers, len(firsts))

    def split(self, values: Array, values_count: int, compress: bool = False) -> "GroupIndex":
        finer = GroupIndex(self.index * values_count + one_per_row(values, self.n_objs), self.n_groups * values_count)
        return finer.compress() if compress else finer

    def get_distribution(self, values: Array, values_count: int) -> Array:
        return class_counts(self.index, self.n_groups, values, values_count)

    def get_disorder_score(self, values: Array, values_count: int, disorder_fun: Disorder) -> float:
        return disorder(self.index, self.n_groups, values, values_count, disorder_fun)

    def get_disorder_score_after_split(
        self, split_values: Array, split_values_count: int, values: Array, values_count: int, disorder_fun: Disorder
    ) -> float:
        return self.split(split_values, split_values_count).get_disorder_score(values, values_count, disorder_fun)


explain_missing(__name__)
