"""The decision of a file, when the user names none."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from roughrs._files.source import FileSource
from roughrs._options import Lookup
from roughrs._table import Table
from roughrs._table.cells import Cells, Labels
from roughrs._table.spelling import BLANK
from roughrs._words import listed, quoted, warn

_DECISION_NAMES = ("class", "label", "target", "decision")
_FEW_CLASSES = 20


def is_named_like_a_decision(name: Hashable) -> bool:
    return isinstance(name, str) and name.lower() in _DECISION_NAMES


def with_default_decision(source: FileSource, options: dict[str, Any]) -> Table:
    """`options` are those of `Table`, with their names in lists."""
    weights = options.get("weights")
    taken = {*options["ignore"], *([weights] if weights in Lookup(source.names) else [])}
    free = [name for name in source.names if name not in taken]
    if not free:
        raise ValueError("no column is left for the decision; name fewer in `ignore`")
    if declared := [name for name in source.decisions if name not in taken]:
        return Table(source, set(declared), **options)
    named = [name for name in free if is_named_like_a_decision(name)]
    decision, last = named[0] if len(named) == 1 else free[-1], free[-1]
    advice = "If that is wrong, name another as `decision`."
    if decision != last:
        note = f"Took {quoted(decision)} as the decision for its name, not the last column, {quoted(last)}. {advice}"
        source.notes = [*source.notes, note]
        warn(note)
    elif len(named) > 1 or not source.is_named:
        source.notes = [*source.notes, f"Took the last column, {quoted(last)}, as the decision. {advice}"]

    try:
        table = Table(source, decision, **options)
    except ValueError as error:
        if "`decision`" not in str(error):
            raise
        raise ValueError(f"{error}. {_alternatives(source, free, decision)}") from None
    if decision not in options["categorical"] and _has_a_name_for_each_row(table):
        raise ValueError(
            f"the decision {quoted(decision)} looks like an identifier, not classes: it has {len(table.classes):,} "
            f"different values in {len(table):,} rows. Name the right column as `decision`. "
            f"{_alternatives(source, free, decision)}"
        )
    if not named and len(table) < 0.9 * source.rows and weights is None:
        # A class is seldom missing so often.
        table.notes += (f"{_alternatives(source, free, decision)}.",)
    return table


def _has_a_name_for_each_row(table: Table) -> bool:
    return len(table) >= 8 and 10 * len(table.classes) >= 9 * len(table)


def _alternatives(source: FileSource, free: list[Hashable], decision: Hashable) -> str:
    others, most = set(free) - {decision}, max(2, min(_FEW_CLASSES, source.rows // 2))
    fitting = [
        name for i, name in enumerate(source.names) if name in others and 2 <= _distinct(source.columns[i]) <= most
    ]
    if not fitting:
        return "No other column has few enough values to be the decision; `decision=None` does without one"
    # A class is nearly always at one end of a table.
    fitting[1:] = reversed(fitting[1:])
    return f"Columns that could be the decision: {listed(fitting)}"


def _distinct(cells: Cells) -> int:
    if isinstance(cells, Labels):
        return len({str(label).strip() for label in cells.labels} - BLANK)
    return len(np.setdiff1d(cells.cells[cells.cells == cells.cells], cells.missing))
