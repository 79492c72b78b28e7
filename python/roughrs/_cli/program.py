"""Choosing the subcommand, and turning whatever ends it into an exit status."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from roughrs import _core
from roughrs._cli.output import error_message, tell

# Each is a module with `add_parser`, whose parser sets `run`, which may return an exit status.
_COMMANDS = {
    "reduce": "find a few attributes that decide as well as all of them",
    "reducts": "list the core and every reduct",
    "rules": "find if-then rules, or apply saved ones",
    "report": "write a page in plain words, with pictures",
    "batch": "reduce many files, with a JSON line for each",
}
_BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141

_EXAMPLES = """\
examples:
  roughrs reduce loans.csv    find a few columns that decide as well as all of them
  roughrs reducts loans.csv   list every such set of columns
  roughrs rules loans.csv     find if-then rules
  roughrs report loans.csv    write a page in plain words, with pictures
  roughrs batch tables/       reduce every file in a folder
  roughrs reduce --help       show that command's options
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_BAD_INPUT, f"roughrs: error: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        tell(f"roughrs: error: {error_message(error)}")
        return _BAD_INPUT
    return status


def _run(arguments: Sequence[str]) -> int:
    try:
        options = _parser(arguments).parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    if "as_typed" in options:
        options.as_typed = arguments
    with warnings.catch_warnings():
        # The package's warnings are among the notes too.
        warnings.simplefilter("ignore", UserWarning)
        return options.run(options) or 0


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="roughrs",
        description="Rough sets: find the few attributes that decide as well as all of them.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"roughrs {_core.VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = next((argument for argument in arguments if argument in _COMMANDS), None)
    for name, summary in _COMMANDS.items():
        if name == chosen:
            import_module(f"roughrs._cli.{name}").add_parser(commands, summary)
        else:
            commands.add_parser(name, help=summary)
    return parser
