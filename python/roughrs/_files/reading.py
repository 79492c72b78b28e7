"""Opening a file, choosing the reader for its format, and making the table."""

import os
from pathlib import Path
from typing import IO, Any, Literal

from roughrs._files import arff, older_tools
from roughrs._files.decision import with_default_decision
from roughrs._files.declared import DeclaredSource
from roughrs._files.delimited import DelimitedSource
from roughrs._files.excel import ExcelSource
from roughrs._files.matlab import MatlabSource
from roughrs._files.packed import gunzip
from roughrs._files.parquet import ParquetSource
from roughrs._files.source import FileSource, ReadOptions, damaged
from roughrs._files.text import to_utf8
from roughrs._files.variants import merge_variants
from roughrs._options import Lookup, Names
from roughrs._table import UNSET, Table
from roughrs._table.labels import MissingValues
from roughrs._table.limits import MAX_FILE_BYTES, TooLarge
from roughrs._words import listed, quoted

File = str | os.PathLike[str] | IO[bytes] | IO[str]

_HEADER_READERS = {
    arff.START: arff.read_header,
    older_tools.RSES_START: older_tools.read_rses_header,
    older_tools.RSESLIB_START: older_tools.read_rseslib_header,
    older_tools.LERS_START: older_tools.read_lers_header,
}
_FORMAT_OPTIONS = ("delimiter", "header", "encoding", "decimal", "skip_rows", "sheet", "variables")


def read_table(
    file: File,
    decision: Any = UNSET,
    *,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    variables: str | list[str] | None = None,
    categorical: Names = (),
    numeric: Names = (),
    ignore: Names = (),
    weights: Any = None,
    missing_values: Any = (),
    identifiers: Literal["drop", "keep"] = "drop",
    n_jobs: int | None = None,
) -> Table:
    """Reads delimited text, Excel, Parquet, MATLAB, ARFF, KEEL, RSES, Rseslib or LERS, also if gzipped.

    The content shows the format. What is not given is guessed, and doubtful guesses go in the notes.

    Args:
        file: A path, or an open file of bytes or text.
        decision: As for `Table`. By default the one that the format declares, else the only column called class,
            label, target or decision, else the last.
        delimiter: The character between cells. A space stands for any run of spaces and tabs.
        header: Whether the first row names the columns. If not, they are named 0, 1, ...
        encoding: Such as "utf-8", "gbk" or "cp1250".
        decimal: The decimal sign, "." or ",".
        skip_rows: The number of lines above the table.
        sheet: The name of a workbook's sheet, or its position counted from 1.
        variables: The variables of a MATLAB file that make the table. Of several, the last is the decision.

    The other arguments are those of `Table`.
    """
    return to_table(
        open_file(file, ReadOptions(delimiter, header, encoding, decimal, skip_rows, n_jobs, int, sheet, variables)),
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
        if content.startswith(b"\x1f\x8b"):
            with damaged("a gzip file"):
                content = gunzip(content)
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            _allow_only(options, "a workbook", "header", "decimal", "skip_rows", "sheet")
            return ExcelSource(content, options, notes)
        if content.startswith(b"PAR1\x15"):
            _allow_only(options, "a Parquet file")
            return ParquetSource(content, notes)
        if content.startswith((b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")):
            _allow_only(options, "a MATLAB file", "variables")
            return MatlabSource(content, options, notes)
    text = to_utf8(content, options.encoding, notes)
    if options.header is None and options.skip_rows is None:
        for start, read_header in _HEADER_READERS.items():
            if start.match(text):
                _allow_only(options, "text", "delimiter", "encoding", "decimal")
                return DeclaredSource(text, read_header(text), options, notes)
    _allow_only(options, "text", "delimiter", "header", "encoding", "decimal", "skip_rows")
    return DelimitedSource(text, options, notes)


def _allow_only(options: ReadOptions, what: str, *allowed: str) -> None:
    for option in _FORMAT_OPTIONS:
        if option not in allowed and getattr(options, option) is not None:
            raise ValueError(f"`{option}` does not apply to this file, which is {what}; leave it out")


def to_table(source: FileSource, decision: Any, **options: Any) -> Table:
    """`options` are those of `Table`."""
    lookup = Lookup(source.names)
    categorical, numeric, ignored = (
        list(lookup.positions(option, options.get(option))) for option in ("categorical", "numeric", "ignore")
    )
    named = [*(decision if isinstance(decision, set | list | tuple) else [decision]), options.get("weights")]
    wanted = {name for name in named if isinstance(name, str)} | {source.names[i] for i in categorical + numeric}
    if skipped := [name for name in source.skipped if name not in wanted]:
        source.notes = [*source.notes, f"The file marks {listed(skipped)} as no attribute."]
        ignored = sorted({*ignored, *lookup.positions("ignore", skipped)})
    missing = MissingValues(options.get("missing_values", ())).texts
    source.keep_spelling(categorical)
    merge_variants(source, {*categorical, *source.exact}, set(ignored), missing)
    for option, positions in (("categorical", categorical), ("numeric", numeric), ("ignore", ignored)):
        options[option] = [source.names[i] for i in positions]
    options["missing_values"] = sorted(missing)
    return with_default_decision(source, options) if decision is UNSET else Table(source, decision, **options)


def _content(file: File) -> bytes | str:
    if isinstance(file, str | os.PathLike):
        path = Path(os.path.expanduser(file))
        if path.is_dir():
            raise IsADirectoryError(f"{quoted(str(path))} is a folder; name a file in it")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise TooLarge(
                f"the file has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}; take a sample, "
                "or spread it over machines with `roughrs.dask`"
            )
        return path.read_bytes()
    if not hasattr(file, "read"):
        raise TypeError(
            f"`file` must be a path or an open file, not {type(file).__name__}; data in memory goes to Table"
        )
    return file.read()
