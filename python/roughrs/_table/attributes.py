"""From a source's columns to attributes: encoded, of a known kind, and with no identifier among them."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from roughrs._table.cells import Array, Cells, Form, Labels, Numbers
from roughrs._table.encoded import Encoded, Summary
from roughrs._table.kinds import (
    CONTINUOUS,
    LEAST_SPAN,
    NOMINAL,
    are_infinite,
    are_vanishing,
    are_varied_fractions,
    find_identifiers,
    is_named_like_a_code,
    is_named_like_an_id,
    kinds_of_numbers,
)
from roughrs._table.labels import Interpreter, are_words, is_word
from roughrs._table.sources import Source
from roughrs._words import listed, quoted

IS_IDENTIFIER = "was left out as an identifier; name it in `categorical` or `numeric` to keep it"
_FEW_SHARED_LABELS = 32
"""For each column. Of more, a sample from each column is the quicker look."""


@dataclass(frozen=True)
class Attributes:
    names: Sequence[Hashable]
    positions: Sequence[int]
    """Among the columns of the data as it was given."""
    encoded: Encoded
    kinds: Array
    fractions: Array
    """Whether a column's fractions are so varied that matching them exactly would tell all rows apart."""

    def take(self, kept: Sequence[int]) -> "Attributes":
        names, positions = tuple(self.names[i] for i in kept), [self.positions[i] for i in kept]
        return Attributes(names, positions, self.encoded.take(kept), self.kinds[kept], self.fractions[kept])


