"""`roughrs report`."""

from __future__ import annotations

import argparse
import os
import shlex
from pathlib import Path
from typing import Any

from roughrs._cli import search_options, table_options
from roughrs._cli.output import tell_notes, with_flags
from roughrs._extras import require
from roughrs._files.writing import replacing
from roughrs._reduction import reduce
from roughrs._words import printable, quoted

_EXAMPLES = """\
examples:
  roughrs report loans.csv                             writes loans-report.html
  roughrs report survey.xlsx --decision satisfied --output survey.html
  roughrs report loans.csv --losses 6,3,1 --positive approve
"""


def add_parser(commands: argparse._SubParsersAction[Any], summary: str) -> None:
    parser = commands.add_parser(
        "report",
        help=summary,
        usage="%(prog)s FILE [options]",
        description="Write one HTML page that works offline: which columns matter, which rows contradict\n"
        "each other, the strongest rules, and how well the choice holds for new rows.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("-o", "--output", metavar="PAGE", help="where to write it (default: NAME-report.html, here)")
    parser.add_argument("--sample", type=int, metavar="N", help="choose on N rows first, then finish on all")
    table_options.add_to(parser)
    search_options.add_to(parser)
    parser.set_defaults(run=run, as_typed=())


def run(options: argparse.Namespace) -> None:
    is_piped = options.file == "-"
    name = "table" if is_piped else Path(options.file.removesuffix(".gz")).stem
    path = f"{name}-report.html" if options.output is None else options.output
    _check_output(path, 0 if is_piped else os.path.expanduser(options.file))
    for library in ("jinja2", "matplotlib", "sklearn"):
        require(library, "report", "roughrs report")
    from roughrs._report.findings import Findings
    from roughrs._report.page import render

    table, columns = table_options.read(options, options.jobs)
    search = search_options.keywords(options, table, columns)
    result = reduce(table, sample=options.sample, **search)
    tell_notes(note for note in result.notes if note not in table.notes)
    title = "the table" if is_piped else printable(Path(options.file).name)
    page = render(Findings(table, result, search), title, shlex.join(["roughrs", *options.as_typed]), with_flags)
    with replacing(Path(os.path.realpath(os.path.expanduser(path)))) as file:
        file.write(page.encode())
    print(printable(f"Wrote {path}"))


def _check_output(path: str, read_from: str | int) -> None:
    """Before the work, so that none is wasted. `read_from` is the input's path or descriptor."""
    target = Path(path).expanduser()
    if target.exists() and os.path.samestat(target.stat(), os.stat(read_from)):
        raise ValueError(f"`output` is {quoted(path)}, the file that is being read; name another")
    if target.suffix.lower() not in (".html", ".htm") or (target.exists() and not target.is_file()):
        raise ValueError(f"`output` must be a file whose name ends in .html, which {quoted(path)} is not")
    if not target.parent.is_dir():
        raise ValueError(f"`output` is in a folder that does not exist, {quoted(str(target.parent))}; make it first")
