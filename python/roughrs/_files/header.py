"""Where a table starts among the first rows of a sheet, and whether it starts with names."""

import string
from collections.abc import Sequence
from typing import NamedTuple

from roughrs._files.decision import is_named_like_a_decision
from roughrs._files.sample import Row, usual_length
from roughrs._table.spelling import NO_NUMBER, is_number_or_date, plain_number

_COLUMNS_EXAMINED = 40
_COMMENT_MARKS = ("#", "%", "//")


class Evidence(NamedTuple):
    """What the cells of a row say that it is."""

    names: int
    values: int

    @property
    def is_header(self) -> bool:
        return self.names >= self.values


def weigh(first: Row, below: Sequence[Row]) -> Evidence:
    """Names do not recur in their columns, and are text above numbers."""
    length = usual_length(below)[0]
    others = [row.cells for row in below if len(row.cells) == length and row.cells != first.cells]
    if not others:
        return Evidence(0, int(bool(below) or any(map(_number, first.cells))))
    lacks_first_name = len(first.cells) == length - 1 and any(cells[-1] for cells in others)
    pairs = list(zip([""] * lacks_first_name + first.cells, zip(*others, strict=True), strict=False))
    del pairs[_COLUMNS_EXAMINED:-1]
    if _counts_columns(first) and any(cell and cell not in column for cell, column in pairs[1:]):
        return Evidence(2, 1)
    if _letters_columns(first) and not all(cell in column for cell, column in pairs):
        return Evidence(2, 1)
    votes = [_vote(cell, column) for cell, column in pairs]
    names, values = sum(vote for vote in votes if vote > 0), -sum(vote for vote in votes if vote < 0)
    return Evidence(names, values or int(not names and any(map(_number, first.cells))))


def _vote(cell: str, column: Sequence[str]) -> int:
    """Positive for a name, negative for a value."""
    known = [other for other in column if other.lower() not in NO_NUMBER]
    if not cell or not known:
        return 0
    if cell in column or cell == "?":
        return -1
    if _plain(cell) in map(_plain, column) and not is_named_like_a_decision(cell):
        return -1
    numbers = [float(plain) for other in set(known) if (plain := _number(other))]
    if 2 * len(numbers) > len(set(known)):
        if own := _number(cell):
            return -1 if min(numbers) <= float(own) <= max(numbers) else 0
        return 0 if cell.lower() in NO_NUMBER else 3
    if all(map(is_number_or_date, known[:10])):
        return 0 if is_number_or_date(cell) or cell.lower() in NO_NUMBER else 3
    return 3 if is_named_like_a_decision(cell) else int(2 * len(set(known)) <= len(known))


def _plain(cell: str) -> str:
    return cell.casefold().replace("\u2019", "'")


def _letters_columns(row: Row) -> bool:
    """Such as A, B, C, which may well stand above the values a, b and c."""
    letters = "".join(row.cells[:-1])
    return len(letters) == len(row.cells) - 1 > 1 and letters in string.ascii_uppercase


def _number(cell: str) -> str | None:
    return plain_number(cell) or plain_number(cell, ",")


def _counts_columns(row: Row) -> bool:
    """As pandas names the columns of an array."""
    cells = [cell for cell in row.cells if cell]
    return (
        len(cells) > 2
        and cells[:-1] == [str(i) for i in range(len(cells) - 1)]
        and (cells[-1] == str(len(cells) - 1) or not _number(cells[-1]))
    )


def count_title_rows(rows: Sequence[Row]) -> int:
    """The rows of titles and comments above the table."""
    length = usual_length(rows)[0]
    extent = max((row.filled for row in rows if len(row.cells) == length), default=1)

    def fits(row: Row) -> bool:
        return row.extent <= length <= len(row.cells) and 2 * row.filled > extent

    def heads_the_rest(start: int) -> bool:
        evidence = weigh(rows[start], rows[start + 1 :])
        return evidence.names > evidence.values

    start = next((i for i, row in enumerate(rows) if fits(row) and not _is_comment(row)), None)
    if start is None or start == 0:
        return 0
    if heads_the_rest(start):
        return start
    # No names follow, so a row above may be the names, or a short row of values. Neither may be lost.
    for i, row in enumerate(rows[:start]):
        is_next_above = i == start - 1
        if is_next_above and fits(row):
            return i
        no_blank_line_follows = rows[start].lines.start - row.lines.start == start - i
        may_be_names = is_next_above and len(row.cells) >= length - 1
        if row.filled > 1 and not _is_comment(row) and (no_blank_line_follows or may_be_names):
            return i
    return start


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(_COMMENT_MARKS)
