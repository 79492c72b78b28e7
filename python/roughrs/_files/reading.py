"""Opening a file, choosing the reader for its format, and making the table."""

import os
from pathlib import Path
from typing import IO, Any, Literal

from roughrs._files.decision import with_default_decision
from roughrs._files.delimited import DelimitedSource
from roughrs._files.source import FileSource, ReadOptions
from roughrs._files.text import decode
from roughrs._options import Lookup, Names
from roughrs._table import UNSET, Table
from roughrs._words import quoted

File = str | os.PathLike[str] | IO[bytes] | IO[str]

_SAVE_AS_CSV = "Save the table as CSV"
_OTHER_FORMATS = {
    b"PK\x03\x04": f"an Excel workbook or a zip archive. {_SAVE_AS_CSV}, or unpack it",
    b"\xd0\xcf\x11\xe0": f"an Excel workbook. {_SAVE_AS_CSV}",
    b"PAR1\x15": f"a Parquet file. {_SAVE_AS_CSV}",
    b"MATLAB 5.0 MAT": f"a MATLAB file. {_SAVE_AS_CSV}",
    b"MATLAB 7.3 MAT": f"a MATLAB file. {_SAVE_AS_CSV}",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
}


def read_table(
    file: File,
    decision: Any = UNSET,
    *,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    skip_rows: int | None = None,
    categorical: Names = (),
    numeric: Names = (),
    ignore: Names = (),
    weights: Any = None,
    missing_values: Any = (),
    identifiers: Literal["drop", "keep"] = "drop",
    n_jobs: int | None = None,
) -> Table:
    """Reads a CSV or other delimited file. What is not given is guessed, and doubtful guesses go in the notes.

    Args:
        file: A path, or an open file of bytes or text.
        decision: As for `Table`. By default the only column called class, label, target or decision, else the last.
        delimiter: The character between cells. Comma, semicolon, tab and pipe are found unaided.
        header: Whether the first row names the columns. If not, they are named 0, 1, ...
        encoding: Such as "utf-8", "gbk" or "cp1250".
        decimal: The decimal sign, "." or ",".
        skip_rows: The number of lines above the table.

    The other arguments are those of `Table`.
    """
    return to_table(
        open_file(file, ReadOptions(delimiter, header, encoding, decimal, skip_rows, n_jobs)),
        decision,
        categorical=categorical,
        numeric=numeric,
        ignore=ignore,
        weights=weights,
        missing_values=missing_values,
        identifiers=identifiers,
        n_jobs=n_jobs,
    )


def open_file(file: File, options: ReadOptions) -> FileSource:
    content, notes = _content(file), list[str]()
    if isinstance(content, bytes):
        for signature, what in _OTHER_FORMATS.items():
            if content.startswith(signature):
                raise ValueError(f"the file is not delimited text: it is {what}")
    content = decode(content, options.encoding, notes)
    return DelimitedSource(content, options, notes)


def to_table(source: FileSource, decision: Any, **options: Any) -> Table:
    """`options` are those of `Table`."""
    lookup = Lookup(source.names)
    categorical = lookup.positions("categorical", options.get("categorical"))
    ignored = lookup.positions("ignore", options.get("ignore"))
    source.keep_spelling(categorical)
    options |= {"categorical": [source.names[i] for i in categorical], "ignore": [source.names[i] for i in ignored]}
    return with_default_decision(source, options) if decision is UNSET else Table(source, decision, **options)


def _content(file: File) -> bytes | str:
    if isinstance(file, str | os.PathLike):
        path = Path(os.path.expanduser(file))
        if path.is_dir():
            raise IsADirectoryError(f"{quoted(str(path))} is a folder; name a file in it")
        return path.read_bytes()
    if not hasattr(file, "read"):
        raise TypeError(
            f"`file` must be a path or an open file, not {type(file).__name__}; data in memory goes to Table"
        )
    return file.read()
