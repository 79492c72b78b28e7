"""What the reader of any format is given, and what it gives back."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from roughrs import _options
from roughrs._table.cells import BOOLEAN, Array, Cells, Labels, Numbers, looked_up
from roughrs._table.limits import TooLarge
from roughrs._table.sources import WORTH_COPYING, Source, unique_names
from roughrs._words import printable, quoted

_TRUTH_CODES = {"false": 0, "true": 1, "": 2, "?": 2}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a setting to be guessed."""

    delimiter: str | None = None
    header: bool | None = None
    encoding: str | None = None
    decimal: str | None = None
    skip_rows: int | None = None
    n_jobs: int | None = None
    name_of_position: Callable[[int], int] = int
    """Names the columns of a file that has no header."""
    sheet: str | int | None = None
    variables: str | Sequence[str] | None = None
    expects_header: bool = False
    """Takes the place of the guess, in the formats that need one."""

    def __post_init__(self) -> None:
        delimiter = self.delimiter
        if delimiter is not None and not (
            isinstance(delimiter, str) and len(delimiter) == 1 and delimiter.isascii() and delimiter not in '"\r\n\0'
        ):
            raise ValueError(f"`delimiter` must be one ASCII character, such as ';' or a tab, not {quoted(delimiter)}")
        if not isinstance(self.header, bool | None):
            raise TypeError(f"`header` must be True, False or None, not {self.header!r}; for titles, see `skip_rows`")
        if not isinstance(self.encoding, str | None):
            raise TypeError(f"`encoding` must be a name such as 'utf-8', not {quoted(self.encoding)}")
        if not isinstance(self.sheet, str | int | None):
            raise TypeError(f"`sheet` must be a name, or a position counted from 1, not {quoted(self.sheet)}")
        if not isinstance(self.variables, str | list | tuple | None):
            raise TypeError(f"`variables` must be a name or a list of names, not {quoted(self.variables)}")
        if self.decimal is not None:
            _options.choice("decimal", self.decimal, (".", ","))
        if self.skip_rows is not None:
            _options.whole_number("skip_rows", self.skip_rows, 0)


@contextmanager
def damaged(what: str) -> Iterator[None]:
    """Around a library's reader, which may fail on a damaged file with any error, a Rust panic too."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, ImportError, MemoryError, TooLarge):
        raise
    except BaseException as error:
        cause = printable(error)[:200] or type(error).__name__
        raise ValueError(
            f"the file starts like {what}, but cannot be read as one ({cause}). "
            "If it was cut off, fetch it again; else save the table as CSV"
        ) from None


class FileSource(Source):
    """A file's columns, read already."""

    decisions: Sequence[Hashable] = ()
    """Those that the format declares."""
    skipped: Sequence[Hashable] = ()
    """Columns that the file marks as no attributes."""
    exact: Collection[int] = ()
    """Columns whose values the file lists, so that each spelling is meant."""
    is_typed = False
    """Whether the format tells numbers from text."""

    def __init__(self, names: Sequence[Hashable], columns: Sequence[Cells], lines: Array, notes: Sequence[str]) -> None:
        if not names or not len(lines):
            raise ValueError("the file's table is empty; check how it was saved")
        self.names, self.is_named = unique_names(names), not isinstance(names[0], int)
        self.columns, self.lines, self.rows, self.notes = list(columns), lines, len(lines), notes

    def keep_spelling(self, positions: Collection[int]) -> None:
        """These columns are categories, so a format that spells its numbers must not merge 007 with 7."""

    @abstractmethod
    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        """These columns as the file has them, before anything was merged or interpreted."""

    def _column(self, position: int) -> Cells:
        cells = self.columns[position]
        return _as_booleans(cells) or cells if isinstance(cells, Labels) else cells

    def _stacking_type(self, position: int) -> Hashable:
        cells = self.columns[position]
        if isinstance(cells, Numbers):
            return (cells.cells.dtype, cells.missing) if cells.form is None and self.rows <= WORTH_COPYING else None
        labels = cells.labels.tolist()
        return (cells.codes.dtype, cells.is_category, *labels) if set(map(type, labels)) == {str} else None

    def _stacked(self, positions: list[int]) -> Cells:
        columns: list[Any] = [self.columns[position] for position in positions]
        if isinstance(first := columns[0], Numbers):
            return Numbers(np.concatenate([column.cells for column in columns]), first.missing)
        stacked: Labels = first.with_codes(np.concatenate([column.codes for column in columns]))
        return _as_booleans(stacked) or stacked


def _as_booleans(column: Labels) -> Numbers | None:
    codes = []
    for label in column.labels:
        if (code := _TRUTH_CODES.get(str(label).strip().lower())) is None:
            return None
        codes.append(code)
    missing = _TRUTH_CODES[""]
    return Numbers(looked_up(np.array([*codes, missing], dtype=np.uint8), column.codes)[:, None], (missing,), BOOLEAN)
