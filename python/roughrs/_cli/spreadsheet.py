"""CSV that a spreadsheet can open without running any of it."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# A lone sign and a plain number compute nothing, and are common classes.
_LIKE_A_FORMULA = re.compile(r"(?![-+][0-9]*\.?[0-9]*\Z)(\s*[-+=@]|[\t\r\n])")


def as_text(cell: object) -> object:
    """A leading apostrophe makes a spreadsheet take the rest as text."""
    return f"'{cell}" if isinstance(cell, str) and _LIKE_A_FORMULA.match(cell) else cell


def print_csv(frame: pd.DataFrame) -> None:
    texts = {str(name): column.map(as_text) for name, column in frame.items() if column.dtype.kind == "O"}
    # Python's own line ending is the one under which it quotes both kinds of line break.
    text = frame.assign(**texts).to_csv(index=False, lineterminator="\r\n")
    sys.stdout.write(re.sub(r'("[^"]*")|\r\n', lambda found: found[1] or "\n", text))
