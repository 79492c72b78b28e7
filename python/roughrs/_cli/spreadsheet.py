"""CSV that a spreadsheet can open without running any of it."""

import io
import re
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

# A lone sign and a plain number compute nothing, and are common classes.
_LIKE_A_FORMULA = re.compile(r"(?![-+][0-9]*\.?[0-9]*\Z)(\s*[-+=@]|[\t\r\n])")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_LINES_AT_ONCE = 50_000


def as_text(cell: object) -> object:
    """A leading apostrophe makes a spreadsheet take the rest as text."""
    return f"'{cell}" if isinstance(cell, str) and _LIKE_A_FORMULA.match(cell) else cell


def print_csv(columns: Mapping[str, Any]) -> None:
    """Each column is a list or an array. None and NaN are empty cells."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The system's own encoding may lack a letter, and Windows would change the line breaks within cells.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    print(",".join(columns))
    for start in range(0, len(next(iter(columns.values()))), _LINES_AT_ONCE):
        cells = (_cells(column[start : start + _LINES_AT_ONCE]) for column in columns.values())
        sys.stdout.write("\n".join(map(",".join, zip(*cells, strict=True))) + "\n")


def _cells(column: Any) -> Iterable[str]:
    """The csv module would go through a long text again on every line that repeats it."""
    if isinstance(column, np.ndarray) and column.dtype.kind not in "mM":
        if column.dtype.kind in "iub":
            return map(str, column.tolist())
        column = column.tolist()
    return map(lru_cache(None, typed=True)(_cell), column)


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, np.datetime64):
        return (
            np.datetime_as_string(value, "s" if value == value.astype("M8[s]") else "auto")
            .replace("T", " ")
            .removesuffix(" 00:00:00")
        )
    text = str(as_text(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
