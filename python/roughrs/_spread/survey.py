"""What the attributes hold, found by the rules of `_table` from the different values of all pieces.

Those of a few columns meet in one task. A column with very many is cut into slices by their hashes, so that
equal values still meet, and no task holds them all.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roughrs._spread.classes import rows_in_play
from roughrs._spread.pieces import Piece, cut, end_to_end, hashes
from roughrs._spread.tasks import Runner, Task, task
from roughrs._table.attributes import AttributeReader
from roughrs._table.cells import Array, Form, Labels, objects
from roughrs._table.encoded import Encoded, Summary
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.sources import PandasSource, describe_row

LOT_VALUES = 500_000
"""About how many values one task settles."""


class Lot(NamedTuple):
    """Attributes that are settled together."""

    attributes: list[int]
    slices: int = 1


@dataclass(frozen=True)
class Values:
    """Different values of one attribute in one piece."""

    series: Any
    codes: Array
    """The piece's own for them."""
    counts: Array
    """Of their rows that have a class."""
    are_weighed: Array
    """Whether any of those has a weight too."""


@dataclass(frozen=True)
class Finding:
    """Of one attribute, or one slice of it."""

    summary: Summary
    form: Form | None
    interpreter: Interpreter
    """For its notes."""
    weighed: int
    """How many different values are left in rows that have a weight."""
    adds_up: bool
    """Whether no value in another slice can mean the same as one in this, as "01" does as "1"."""


@dataclass(frozen=True)
class Rules:
    names: Sequence[Hashable]
    categorical: set[int]
    numeric: set[int]
    missing: MissingValues
    threads: int

    def read(self, attribute: int, found: Sequence[Values]) -> tuple[Finding | None, list[Array]]:
        """Also a code from 0 for each of the values, or -1 if it is missing or in no row that has a class."""
        counts, lengths = np.concatenate([each.counts for each in found]), [len(each.codes) for each in found]
        rows, codes = np.flatnonzero(counts), np.full(len(counts), -1, np.int32)
        if not len(rows):
            return None, cut(codes, lengths)
        source = PandasSource(end_to_end([each.series for each in found]).to_frame())
        source.names = [self.names[attribute]]
        row_name = partial(describe_row, index=source.index, lines=None)
        interpreter = Interpreter(self.missing, None, False, row_name, counts[rows])
        as_names, as_numbers = ({0} if attribute in named else set() for named in (self.categorical, self.numeric))
        encoded = AttributeReader(source, interpreter, as_names, as_numbers, rows, self.threads, []).encode([0])
        summary = encoded.summary(counts[rows])
        codes[rows] = encoded.columns.codes(0)
        codes[codes == summary.distinct[0]] = -1
        weighed = np.unique(codes[np.concatenate([each.are_weighed for each in found]) & (codes >= 0)])

        form, notes = encoded.forms.get(0), Interpreter(self.missing, None, False)
        notes.take_notes_of(interpreter)
        adds_up = _are_names(encoded) or not isinstance(source.column(0), Labels)
        if form is not None and form.labels is not None:
            form = replace(form, labels=objects([]))
        return Finding(summary, form, notes, len(weighed), adds_up), cut(codes, lengths)


def _are_names(encoded: Encoded) -> bool:
    labels = encoded.forms.get(0, Form()).labels
    return labels is not None and set(map(type, labels)) <= {str}


def outline(piece: Piece | None) -> tuple[int, list[tuple[int, str]]]:
    """Its rows, and for each attribute its number of values and its dtype."""
    if piece is None:
        return 0, []
    return len(piece.decision.codes), [(len(each.values), str(each.values.dtype)) for each in piece.attributes]


