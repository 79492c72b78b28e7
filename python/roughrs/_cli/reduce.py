"""`roughrs reduce`."""

from __future__ import annotations

import argparse
import os
from typing import Any

from roughrs._cli import search_options, table_options
from roughrs._cli.output import print_json, tell, tell_notes, with_flags
from roughrs._files import FileSource
from roughrs._files.writing import check_destination, write_columns
from roughrs._reduction import reduce
from roughrs._result import Reduct
from roughrs._table import Table
from roughrs._words import counted

_EXAMPLES = """\
examples:
  roughrs reduce loans.csv
  roughrs reduce votes.data --decision 1               the class is the first column
  roughrs reduce loans.csv --ignore age,region --json
  roughrs reduce survey.xlsx --sheet 2 --output reduced.xlsx
  roughrs reduce wine.csv --radius 0.1 --tolerance 0.05
  roughrs reduce wine.csv --relation fuzzy
  roughrs reduce loans.csv --losses 6,3,1 --positive approve
"""


def add_parser(commands: argparse._SubParsersAction[Any], summary: str) -> None:
    parser = commands.add_parser(
        "reduce",
        help=summary,
        usage="%(prog)s FILE [options]",
        description="Find a few attributes that decide as well as all of them, of which none can be spared.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--sample", type=int, metavar="N", help="choose on N rows first, then finish on all")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="save the chosen columns and the decision as .csv, .tsv, .xlsx or .parquet",
    )
    table_options.add_to(parser)
    search_options.add_to(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.output is not None:
        check_destination(options.output, 0 if options.file == "-" else os.path.expanduser(options.file))
    source = table_options.open_source(options, options.jobs)
    table, columns = table_options.read_from(source, options, options.jobs)
    # The file's text is large, and only saving needs it again.
    kept = source if options.output is not None else None
    del source
    result = reduce(table, sample=options.sample, **search_options.keywords(options, table, columns))
    tell_notes(note for note in result.notes if note not in table.notes)
    if kept is not None:
        _save(kept, table, result, options.output)
    if options.json:
        print_json(fields_of(result))
    else:
        print(result._account())


def _save(source: FileSource, table: Table, result: Reduct, path: str) -> None:
    chosen = set(result.attributes)
    names = [name for name in source.names if name in chosen] + list(
        () if table.decision is None else table._part_names
    )
    if not names:
        raise ValueError(
            "no column was chosen and there is no decision, so there is nothing to save; leave out `output`"
        )
    tell_notes(write_columns(source, names, {name for name, kind in table.kinds.items() if kind == "nominal"}, path))
    tell(f"Saved {counted(source.rows, 'row')} of {counted(len(names), 'column')} in {path}")


def fields_of(result: Reduct) -> dict[str, Any]:
    return {
        "attributes": result.attributes,
        "value": result.value,
        "full_value": result.full_value,
        "empty_value": result.empty_value,
        "rows": result.rows,
        "decision": result.decision,
        "relation": repr(result.relation),
        "model": None if result.model is None else repr(result.model),
        "measure": result.measure,
        "reached": result.reached,
        "stopped": result.stopped,
        "steps": [step._asdict() for step in result.steps],
        "notes": [with_flags(note) for note in result.notes],
    }
