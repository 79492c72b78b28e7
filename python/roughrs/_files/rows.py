"""Rows of text, through the core."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array, Cells, Labels, Numbers, objects
from roughrs._words import quoted

BLANKS = " "
"""As a delimiter, any run of spaces and tabs."""


class Dialect(NamedTuple):
    """See its namesake in the core."""

    delimiter: int
    comment: int | None = None
    backslashes: bool = False
    omitted: Sequence[str] | None = None
    wraps: bool = False


class Parsed(NamedTuple):
    """A column: codes and their labels, or else numbers and up to 64 of the cells that are none.

    Those stand among the numbers as NaN, or as the least integer of their type.
    """

    array: Array
    texts: list[str]

    @property
    def are_codes(self) -> bool:
        return self.array.dtype.kind == "u"

    def cells(self) -> Cells:
        if self.are_codes:
            return Labels(self.array, objects(self.texts))
        has_gaps = self.texts and self.array.dtype.kind == "i"
        return Numbers(self.array[:, None], (-(1 << 8 * self.array.itemsize - 1),) if has_gaps else ())


@dataclass(frozen=True)
class Rows:
    text: bytes
    dialect: Dialect
    decimal: str
    skip: int
    width: int
    threads: int

    def parse(self, as_labels: Collection[int]) -> tuple[list[Parsed], Array]:
        """Every column, and the line of each row."""
        marks = [place in as_labels for place in range(self.width)]
        columns, lines = _core.read_delimited(
            self.text, self.dialect, ord(self.decimal), self.skip, marks, self.threads
        )
        return [Parsed(*column) for column in columns], lines

    def labels(self, places: Sequence[int]) -> list[Labels]:
        columns = self.parse(set(places))[0] if places else []
        return [Labels(columns[place].array, objects(columns[place].texts)) for place in places]

    def refuse_a_cut_in(self, last: Parsed, lines: Array) -> None:
        """A file cut within its last cell has cells enough, but the stump would be a class of its own."""
        if self.text.endswith(b"\n") or not last.are_codes or not 8 <= len(lines) >= 4 * len(last.texts):
            return
        stump, counts = last.texts[last.array[-1]], np.bincount(last.array)
        if counts[last.array[-1]] > 1 or not self.text.endswith(stump.encode()) or not stump.strip()[:1].isalpha():
            return
        for text, count in zip(last.texts, counts.tolist(), strict=True):
            if count > 1 and text.startswith(stump) and text.strip() != stump.strip():
                raise ValueError(
                    f"line {lines[-1]} looks cut off: the file ends in {quoted(stump)}, where other rows have "
                    f"{quoted(text)}. Fetch the file again, or if that value is right, add a line end after it"
                )
