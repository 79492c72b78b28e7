"""The result of a search for a bireduct."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from roughrs.compat import explain_missing


@dataclass(slots=True)
class ObjsAttrsSubset:
    objs: list[int]
    attrs: list[int]

    @classmethod
    def from_objs_attrs_like(cls, objs_like: Iterable[int], attrs_like: Iterable[int]) -> Self:
        return cls(list(objs_like), list(attrs_like))


explain_missing(__name__)