def plan(outlines: Sequence[Sequence[tuple[int, str]]]) -> Iterator[Lot]:
    together: list[int] = []
    filled = 0
    for attribute, of_pieces in enumerate(zip(*outlines, strict=True)):
        values, dtypes = sum(count for count, _ in of_pieces), {dtype for _, dtype in of_pieces}
        if values > LOT_VALUES:
            # 1 and 1.0 have different hashes.
            yield Lot([attribute], -(-values // LOT_VALUES) if len(dtypes) == 1 else 1)
            continue
        if filled + values > LOT_VALUES:
            yield Lot(together)
            together, filled = [], 0
        together.append(attribute)
        filled += values
    if together:
        yield Lot(together)


def _values(piece: Piece, class_of: Array, *, lot: Lot) -> list[list[Values]]:
    """By slice and attribute."""
    classed, weighed = rows_in_play(piece, class_of)
    slices: list[list[Values]] = [[] for _ in range(lot.slices)]
    for attribute in lot.attributes:
        column = piece.attributes[attribute]
        counts = column.counts(classed)
        are_weighed = (counts if weighed is classed else column.counts(weighed)) > 0
        slice_of = hashes(column.values) % np.uint64(lot.slices) if lot.slices > 1 else np.zeros(len(counts))
        for number, found in enumerate(slices):
            codes = np.flatnonzero(slice_of == number)
            found.append(Values(column.values.iloc[codes], codes, counts[codes], are_weighed[codes]))
    return slices


Codebook = dict[int, tuple[Array, Array]]
"""For some attributes: codes of one piece, and the codes in their slice that they stand for."""


def _settle(
    found: Sequence[Sequence[Values]], *, lot: Lot, rules: Rules
) -> tuple[list[Finding | None] | None, list[Codebook]]:
    """By attribute, and by piece. No findings if a slice is at fault, which only the whole column can show."""
    findings = []
    books: list[Codebook] = [{} for _ in found]
    for attribute, values in zip(lot.attributes, zip(*found, strict=True), strict=True):
        try:
            finding, codes = rules.read(attribute, values)
        except ValueError:
            if lot.slices == 1:
                raise
            return None, books
        findings.append(finding)
        for book, own, settled in zip(books, values, codes, strict=True):
            book[attribute] = own.codes.astype(np.uint32), settled
    return findings, books


class Survey:
    """The finding on each attribute, and the means to give all pieces the same codes."""

    def __init__(
        self, runner: Runner, pieces: Sequence[Task], class_of: Sequence[Task], lots: list[Lot], rules: Rules
    ) -> None:
        self.findings: dict[int, Finding] = {}
        self._slices: list[tuple[Task, dict[int, int]]] = []
        """What each slice settled, and for its attributes the first code that is its own."""

        def settle(lot: Lot) -> list[Task]:
            found = [task(_values, *inputs, lot=lot) for inputs in zip(pieces, class_of, strict=True)]
            return runner.keep(
                [task(_settle, [each[i] for each in found], lot=lot, rules=rules) for i in range(lot.slices)]
            )

        while lots:
            lot = lots.pop(0)
            settled = settle(lot)
            findings = runner.fetch([each[0] for each in settled])
            if lot.slices == 1 or all(each and (each[0] is None or each[0].adds_up) for each in findings):
                self._take(lot, settled, findings)
            else:
                lots.append(Lot(lot.attributes))

    def _take(self, lot: Lot, settled: Sequence[Task], findings: Sequence[Sequence[Finding | None]]) -> None:
        for result, of_slice in zip(settled, findings, strict=True):
            first_codes = {}
            for attribute, finding in zip(lot.attributes, of_slice, strict=True):
                if finding is not None:
                    before = self.findings.get(attribute)
                    first_codes[attribute] = 0 if before is None else int(before.summary.distinct[0])
                    self.findings[attribute] = finding if before is None else _joined(before, finding)
            self._slices.append((result, first_codes))

    def width(self, attribute: int) -> int:
        """How many codes it has. A missing cell takes the last."""
        summary = self.findings[attribute].summary
        return int(summary.distinct[0]) + bool(summary.missing[0])

    def codebooks(self, attributes: Sequence[int], pieces: int) -> list[Task]:
        """For each piece: by attribute, what each of its own codes stands for in the whole table."""
        wanted = set(attributes)
        slices = [(result[1], first) for result, first in self._slices if not wanted.isdisjoint(first)]
        constants = {"first_codes": [first for _, first in slices], "widths": {i: self.width(i) for i in attributes}}
        return [task(_join_books, [books[piece] for books, _ in slices], **constants) for piece in range(pieces)]


def _joined(one: Finding, other: Finding) -> Finding:
    a, b = one.summary, other.summary
    present = [summary for summary in (a, b) if summary.distinct[0]] or [a]
    least, greatest = np.min([s.least for s in present], axis=0), np.max([s.greatest for s in present], axis=0)
    with np.errstate(over="ignore", invalid="ignore"):  # Infinities are refused later.
        # Past 2^53 the ends are rounded, but so many whole numbers need this much room.
        span = np.maximum(greatest - least, (a.whole & b.whole) * (a.distinct + b.distinct - 1))
    summary = Summary(a.distinct + b.distinct, a.missing + b.missing, a.whole & b.whole, least, greatest, span)
    return replace(one, summary=summary, weighed=one.weighed + other.weighed)


def _join_books(
    books: Sequence[Codebook], *, first_codes: Sequence[Mapping[int, int]], widths: Mapping[int, int]
) -> dict[int, Array]:
    joined = {}
    for attribute, width in widths.items():
        parts = [
            (*book[attribute], at[attribute]) for book, at in zip(books, first_codes, strict=True) if attribute in at
        ]
        length = max(int(own.max(initial=0)) for own, _, _ in parts) + 1
        joined[attribute] = np.zeros(length, np.min_scalar_type(width - 1))
        for own, settled, first in parts:
            joined[attribute][own] = np.where(settled < 0, width - 1, settled + first)
    return joined