@dataclass(frozen=True)
class AttributeReader:
    source: Source
    interpreter: Interpreter
    categorical: set[int]
    numeric: set[int]
    rows: Array | None
    """Those to read, if not all."""
    threads: int
    notes: list[str]

    def read(self, positions: Sequence[int], drop_identifiers: bool) -> tuple[Attributes, list[Hashable]]:
        """The attributes at `positions`, and the names of those left out."""
        encoded, rows = self.encode(positions), self.source.rows if self.rows is None else len(self.rows)
        return self.settle(positions, encoded, encoded.summary(), rows, drop_identifiers)

    def encode(self, positions: Sequence[int]) -> Encoded:
        return Encoded.of(self._blocks(positions), self.threads)

    def settle(
        self, positions: Sequence[int], encoded: Encoded, summary: Summary, rows: int, drop_identifiers: bool
    ) -> tuple[Attributes, list[Hashable]]:
        """The rest of `read`, which goes by the forms of `encoded` and the `summary` of `rows`, and reads no cell."""
        source = self.source
        names = source.names if len(positions) == len(source.names) else [source.names[i] for i in positions]
        self.notes.extend(self.interpreter.notes())
        _refuse_infinities(names, summary)

        kinds, numbers = kinds_of_numbers(summary, rows), np.full(len(names), True)
        if encoded.forms:
            formed = np.fromiter(encoded.forms, np.intp, len(encoded.forms))
            kinds[formed] = [NOMINAL if form.time is None else CONTINUOUS for form in encoded.forms.values()]
            numbers[formed] = False
        # Each library has its own type for a column with nothing in it.
        kinds[summary.distinct == 0] = NOMINAL
        declared = {bisect_left(positions, position) for position in self.categorical | self.numeric}
        for i in declared:
            kinds[i] = NOMINAL if positions[i] in self.categorical else CONTINUOUS
            if kinds[i] == NOMINAL:
                encoded.forms[i] = replace(encoded.forms.get(i, Form()), is_category=True)
        is_amount = kinds != NOMINAL
        if np.count_nonzero(vanishing := are_vanishing(summary) & is_amount):
            raise ValueError(
                f"the numbers in column {listed(list(compress(names, vanishing)))} differ by less than {LEAST_SPAN}, "
                "too little to scale. Multiply them by a large number, or name the column in `categorical` or `ignore`"
            )
        fractions = are_varied_fractions(summary, rows) & is_amount
        attributes = Attributes(tuple(names), positions, encoded, kinds, fractions)

        is_file = source.lines is not None
        if not (source.is_named or is_file):
            return attributes, []
        reasons = {}
        if drop_identifiers:
            reasons = find_identifiers(
                names, summary, rows, source.rows, kinds == NOMINAL, numbers, not source.is_named
            )
            reasons = {i: reason for i, reason in reasons.items() if i not in declared}
        may_be_codes = (numbers & summary.whole & (kinds == CONTINUOUS)).nonzero()[0].tolist()
        codes = [
            names[i] for i in may_be_codes if is_named_like_a_code(names[i]) and i not in reasons and i not in declared
        ]
        self._take_notes({names[i]: reason for i, reason in reasons.items()}, codes)
        if reasons:
            attributes = attributes.take([i for i in range(len(names)) if i not in reasons])
        return attributes, [names[i] for i in reasons]

    def _blocks(self, positions: Sequence[int]) -> Iterator[tuple[Sequence[int], Numbers]]:
        for run, cells in self.source.blocks(positions):
            if isinstance(cells, Numbers) or len(run) == 1:
                yield run, self._numbers(run[0], cells)
            else:
                yield from self._of_shared_labels(run, cells)

    def _of_shared_labels(self, run: Sequence[int], cells: Labels) -> Iterator[tuple[Sequence[int], Numbers]]:
        """Columns that can only hold names stay together. Each of the others needs a look of its own."""
        is_apart = np.isin(run, list(self.numeric)) if self.numeric else np.zeros(len(run), dtype=bool)
        if not cells.is_category and len(cells.labels) > _FEW_SHARED_LABELS * len(run):
            is_apart[:] = True
        elif not (cells.is_category or are_words(cells.labels)):
            is_value = np.array([*(not is_word(label) for label in cells.labels.tolist()), False])
            is_apart |= is_value[cells.codes].any(axis=0)
        apart = list(compress(run, is_apart.tolist()))
        if len(apart) < len(run):
            together = cells.with_codes(cells.codes[:, ~is_apart]) if apart else cells
            yield list(compress(run, (~is_apart).tolist())), self.interpreter.as_names(self._in_rows(together))
        yield from (((i,), self._numbers(i, self.source.column(i))) for i in apart)

    def _in_rows(self, column: Labels) -> Labels:
        return column if self.rows is None else column.with_codes(column.codes[self.rows])

    def _numbers(self, position: int, cells: Cells) -> Numbers:
        interpreter = self.interpreter
        if isinstance(cells, Numbers):
            return interpreter.missing.mark(cells if self.rows is None else replace(cells, rows=self.rows))
        column = self._in_rows(cells)
        name, insist = self.source.names[position], position in self.numeric
        values = None
        if insist or not (column.is_category or position in self.categorical):
            values = interpreter.as_values(column, name, self.rows, insist=insist, lenient=is_named_like_an_id(name))
        return interpreter.as_names(column) if values is None else interpreter.missing.mark(values)

    def _take_notes(self, identifiers: dict[Hashable, str], codes: list[Hashable]) -> None:
        notes, keep = self.notes, "`categorical` or `numeric`"
        if len(identifiers) > 8:
            notes.append(f"Left out {listed(identifiers)} as identifiers. To keep one, name it in {keep}.")
        else:
            for name, reason in identifiers.items():
                notes.append(f"Left out {quoted(name)} as an identifier: it {reason}. To keep it, name it in {keep}.")
        if codes:
            notes.append(
                f"The numbers in {listed(codes)} count as amounts, so near ones are alike. "
                "If they are codes, name them in `categorical`."
            )


def _refuse_infinities(names: Sequence[Hashable], summary: Summary) -> None:
    infinite = are_infinite(summary)
    if np.count_nonzero(infinite):
        raise ValueError(
            f"there are infinite values in column {listed(list(compress(names, infinite)))}. "
            "Correct them, name inf and -inf in `missing_values`, or name the column in `ignore`"
        )
