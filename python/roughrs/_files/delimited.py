"""CSV and its kin."""

import re
from collections.abc import Collection, Hashable

import numpy as np

from roughrs import _core, _options
from roughrs._files.layout import Layout, find_layout
from roughrs._files.source import FileSource, ReadOptions
from roughrs._table.cells import Array, Cells, Labels, Numbers, objects
from roughrs._table.spelling import BLANK, NO_NUMBER
from roughrs._words import counted, listed

_NO_INTEGER = np.iinfo(np.int64).min
_FEW_MARKERS = 16
"""Well below the number of odd cells that the core lists for a column, so that the list is whole."""


class DelimitedSource(FileSource):
    def __init__(self, text: str, options: ReadOptions, notes: list[str]) -> None:
        self._threads = _options.threads(options.n_jobs)
        self._layout = layout = find_layout(text, options, notes)
        self._text = _without_padded_quotes(_without_repeated_header(text, layout, notes), layout)
        parsed, lines = self._parse(())
        if not len(lines):
            raise ValueError("the file has no rows below its header; if that line holds values, give `header=False`")
        self._places = list(range(layout.width))
        names: list[Hashable] = list(map(options.name_of_position, self._places))
        if layout.names is not None:
            self._places = [i for i, name in enumerate(layout.names) if name or not _is_empty(*parsed[i])]
            names = [layout.names[place] or f"Unnamed: {i}" for i, place in enumerate(self._places)]
        parsed = [parsed[place] for place in self._places]
        super().__init__(names, [_cells(*column) for column in parsed], lines, notes)
        self.decimal = layout.decimal

        odd_cells = {i: set(texts) - BLANK for i, (array, texts) in enumerate(parsed) if not _are_codes(array)}
        doubtful = {i for i, cells in odd_cells.items() if not _mean_missing(cells)}
        self.keep_spelling(doubtful)
        if marked := [i for i, cells in odd_cells.items() if cells and i not in doubtful]:
            markers = sorted(set().union(*(odd_cells[i] for i in marked)))
            notes.append(
                f"Read {listed(markers)} as missing among the numbers in {listed([self.names[i] for i in marked])}."
            )

    def keep_spelling(self, positions: Collection[int]) -> None:
        """Reads again those columns that the core took for numbers."""
        if again := [i for i in positions if isinstance(self.columns[i], Numbers)]:
            parsed, _ = self._parse({self._places[i] for i in again})
            for i in again:
                self.columns[i] = _cells(*parsed[self._places[i]])

    def _parse(self, as_labels: Collection[int]) -> tuple[list[tuple[Array, list[str]]], Array]:
        layout = self._layout
        marks = [place in as_labels for place in range(layout.width)]
        return _core.read_delimited(
            self._text, ord(layout.delimiter), ord(layout.decimal), layout.skip, marks, self._threads
        )


def _without_repeated_header(text: str, layout: Layout, notes: list[str]) -> str:
    header = layout.header_text.removesuffix("\n")
    if not header:
        return text
    # Blank lines take its place, so that messages still name the right line.
    start, pattern = text.find(header) + len(header), re.compile(rf"\n{re.escape(header)}(?![^\n])")
    if pattern.search(text, start) is None:
        return text
    rest, repeats = pattern.subn("\n" * (1 + header.count("\n")), text[start:])
    notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")
    return text[:start] + rest


def _without_padded_quotes(text: str, layout: Layout) -> str:
    """To the core, a quote opens a cell only as its first character."""
    if not (layout.has_padded_quotes and ' "' in text):
        return text
    return re.sub(rf'(?<![^\n{re.escape(layout.delimiter)}]) *+("[^"]*+(?:""[^"]*+)*+")', r"\1", text)


def _are_codes(array: Array) -> bool:
    return array.dtype.kind == "u"


def _is_empty(array: Array, texts: list[str]) -> bool:
    return _are_codes(array) and not any(map(str.strip, texts))


def _mean_missing(cells: Collection[str]) -> bool:
    return len(cells) < _FEW_MARKERS and all(cell.lower() in NO_NUMBER for cell in cells)


def _cells(array: Array, texts: list[str]) -> Cells:
    if _are_codes(array):
        return Labels(array, objects(texts))
    return Numbers(array[:, None], (_NO_INTEGER,) if texts and array.dtype.kind == "i" else ())
