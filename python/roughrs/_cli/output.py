"""Writing for the command line: results to stdout, all else to stderr."""

import json
import math
import re
import sys
from collections.abc import Iterable
from typing import Any

from roughrs._cli.columns import ColumnNumber
from roughrs._words import printable

_SAME_AS_FLAG = (
    "categorical decimal decision delimiter encoding exclude ignore include limit max_size measure metric missing "
    "missing_values numeric output radius relation sample scale sheet skip_rows start tolerance variables weights"
    " max_conditions method min_confidence min_support prune"
    " alpha beta combine discrete implicator losses model positive similarity tnorm true_accept true_reject"
).split()
_FOR_THE_SHELL = {f"`{option}`": f"--{option.replace('_', '-')}" for option in _SAME_AS_FLAG} | {
    "`n_jobs`": "--jobs",
    "`false_accept`": "FALSE_ACCEPT of --losses",
    "`false_reject`": "FALSE_REJECT of --losses",
    "`defer`": "DEFER of --losses",
    "pass Losses as the `model`": "give --losses",
    "`header=True`": "--header",
    "`header=False`": "--no-header",
    "`decision=None`": "--no-decision",
    "Use Neighborhood as the `relation`": "Use --relation neighborhood",
    "give it the dtype category or ": "",
}
_PYTHON_WORDING = re.compile("|".join(map(re.escape, _FOR_THE_SHELL)))


def with_flags(message: str) -> str:
    """A message of the library, with its options spelled as the command's."""
    return _PYTHON_WORDING.sub(lambda found: _FOR_THE_SHELL[found[0]], message)


def error_message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; free some, or use fewer rows or columns"
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def tell(message: str) -> None:
    print(printable(with_flags(message)), file=sys.stderr)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"Note: {note}")


def print_json(value: dict[str, Any]) -> None:
    print(as_json(value, indent=2))


def as_json(value: dict[str, Any], indent: int | None = None) -> str:
    return json.dumps(_plain(value), indent=indent, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, ColumnNumber):
        return value.from_one
    return None if isinstance(value, float) and not math.isfinite(value) else value
