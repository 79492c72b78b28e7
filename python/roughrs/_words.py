"""Small pieces of the messages and accounts that users read."""

import sys
import warnings
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from types import FrameType

import numpy as np


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(value: object) -> str:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return str(value)
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 80 else f"{text[:76]}...{text[-1]}"


def listed(values: Collection[object], most: int = 8) -> str:
    """The first few values, and how many more there are."""
    shown = ", ".join(quoted(value) for value in islice(values, most))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def printable(value: object) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(value))


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> Iterable[str]:
    """Lines of a table, with the columns numbered in `right` flush right."""
    from wcwidth import wcswidth

    widths = [max(wcswidth(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (gaps[i] + cell if i in right else cell + gaps[i] for i, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def warn(message: str) -> None:
    """Warns at the caller's line, however deep in the package the cause was found."""
    frame: FrameType | None = sys._getframe()
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("roughrs."):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, stacklevel=depth)
