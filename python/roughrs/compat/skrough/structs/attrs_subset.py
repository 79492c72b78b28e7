"""The result of a search for a reduct."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from roughrs.compat import explain_missing


@dataclass(slots=True)
class AttrsSubset:
    attrs: list[int]

    @classmethod
    def from_attrs_like(cls, attrs_subset_like: "AttrsSubset | Iterable[int]") -> Self:
        return cls(list(attrs_subset_like.attrs if isinstance(attrs_subset_like, AttrsSubset) else attrs_subset_like))


explain_missing(__name__)
