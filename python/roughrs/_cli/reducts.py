"""`roughrs reducts`."""

from __future__ import annotations

import argparse
from typing import Any

from roughrs._cli import search_options, table_options
from roughrs._cli.output import print_json, tell_notes, with_flags
from roughrs._exact import DEFAULT_LIMIT, list_subsets
from roughrs._measures import name_of
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._table import UNSET
from roughrs._words import counted, printable

_EXAMPLES = """\
examples:
  roughrs reducts zoo.csv
  roughrs reducts zoo.csv --shortest --json
  roughrs reducts wine.csv --measure dependency --max-size 5
"""


def add_parser(commands: argparse._SubParsersAction[Any], summary: str) -> None:
    parser = commands.add_parser(
        "reducts",
        help=summary,
        usage="%(prog)s FILE [options]",
        description="List every reduct, and the core: the attributes that are in all of them.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--shortest", action="store_true", help="list only the reducts of the least size")
    parser.add_argument(
        "--limit", type=int, default=DEFAULT_LIMIT, metavar="N", help="fail if there are more (default: %(default)s)"
    )
    table_options.add_to(parser)
    search_options.add_to(parser, is_greedy=False)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    table, columns = table_options.read(options, options.jobs)
    asked = search_options.keywords(options, table, columns)
    problem = Problem(
        table, UNSET, asked.pop("relation"), asked.pop("model"), asked.pop("exclude"), asked.pop("n_jobs")
    )
    reducts = list_subsets(problem, "shortest" if options.shortest else "all", limit=options.limit, **asked)
    tell_notes(note for note in reducts.notes if note not in table.notes)
    # Not what the listed reducts share, since options may have left some out.
    with Progress(options.progress) as show:
        core = [problem.attributes.names[position] for position in problem.core(options.measure).core(show)]
    measure = name_of(problem.measure(options.measure))
    if options.json:
        print_json(
            {
                "core": core,
                "reducts": reducts,
                "rows": len(table),
                "decision": table.decision,
                "relation": repr(problem.relation),
                "model": None if problem.model is None else repr(problem.model),
                "measure": measure,
                "notes": [with_flags(note) for note in reducts.notes],
            }
        )
        return
    what = counted(len(reducts), "shortest reduct" if options.shortest else "reduct")
    bound = "" if options.max_size is None else f" of at most {counted(options.max_size, 'attribute')}"
    shown = {name: printable(name) for name in problem.attributes.names}.__getitem__
    print(f"Core: {', '.join(map(shown, core)) or 'empty'}")
    print(printable(f"{what}{bound}, by {measure} under {problem.relation!r}{':' if reducts else '.'}"))
    for reduct in reducts:
        print(f"  {', '.join(map(shown, reduct)) or 'empty: no attributes at all decide as well as all of them'}")
