"""The options that say how to read FILE, which every subcommand has."""

import argparse
import sys
from typing import Any

from roughrs._cli.columns import ColumnNumber, Columns
from roughrs._cli.output import tell, tell_notes
from roughrs._files import FileSource, ReadOptions, open_file, to_table
from roughrs._files.reading import File
from roughrs._table import UNSET, Table

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}

NAME_LIST: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMNS"}


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, Excel, Parquet, MATLAB, ARFF and more; - is standard input")
    add_reading_to(parser)


def add_reading_to(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group(
        "columns",
        "A column is a name, or a position counted from 1. For several, put commas\nbetween them or repeat the option.",
    )
    decision = columns.add_mutually_exclusive_group()
    decision.add_argument(
        "--decision",
        action="append",
        default=[],
        metavar="COLUMN",
        help="what to decide (default: what the file declares, else a column called class or the like, else the last)",
    )
    decision.add_argument("--no-decision", action="store_true", help="keep all rows apart, instead of classes")
    columns.add_argument("--categorical", **NAME_LIST, help="columns of names, even if they look like numbers")
    columns.add_argument("--numeric", **NAME_LIST, help="columns of measurements, however few their values")
    columns.add_argument("--ignore", **NAME_LIST, help="columns to leave out")
    columns.add_argument("--weights", metavar="COLUMN", help="a column of row weights, or 'balanced'")
    columns.add_argument(
        "--missing-values",
        action="append",
        default=[],
        metavar="VALUES",
        help="what stands for a missing cell, as in --missing-values=-9,unknown",
    )
    columns.add_argument("--keep-identifiers", action="store_true", help="keep columns that only tell rows apart")

    layout = parser.add_argument_group("layout of the file", "Each is guessed unless given.")
    layout.add_argument("--delimiter", metavar="CHAR", help="the character between cells, 'tab' or 'space'")
    layout.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    layout.add_argument("--encoding", metavar="NAME", help="such as utf-8, gbk or cp1250")
    layout.add_argument("--decimal", metavar="SIGN", help="the decimal sign, '.' or ','")
    layout.add_argument("--skip-rows", type=int, metavar="N", help="the number of lines above the table")
    layout.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    layout.add_argument("--variables", metavar="NAMES", help="those of a MATLAB file that make the table, as in X,Y")


def read(options: argparse.Namespace, n_jobs: int | None) -> tuple[Table, Columns]:
    """Reads the table, and says what it read."""
    return read_from(open_source(options, n_jobs), options, n_jobs)


def open_source(options: argparse.Namespace, n_jobs: int | None) -> FileSource:
    return open_file(sys.stdin.buffer if options.file == "-" else options.file, layout(options, n_jobs))


def read_from(source: FileSource, options: argparse.Namespace, n_jobs: int | None) -> tuple[Table, Columns]:
    table, columns = _table_of(source, options, n_jobs)
    tell(table._summary())
    tell_notes(table.notes)
    return table, columns


def layout(options: argparse.Namespace, n_jobs: int | None) -> ReadOptions:
    delimiter = _DELIMITER_NAMES.get(options.delimiter, options.delimiter)
    return ReadOptions(
        delimiter,
        options.header,
        options.encoding,
        options.decimal,
        options.skip_rows,
        n_jobs,
        ColumnNumber,
        options.sheet,
        options.variables and options.variables.split(","),
    )


def load(options: argparse.Namespace, file: File, n_jobs: int | None) -> tuple[Table, Columns]:
    return _table_of(open_file(file, layout(options, n_jobs)), options, n_jobs)


def _table_of(source: FileSource, options: argparse.Namespace, n_jobs: int | None) -> tuple[Table, Columns]:
    columns = Columns(source.names)
    decision = columns.several("decision", options.decision)
    if options.decision and not decision:
        raise ValueError("`decision` is empty; give a column, or leave the option out")
    weights = options.weights
    table = to_table(
        source,
        None if options.no_decision else set(decision) or UNSET,
        categorical=columns.several("categorical", options.categorical),
        numeric=columns.several("numeric", options.numeric),
        ignore=columns.several("ignore", options.ignore),
        weights=weights if weights in (None, "balanced") else columns.one("weights", weights),
        missing_values=[value for values in options.missing_values for value in values.split(",")],
        identifiers="keep" if options.keep_identifiers else "drop",
        n_jobs=n_jobs,
    )
    return table, columns
