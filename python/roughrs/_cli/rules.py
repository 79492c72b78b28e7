"""`roughrs rules`."""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._cli import search_options, table_options
from roughrs._cli.columns import ColumnNumber, Columns
from roughrs._cli.output import tell, tell_notes
from roughrs._cli.spreadsheet import print_csv
from roughrs._cli.table_options import NAME_LIST
from roughrs._files import FileSource, open_file
from roughrs._models import Losses
from roughrs._rules import RuleSet, induce_rules
from roughrs._rules.induction import METHODS
from roughrs._table import UNSET
from roughrs._words import counted

if TYPE_CHECKING:
    import pandas as pd

_EXAMPLES = """\
examples:
  roughrs rules loans.csv
  roughrs rules loans.csv --min-support 1 --min-confidence 1     exact LEM2
  roughrs rules loans.csv --losses 6,3,1 --positive approve
  roughrs rules loans.csv --save rules.json
  roughrs rules new.csv --apply rules.json > predictions.csv
"""
_FOR_APPLYING = set(
    "file apply explain evaluate csv missing_values jobs progress "
    "delimiter header encoding decimal skip_rows sheet variables".split()
)
_FOR_EVALUATING = {"decision", "weights"}


def add_parser(commands: argparse._SubParsersAction[Any], summary: str) -> None:
    parser = commands.add_parser(
        "rules",
        help=summary,
        usage="%(prog)s FILE [options]",
        description="Find if-then rules for the decision of FILE, or apply saved rules to it.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the rules as --save writes them")
    form.add_argument("--csv", action="store_true", help="print the rules and their figures as CSV")
    parser.add_argument("--save", metavar="RULES", help="also write the rules to this JSON file")
    table_options.add_to(parser)

    rules = parser.add_argument_group("rules")
    rules.add_argument("--method", type=str.lower, choices=METHODS, help="default: modlem when pruning, else lem2")
    rules.add_argument("--min-support", type=float, metavar="N", help="the fewest rows that must bear a rule out")
    rules.add_argument("--min-confidence", type=float, metavar="P", help="their least share of the rule's rows")
    rules.add_argument("--max-conditions", type=int, metavar="N", help="the most conditions in a rule")
    rules.add_argument(
        "--prune",
        action=argparse.BooleanOptionalAction,
        help="give up exactness for fewer, shorter rules (default: from 50 rows, unless --min-confidence is 1)",
    )
    rules.add_argument("--exclude", **NAME_LIST, help="attributes to do without")
    rules.add_argument("--jobs", "--n-jobs", type=int, metavar="N", help="threads to use (default: every core)")
    rules.add_argument(
        "--progress", action=argparse.BooleanOptionalAction, help="show a bar (default: on long work in a terminal)"
    )

    saved = parser.add_argument_group("saved rules", "Each prints CSV.")
    saved.add_argument("--apply", metavar="RULES", help="predict each row of FILE by the rules in this JSON file")
    instead = saved.add_mutually_exclusive_group()
    instead.add_argument("--explain", action="store_true", help="with --apply: a line for each rule that fires")
    instead.add_argument("--evaluate", action="store_true", help="with --apply: each rule's figures on FILE")
    search_options.add_theory_to(parser)
    parser.set_defaults(run=partial(run, parser))


def run(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.apply is None:
        if options.explain or options.evaluate:
            raise ValueError("--explain and --evaluate are for saved rules; name their file with --apply")
        return _induce(options)
    allowed = _FOR_APPLYING | (_FOR_EVALUATING if options.evaluate else set()) | {"run"}
    for name, value in vars(options).items():
        if name not in allowed and value != parser.get_default(name):
            raise ValueError(f"--{name.replace('_', '-')} does not go with --apply, whose rules are made; leave it out")
    return _apply(options)


def _induce(options: argparse.Namespace) -> None:
    paths = (options.file, options.save or "")
    if all(map(os.path.exists, paths)) and os.path.samefile(*paths):
        raise ValueError("--save would overwrite the table; name another file, such as rules.json")
    table, columns = table_options.read(options, options.jobs)
    exclude = columns.several("exclude", options.exclude)
    rules = induce_rules(
        table,
        **search_options.theory_keywords(options, table, columns, exclude),
        **{name: getattr(options, name) for name in ("method", "min_support", "min_confidence", "max_conditions")},
        prune=options.prune,
        exclude=exclude,
        n_jobs=options.jobs,
        progress=options.progress,
    )
    tell_notes(note for note in rules.notes if note not in table.notes)
    if options.save is not None:
        rules.save(options.save)
        tell(f"Saved {counted(len(rules), 'rule')} to {options.save}")
    if options.json:
        print(rules.to_json(), end="")
    elif options.csv:
        print_csv({"rule": np.arange(len(rules)) + 1, **rules._columns()})
    else:
        print("\n".join(rules._lines()))


def _apply(options: argparse.Namespace) -> None:
    rules = RuleSet.load(options.apply)
    schema, layout = rules._schema, table_options.layout(options, options.jobs)
    more_missing = [value for values in options.missing_values for value in values.split(",")]
    rules._schema = schema = replace(schema, missing_values=(*schema.missing_values, *more_missing))
    if not schema.is_named:
        rules = rules._renamed(lambda name: ColumnNumber(name) if isinstance(name, int) else name)
    layout = replace(layout, expects_header=schema.is_named)
    source = open_file(sys.stdin.buffer if options.file == "-" else options.file, layout)
    size = f"{counted(source.rows, 'row')} and {counted(len(source.names), 'column')}"
    tell(f"Table of {size}, for {counted(len(rules), 'saved rule')}")
    tell_notes(source.notes)
    if options.evaluate:
        return _evaluate(options, rules, source)

    reading = rules._read(source, options.jobs)
    if options.explain:
        lines = rules._explain(reading).rename_axis("row")
        lines["rule"] += 1
        return _print_numbered(lines)
    votes = rules._vote(reading, options.progress)
    columns = {
        "row": np.arange(len(votes.best)) + 1,
        "prediction": rules._labels(votes.best),
        "probability": votes.top,
        "matched": votes.fired,
    }
    if isinstance(rules.model, Losses) and rules.model.positive is not None:
        columns["action"] = rules._decide(reading, None)
    return print_csv(columns)


def _evaluate(options: argparse.Namespace, rules: RuleSet, source: FileSource) -> None:
    columns, weights = Columns(source.names), options.weights
    decision = set(columns.several("decision", options.decision)) or UNSET
    weights = weights if weights in (None, "balanced") else columns.one("weights", weights)
    _print_numbered(rules.evaluate(source, decision, weights=weights))


def _print_numbered(frame: pd.DataFrame) -> None:
    """With the index as a first column, counted from 1."""
    columns = {str(frame.index.name): frame.index.to_numpy() + 1}
    for name, column in frame.items():
        is_plain = isinstance(column.dtype, np.dtype)
        columns[str(name)] = column.to_numpy() if is_plain else column.to_numpy(object, na_value="")
    print_csv(columns)
