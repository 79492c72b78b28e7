"""Which columns and rows take part in a table, and the words for those that do not."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

from roughrs._options import Lookup, Names
from roughrs._table.cells import Array
from roughrs._table.limits import check_sides
from roughrs._table.sources import Source
from roughrs._words import counted, listed, quoted, warn


def check_size(source: Source) -> None:
    if not source.rows or not source.names:
        raise ValueError(
            f"the table is empty: it has {counted(source.rows, 'row')} and {counted(len(source.names), 'column')}. "
            "Check how it was loaded or filtered"
        )
    check_sides(source.rows, len(source.names))


def declared_columns(
    lookup: Lookup, categorical: Names, numeric: Names, ignore: Names, notes: list[str]
) -> tuple[set[int], set[int], dict[int, str]]:
    """The positions that each option names; those of `ignore` with why they are no attributes."""
    as_names, as_numbers = (
        set(lookup.positions("categorical", categorical)),
        set(lookup.positions("numeric", numeric)),
    )
    if both := as_names & as_numbers:
        raise ValueError(
            f"{listed([lookup.names[i] for i in both])} is in both `categorical` and `numeric`; choose one"
        )
    taken = dict.fromkeys(lookup.positions("ignore", ignore), "is in `ignore`")
    if taken:
        notes.append(f"Left out {listed([lookup.names[i] for i in taken])}, as asked.")
    return as_names, as_numbers, taken


def asks_for_balance(weights: Any, lookup: Lookup) -> bool:
    is_balanced = isinstance(weights, str) and weights == "balanced"
    if isinstance(weights, str) and not is_balanced and weights not in lookup:
        raise ValueError(f'`weights` is {quoted(weights)}, neither "balanced" nor a column: {listed(lookup.names)}')
    return is_balanced


def attribute_positions(width: int, taken: Collection[int]) -> Sequence[int]:
    rest = width - len(taken)
    positions = range(rest) if min(taken, default=rest) == rest else [i for i in range(width) if i not in taken]
    if not positions:
        raise ValueError("the table has no attributes besides its decision and what is left out; add a column")
    return positions


def note_on_missing_decision(decision: Hashable, rows: int, given_rows: int) -> str:
    """It is a warning too."""
    called = "the decision" if decision is None else f"the decision {quoted(decision)}"
    if not rows:
        raise ValueError(f"{called} is missing in every row; name another column as `decision`")
    note = f"Left out {counted(given_rows - rows, 'row')} where {called} is missing."
    warn(note)
    return note


def check_some_weight(weights: Array) -> None:
    if not weights.any():
        raise ValueError("`weights` are all 0, which leaves no rows; give some row a weight")


def note_on_weightless(rows: int) -> str:
    return f"Left out {counted(rows, 'row')} of weight 0."
