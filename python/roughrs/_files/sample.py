"""The first rows of delimited text, and the delimiter and decimal sign that they suggest."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from roughrs._files.rows import BLANKS
from roughrs._table.limits import MAX_COLUMNS, check_sides
from roughrs._table.spelling import plain_number
from roughrs._words import quoted

# The first wins a tie. Commas come last, since decimal ones can be as regular as a delimiter.
_DELIMITERS = "\t;|,"
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_DECIMAL_POINT = re.compile(r"[-+]?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?")
_MOST_LINES = 300
_ENOUGH = ((40, 200_000), (12, 400_000), (4, 20_000_000))
"""Lines and characters that together make a sample."""
_NUMBERS_EXAMINED = 1_000


class Row(NamedTuple):
    cells: list[str]
    """Without their padding."""
    lines: range
    """Counted from 0."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def extent(self) -> int:
        """The number of cells, less the empty ones at the end."""
        return next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1]), 0)


def first_lines(text: bytes, skip: int) -> list[str]:
    lines: list[str] = []
    size, skip = 0, min(skip, len(text))
    for line in islice(io.BytesIO(text), skip, skip + _MOST_LINES):
        if len(line) >= MAX_COLUMNS and b'"' not in line:
            check_sides(1, 1 + max(map(line.count, _DELIMITERS.encode())))
        lines.append(line.decode())
        size += len(line)
        if any(size > characters and len(lines) >= count for count, characters in _ENOUGH):
            break
    return lines


def split_rows(lines: Sequence[str], delimiter: str, skip: int) -> list[Row]:
    """The rows that are not blank, in `lines` that lie `skip` lines down their file."""
    if delimiter == BLANKS:
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], skip
    # A huge cell only ends the sample. If it comes of an open quote, the full read says so.
    with contextlib.suppress(csv.Error):
        for cells in reader:
            rows.append(Row(list(map(str.strip, cells)), range(start, skip + reader.line_num)))
            start = rows[-1].lines.stop
    return [row for row in rows if row.filled]


def usual_length(rows: Iterable[Row]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    lengths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return lengths.most_common(1)[0] if lengths else (1, 0)


def guess_delimiter(lines: Sequence[str]) -> str:
    def body(delimiter: str) -> list[Row]:
        is_there = any(mark in line for line in lines for mark in (" \t" if delimiter == BLANKS else delimiter))
        rows = split_rows(lines, delimiter, 0) if is_there else []
        return [row for row in rows if not row.cells[0].startswith("#")] or rows

    splits = {delimiter: body(delimiter) for delimiter in _DELIMITERS + BLANKS}
    scores = {delimiter: usual_length(rows)[1] / max(1, len(rows)) for delimiter, rows in splits.items()}
    best = max(_DELIMITERS, key=scores.__getitem__)
    # Spaces are common within cells, so they divide them only where no other character can.
    if scores[BLANKS] > 0.5 and scores[BLANKS] >= scores[best]:
        if scores[best] < 0.5 and scores[BLANKS] > 1.5 * scores[best]:
            return BLANKS
        width = usual_length(splits[BLANKS])[0]
        if best == "\t" and scores[BLANKS] > scores[best] and width == usual_length(splits[best])[0]:
            return BLANKS
        cells = [cell for row in splits[BLANKS] for cell in row.cells if "," in cell]
        if best == "," and all(map(_DECIMAL_COMMA.fullmatch, cells)):
            return BLANKS
    if not scores[best]:
        raise ValueError(
            "the file has only one column: no comma, semicolon, tab, pipe or space divides its lines evenly. "
            "If another character does, give it as `delimiter`"
        )
    return best


def guess_decimal(rows: Iterable[Row], delimiter: str, notes: list[str]) -> str:
    marked = ((i, cell) for row in rows for i, cell in enumerate(row.cells) if "," in cell or "." in cell)
    examined = list(islice(marked, _NUMBERS_EXAMINED))
    # The usual file, where a closer look would take longer than reading a small one.
    if delimiter != ";" and all(_DECIMAL_POINT.fullmatch(cell) for _, cell in examined):
        return "."
    votes: Counter[str] = Counter()
    settled: set[int] = set()
    doubtful: dict[int, str] = {}
    for column, cell in examined:
        signs = [sign for sign in ".," if plain_number(cell, sign)]
        if len(signs) == 1:
            votes.update(signs)
            settled.add(column)
        elif signs:
            doubtful.setdefault(column, cell)
    # Columns with only such as 1,234 or 1.234 follow the rest of the file.
    examples = [cell for column, cell in doubtful.items() if column not in settled]
    if votes[","] > votes["."]:
        sign = ","
        notes.append("Read numbers with decimal commas. If that is wrong, give `decimal`.")
    else:
        examples = [cell for cell in examples if "," in cell or (delimiter == ";" and not votes)]
        # Semicolons are the custom where commas are decimal.
        sign = "," if not votes and delimiter == ";" and any("," in cell for cell in examples) else "."
    if examples:
        notes.append(
            f"Read {quoted(examples[0])} as {plain_number(examples[0], sign)}, though its column does not show "
            "whether that sign marks decimals or thousands. If that is wrong, give `decimal`."
        )
    return sign
