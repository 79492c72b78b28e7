"""CSV and its kin."""

import re
from collections.abc import Collection, Hashable, Sequence

from roughrs import _options
from roughrs._files.layout import Layout, find_layout
from roughrs._files.rows import Dialect, Parsed, Rows
from roughrs._files.source import FileSource, ReadOptions
from roughrs._table.cells import Labels, Numbers
from roughrs._table.spelling import BLANK, NO_NUMBER
from roughrs._words import counted, listed

_FEW_MARKERS = 16
"""Well below the number of odd cells that the core lists for a column, so that the list is whole."""


class DelimitedSource(FileSource):
    def __init__(self, text: bytes, options: ReadOptions, notes: list[str]) -> None:
        layout = find_layout(text, options, notes)
        self._rows = Rows(
            _without_repeated_header(text, layout, notes),
            Dialect(ord(layout.delimiter)),
            layout.decimal,
            layout.skip,
            layout.width,
            _options.threads(options.n_jobs),
        )
        parsed, lines = self._rows.parse(())
        if not len(lines):
            raise ValueError("the file has no rows below its header; if that line holds values, give `header=False`")
        self._rows.refuse_a_cut_in(parsed[-1], lines)
        self._places = list(range(layout.width))
        names: list[Hashable] = list(map(options.name_of_position, self._places))
        if layout.names is not None:
            self._places = [i for i, name in enumerate(layout.names) if name or not _is_empty(parsed[i])]
            names = [layout.names[place] or f"Unnamed: {i}" for i, place in enumerate(self._places)]
        parsed = [parsed[place] for place in self._places]
        super().__init__(names, [column.cells() for column in parsed], lines, notes)
        self.decimal = layout.decimal

        odd_cells = {
            i: set(column.texts) - BLANK for i, column in enumerate(parsed) if column.texts and not column.are_codes
        }
        doubtful = {i for i, cells in odd_cells.items() if not _mean_missing(cells)}
        self.keep_spelling(doubtful)
        if marked := [i for i, cells in odd_cells.items() if cells and i not in doubtful]:
            markers = sorted(set().union(*(odd_cells[i] for i in marked)))
            notes.append(
                f"Read {listed(markers)} as missing among the numbers in {listed([self.names[i] for i in marked])}."
            )

    def keep_spelling(self, positions: Collection[int]) -> None:
        again = [i for i in positions if isinstance(self.columns[i], Numbers)]
        for i, column in zip(again, self._rows.labels([self._places[i] for i in again]), strict=True):
            self.columns[i] = column

    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        return self._rows.labels([self._places[i] for i in positions])


def _without_repeated_header(text: bytes, layout: Layout, notes: list[str]) -> bytes:
    header = layout.header_text.removesuffix("\n").encode()
    if not header:
        return text
    start = text.find(header) + len(header)
    if text.find(b"\n" + header, start) < 0:
        return text
    # Blank lines take its place, so that messages still name the right line.
    rest, repeats = re.subn(rb"\n%b(?![^\n])" % re.escape(header), b"\n" * (1 + header.count(b"\n")), text[start:])
    if repeats:
        notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")
    return text[:start] + rest


def _is_empty(column: Parsed) -> bool:
    return column.are_codes and not any(map(str.strip, column.texts))


def _mean_missing(cells: Collection[str]) -> bool:
    return len(cells) < _FEW_MARKERS and all(cell.lower() in NO_NUMBER for cell in cells)
