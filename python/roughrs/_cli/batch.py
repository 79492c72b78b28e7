"""`roughrs batch`."""

from __future__ import annotations

import argparse
import fnmatch
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from functools import partial
from typing import Any

from roughrs import _core
from roughrs._batch.crew import LARGE_CELLS, Crew, Job, attempt
from roughrs._batch.many import cells_in
from roughrs._batch.options import check_reading, check_search, trial_table
from roughrs._cli import search_options, table_options
from roughrs._cli.columns import Columns
from roughrs._cli.journal import Journal, appending
from roughrs._cli.output import error_message, tell, with_flags
from roughrs._cli.reduce import fields_of
from roughrs._progress import Progress
from roughrs._reduction import reduce
from roughrs._words import counted, quoted

_ENDINGS = "csv tsv psv txt data dat tab arff keel rses lers d xlsx xlsm xlsb xls ods parquet parq pq mat gz"
_PATTERNS = [f"*.{ending}" for ending in _ENDINGS.split()]
_HIDDEN = (".", "~$")
"""The latter marks the lock file of a workbook that is open in Excel."""
_NO_BEARING_ON_RESULTS = ("paths", "output", "pattern", "jobs", "progress", "run")
_SOME_FAILED = 1

_EXAMPLES = """\
examples:
  roughrs batch tables/ --output reducts.jsonl     run it again to resume
  roughrs batch a.csv b.csv --decision class --tolerance 0.05
"""


def add_parser(commands: argparse._SubParsersAction[Any], summary: str) -> None:
    parser = commands.add_parser(
        "batch",
        help=summary,
        usage="%(prog)s PATH [PATH ...] [options]",
        description="Reduce many files, and write a JSON line for each as it finishes. Exits 1 if any failed.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder to search at any depth")
    parser.add_argument("-o", "--output", metavar="FILE", help="add the lines to this file, skipping what it holds")
    parser.add_argument(
        "--pattern",
        action="append",
        metavar="GLOB",
        help=f"files to take from folders (default: those that end in {', '.join(_ENDINGS.split())})",
    )
    table_options.add_reading_to(parser)
    search_options.add_to(parser)
    parser.add_argument("--sample", type=int, metavar="N", help="choose on N rows first, then finish on all")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    _check(options)
    crew, digest, files = Crew(options.jobs, None), _digest(options), _files(options)
    opened = (
        nullcontext(Journal(sys.stdout, digest, {})) if options.output is None else appending(options.output, digest)
    )
    failed = skipped = 0
    with opened as journal:
        tell(f"Found {counted(len(files), 'file')}.")
        jobs = (
            Job(file, partial(_reduce_file, options, file, journal.finished_digest(file)), _is_large(file))
            for file in files
        )
        # Lines on a terminal are progress enough, and a bar would run into them.
        progress = Progress(options.progress or (False if journal.stream.isatty() else options.progress))
        with progress as show, closing(crew.work(jobs, show, "reducing files", len(files))) as finished:
            for file, answer in finished:
                sha256, fields = (None, answer) if isinstance(answer, Exception) else answer
                if fields is None:
                    skipped += 1
                elif isinstance(fields, Exception):
                    failed += 1
                    journal.write(file, sha256, {"error": with_flags(error_message(fields))})
                else:
                    journal.write(file, sha256, {"error": None, **fields})
    before = f", {skipped:,} done before" if skipped else ""
    tell(f"{counted(len(files), 'file')}: {len(files) - skipped - failed:,} reduced{before}, {failed:,} failed.")
    return _SOME_FAILED if failed else 0


def _check(options: argparse.Namespace) -> None:
    """Refuses what no file could suit."""
    general = argparse.Namespace(**vars(options) | {"include": [], "exclude": [], "positive": None})
    general.radius = options.radius and [text.rpartition("=")[2] for text in options.radius]
    table = trial_table()
    check_search(search_options.keywords(general, table, Columns(table.attributes)) | {"sample": options.sample})
    check_reading(vars(table_options.layout(options, None)))


def _digest(options: argparse.Namespace) -> str:
    bearing = {name: value for name, value in vars(options).items() if name not in _NO_BEARING_ON_RESULTS}
    return hashlib.sha256(json.dumps([_core.VERSION, bearing], sort_keys=True).encode()).hexdigest()[:16]


def _files(options: argparse.Namespace) -> list[str]:
    """Each file once, but never the output."""
    patterns, by_real_path = options.pattern or _PATTERNS, dict[str, str]()
    outputs = [attempt(os.stat, options.output or ""), attempt(lambda: os.fstat(sys.stdout.fileno()))]
    for path in map(os.path.expanduser, options.paths):
        for file in _in_folder(path, patterns) if os.path.isdir(path) else [path]:
            with suppress(OSError):
                if any(os.path.samestat(os.stat(file), out) for out in outputs if isinstance(out, os.stat_result)):
                    continue
            by_real_path.setdefault(os.path.realpath(file), file)
    if options.output is not None:
        by_real_path.pop(os.path.realpath(options.output), None)
    if not by_real_path:
        raise ValueError(
            f"there are no files to reduce; name some, or give another --pattern than {' '.join(patterns)}"
        )
    return list(by_real_path.values())


def _in_folder(path: str, patterns: list[str]) -> Iterator[str]:
    unreadable, passed_over = list[OSError](), 0
    for folder, folders, names in os.walk(path, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in names if not name.startswith(_HIDDEN)):
            if any(fnmatch.fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns):
                yield os.path.join(folder, name)
            else:
                passed_over += 1
    # Each fails in its turn, and so gets a line.
    yield from (error.filename for error in unreadable)
    if passed_over:
        tell(f"Note: Passed over {counted(passed_over, 'file')} in {quoted(path)} that --pattern does not match.")


def _is_large(file: str) -> bool:
    return isinstance(cells := attempt(cells_in, file), int) and cells >= LARGE_CELLS


def _reduce_file(
    options: argparse.Namespace, file: str, finished_digest: str | None, n_jobs: int | None
) -> tuple[str, dict[str, Any] | Exception | None]:
    """The file's digest, and its result unless that is known already."""
    if os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file)):
        raise ValueError(f"{quoted(file)} is a pipe or device; save its table to a file")
    # Taken before the reading, so that a change in between shows on the next run.
    with open(file, "rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()

    def result() -> dict[str, Any]:
        table, columns = table_options.load(options, file, n_jobs)
        keywords = search_options.keywords(options, table, columns)
        keywords.update(sample=options.sample, n_jobs=n_jobs, progress=False)
        return fields_of(reduce(table, **keywords))

    return digest, None if digest == finished_digest else attempt(result)
