"""Text whose header declares its columns: what ARFF, KEEL, RSES, Rseslib and LERS have in common."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from roughrs import _options
from roughrs._files.rows import Dialect, Parsed, Rows
from roughrs._files.source import FileSource, ReadOptions
from roughrs._table.cells import Array, Cells, Labels, Numbers, objects, with_gaps
from roughrs._table.limits import MAX_SPARSE_CELLS
from roughrs._table.spelling import BLANK, NO_NUMBER, plain_number
from roughrs._words import counted, listed, quoted

QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
STRAY_LINES = rb"(?:.*+\n){0,20}?"
"""Above a header, they must not make the file pass for delimited text with a long title."""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class Attribute:
    name: str
    kind: Literal["nominal", "numeric", "date"] | None = None
    role: Literal["condition", "decision", "skipped"] = "condition"
    values: Sequence[str] | None = None
    """All that a nominal attribute may hold, if the header lists them."""
    date_format: str = "ISO8601"


@dataclass(frozen=True)
class Header:
    attributes: Sequence[Attribute]
    lines: int
    dialect: Dialect
    missing: Collection[str] = ()
    """What the format writes for a missing cell, besides a question mark."""
    rows: int | None = None


def header_lines(text: bytes, comment: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line that is neither blank nor a comment."""
    for number, line in enumerate(io.BytesIO(text), 1):
        if (stripped := line.decode().strip()) and not stripped.startswith(comment):
            yield number, stripped


def unquoted(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])


def malformed(number: int, line: str, expected: str) -> ValueError:
    return ValueError(f"line {number} should be {expected}, but is {quoted(line)}. Mend or delete that line")


def cut_off(text: bytes, awaited: str) -> ValueError:
    line = text.rstrip().count(b"\n") + 1
    return ValueError(f"the file ends at line {line}, before {awaited}. Fetch it again if it was cut off")


class DeclaredSource(FileSource):
    def __init__(self, text: bytes, header: Header, options: ReadOptions, notes: list[str]) -> None:
        attributes, self._missing = header.attributes, {*header.missing} - BLANK
        if not attributes:
            raise ValueError("the file's header declares no attributes; check how it was saved")
        if header.dialect.omitted and text.count(b"{") * len(attributes) > MAX_SPARSE_CELLS:
            raise ValueError(f"with its zeros the file has over {MAX_SPARSE_CELLS:,} cells, the limit; take a sample")
        dialect = header.dialect._replace(delimiter=ord(options.delimiter)) if options.delimiter else header.dialect
        self.decimal = options.decimal or "."
        self._rows = Rows(text, dialect, self.decimal, header.lines, len(attributes), _options.threads(options.n_jobs))
        # The core would take a marker such as -1 for a number.
        may_be_numbers = () if any(map(plain_number, self._missing)) else (None, "numeric")
        parsed, lines = self._rows.parse(
            {i for i, column in enumerate(attributes) if column.kind not in may_be_numbers}
        )
        if not len(lines):
            raise cut_off(text, "its first row")
        if header.rows not in (None, len(lines)):
            raise ValueError(
                f"the header promises {counted(header.rows or 0, 'row')}, but the file ends at line {lines[-1]} with "
                f"{len(lines):,}. Fetch it again if it was cut off, or correct that number"
            )
        if attributes[-1].values is None:
            self._rows.refuse_a_cut_in(parsed[-1], lines)
        super().__init__([column.name for column in attributes], [column.cells() for column in parsed], lines, notes)
        self._note_markers(parsed, notes)
        self._attributes = attributes
        self.decisions = [column.name for column in attributes if column.role == "decision"]
        self.skipped = [column.name for column in attributes if column.role == "skipped"]
        self.exact = {i for i, column in enumerate(attributes) if column.values is not None}
        self.columns = [self._as_declared(i, cells, lines) for i, cells in enumerate(self.columns)]
        markers = BLANK | self._missing
        self.keep_spelling([i for i, column in enumerate(parsed) if not markers.issuperset(column.texts)])

    def keep_spelling(self, positions: Collection[int]) -> None:
        assert self.lines is not None
        again = [i for i in positions if isinstance(self.columns[i], Numbers) and self._attributes[i].kind != "date"]
        for i, column in zip(again, self._rows.labels(again), strict=True):
            self.columns[i] = self._as_declared(i, column, self.lines)

    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        return list(map(self._tidied, self._rows.labels(positions)))

    def _note_markers(self, parsed: Sequence[Parsed], notes: list[str]) -> None:
        if found := self._missing & {text.strip() for column in parsed for text in column.texts}:
            notes.append(f"Read {listed(sorted(found))} as missing, as the format has it.")

    def _tidied(self, column: Labels) -> Labels:
        texts = map(str.strip, column.labels.tolist())
        return replace(column, labels=objects(["?" if text in self._missing else text for text in texts]))

    def _as_declared(self, position: int, cells: Cells, lines: Array) -> Cells:
        attribute = self._attributes[position]
        if isinstance(cells, Numbers) or attribute.role == "skipped":
            return cells
        column = self._tidied(cells)
        texts = column.labels.tolist()

        def require(fits: Sequence[bool], what: str) -> None:
            wrong = [code for code, text in enumerate(texts) if not fits[code] and text not in BLANK]
            if wrong:
                # Labels come in the order of their first rows.
                line = lines[(column.codes == wrong[0]).argmax()]
                raise ValueError(
                    f"line {line} has {quoted(texts[wrong[0]])} for {quoted(attribute.name)}, which the header "
                    f"declares to hold {what}. Correct that cell or the header"
                )

        if attribute.kind == "numeric":
            decimal = self._rows.decimal
            require([bool(plain_number(text, decimal)) or text.lower() in NO_NUMBER for text in texts], "numbers")
        elif attribute.kind == "date":
            dates = _dates(texts, attribute)
            require((~np.isnat(dates)).tolist(), f"dates as {quoted(attribute.date_format)}")
            return with_gaps(dates[column.codes], np.isnat(dates)[column.codes])
        elif attribute.kind == "nominal":
            values = dict.fromkeys(sorted(texts) if attribute.values is None else map(str.strip, attribute.values))
            require([text in values for text in texts], f"one of {listed(values)}")
            code_of = {value: code for code, value in enumerate(values)}
            recode = np.array([code_of.get(text, -1) for text in texts], np.min_scalar_type(-len(values) - 1))
            return Labels(recode[column.codes], objects(list(values)), is_category=True)
        return column


def _dates(texts: list[str], attribute: Attribute) -> Array:
    import pandas as pd

    try:
        dates = pd.to_datetime(texts, format=attribute.date_format, utc=True, errors="coerce")
    except (ValueError, re.error):
        raise ValueError(
            f"the date format of {quoted(attribute.name)} cannot be read; declare that attribute as a string"
        ) from None
    return dates.tz_convert(None).to_numpy()
