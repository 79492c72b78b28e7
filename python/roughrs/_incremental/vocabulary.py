"""The values of one column, with codes that stay the same as new ones arrive."""

from __future__ import annotations

import contextlib
import math
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np

from roughrs._files.variants import has_no_variants, respelled
from roughrs._table.cells import Array, Form, Numbers, objects
from roughrs._table.encoded import Encoded
from roughrs._table.spelling import plain_number, to_numbers
from roughrs._words import quoted

Holds = Literal["numbers", "dates", "durations", "text", "numbered names", "booleans", "any names"]
VALUES = ("numbers", "dates", "durations")
"""What a column holds whose text is read, rather than taken as it is."""


@dataclass(frozen=True)
class Column:
    """What the first table settled about a column."""

    name: Hashable
    holds: Holds
    is_category: bool
    merges_variants: bool
    """Whether it came from a file, in which spellings such as Yes and YES are one value."""

    @staticmethod
    def of(name: Hashable, encoded: Encoded, position: int, is_nominal: bool, is_file: bool) -> Column:
        levels = encoded.levels(position)
        holds: Holds = "any names"
        if levels.dtype.kind in "mM":
            holds = "dates" if levels.dtype.kind == "M" else "durations"
        elif not is_nominal:
            holds = "numbers"
        elif types := set(map(type, levels.tolist())):
            holds = "text" if types == {str} else "numbered names" if types <= {int, float} else holds
            holds = "booleans" if types == {bool} else holds
        merges_variants = is_file and holds == "text" and has_no_variants(levels.tolist())
        return Column(name, holds, encoded.form(position).is_category, merges_variants)


class Vocabulary:
    """Starts from the codes of a table's column. It only grows, so codes that were handed out keep their meaning."""

    def __init__(self, column: Column, levels: Array, is_file: bool, decimal: str | None) -> None:
        self.column, self._is_file, self._decimal, self.missing = column, is_file, decimal or ".", len(levels)
        self._later: list[Any] = []
        # Numbers may be as many as the rows, so they stay in arrays, and if many enter `_codes` only once asked for.
        self._is_typed = column.holds in ("numbers", "numbered names") and levels.dtype.kind in "iuf"
        self._first = levels if self._is_typed else objects(_plain(levels))
        are_many = self._is_typed and len(levels) > 256
        self._codes = {} if are_many else {value: code for code, value in enumerate(self._first.tolist())}
        self.has_fractions = column.holds == "numbers" and has_fractions(levels)

    def __len__(self) -> int:
        return self.missing + 1 + len(self._later)

    @cached_property
    def _ascending(self) -> Array:
        return np.argsort(self._first)

    def codes(self, levels: Array) -> Array:
        """The code of each of `levels`, and then that of a missing cell."""
        name, holds = self.column.name, self.column.holds
        found = {"M": "dates", "m": "durations"}.get(levels.dtype.kind, "numbers")
        if holds in VALUES and found != holds and len(levels):
            raise ValueError(f"column {quoted(name)} holds {holds}, but the new rows have {found}; convert them")
        values = _plain(levels)
        codes = list(map(self._codes.get, values))
        if None in codes:
            values = respelled(values, self._first) if self.column.merges_variants else values
            codes = [self._code(value) if code is None else code for value, code in zip(values, codes, strict=True)]
        return np.array([*codes, self.missing], dtype=np.uint32)

    def _code(self, value: Any) -> int:
        value = self._as_the_others(value)
        if isinstance(value, float) and math.isinf(value):
            raise ValueError(
                f"there are infinite values in column {quoted(self.column.name)}. "
                "Correct them, or start from a Table that names inf and -inf in `missing_values`"
            )
        if value not in self._codes:
            if (code := self._among_first(value)) is None:
                code = len(self)
                self.has_fractions |= self.column.holds == "numbers" and value % 1 != 0
                self._later.append(value)
            self._codes[value] = code
        return self._codes[value]

    def _among_first(self, value: Any) -> int | None:
        """Compares as Python does, which is exact between large integers and floats."""
        if not (self._is_typed and isinstance(value, Real)):
            return None
        place = bisect_left(self._ascending, value, key=self._first.item)
        is_found = place < len(self._first) and self._first.item(self._ascending[place]) == value
        return int(self._ascending[place]) if is_found else None

    def _as_the_others(self, value: Any) -> Any:
        """A few rows of a column of names may happen to be all digits, and so come as numbers; or the reverse."""
        if isinstance(value, str):
            value = value.strip() if self._is_file else value
            if self.column.holds == "booleans":
                return {"true": True, "false": False}.get(value.strip().lower(), value)
            if self.column.holds != "numbered names":
                return value
            plain = plain_number(value.strip(), self._decimal) or plain_number(value.strip())
            return value if plain is None else to_numbers([plain]).tolist()[0]
        if self.column.holds == "text" and isinstance(value, Real):
            is_whole = isinstance(value, float) and value.is_integer() and str(value) not in self._codes
            return f"{value:.0f}" if is_whole else str(value)
        return value

    def block(self, codes: Array) -> Numbers:
        """Cells with these codes, ready to be encoded."""
        if not self._later:
            return Numbers(codes[:, None], (self.missing,), Form(self._first, self.column.is_category))
        later = [0, *self._later]  # The first stands in for a missing cell.
        added = objects(later)
        if self._is_typed:
            with contextlib.suppress(ValueError, TypeError, OverflowError):
                typed = np.array(later, dtype=self._first.dtype)
                added = typed if typed.tolist() == later else added
        labels = np.concatenate([self._first, added])
        return Numbers(codes[:, None], (self.missing,), Form(labels, self.column.is_category))


def has_fractions(levels: Array) -> bool:
    return levels.dtype.kind not in "iu" and any(level % 1 for level in levels.tolist())


def _plain(levels: Array) -> list[Any]:
    """As objects that are equal, and hash alike, whatever type or unit of time they came in."""
    if levels.dtype.kind not in "mM":
        return list(levels.tolist())
    import pandas as pd

    return list(pd.Index(levels).tolist())
