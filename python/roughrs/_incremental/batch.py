"""Reading further rows and columns in the way that the first table was read."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roughrs._incremental.history import History
from roughrs._incremental.labels import check_distinct
from roughrs._incremental.vocabulary import VALUES, Column
from roughrs._options import Lookup, Names
from roughrs._table import Table
from roughrs._table import decision as decisions
from roughrs._table.attributes import IS_IDENTIFIER, AttributeReader, Attributes
from roughrs._table.cells import Array, Cells, Numbers
from roughrs._table.encoded import Encoded
from roughrs._table.labels import Interpreter
from roughrs._table.limits import check_shape
from roughrs._table.roles import declared_columns
from roughrs._table.sources import Source, are_default, describe_row, is_instance, open_columns, open_source
from roughrs._table.spelling import MONTH_FIRST
from roughrs._words import counted, listed, quoted, warn


class Batch(NamedTuple):
    codes: Array
    """As in `Change`."""
    weights: Array | None
    kept: Array
    """Marks the rows that have a class and some weight. Only those are in `codes` and `weights`."""
    signs: dict[Hashable, str]
    """As in `Origin`, now that these rows have been read too."""


def open_rows(data: Any) -> Source:
    source = open_source(data.to_frame() if isinstance(data, Table) else data)
    check_shape(source.rows, len(source.names), is_sparse=source.is_sparse)
    return source


def read_rows(history: History, source: Source, decision: Any, weights: Any, threads: int) -> Batch:
    table, width = history.first, len(history.first._attributes.names)
    lookup, interpreter = _match_columns(table, source, decision, weights), _interpreter(table, source)
    places = [lookup.position("data", name) for name in table._attributes.names]
    place_of = {position: i for i, position in enumerate(places)}
    chosen = _choose_decision(table, source, lookup, decision)

    def blocks() -> Iterator[tuple[Sequence[int], Numbers]]:
        for run, cells in source.blocks(sorted(places)):
            own = [place_of[position] for position in run]
            if isinstance(cells, Numbers) or len(run) == 1 or all(history.columns[i].holds == "text" for i in own):
                yield own, _numbers(history.columns[own[0]], cells, interpreter)
            else:
                yield from (((i,), _numbers(history.columns[i], source.column(places[i]), interpreter)) for i in own)
        for i, position in enumerate(chosen.positions if chosen else (), width):
            assert chosen is not None
            yield (i,), _numbers(history.columns[i], chosen.source.column(position), interpreter)

    encoded = Encoded.of(blocks(), threads)
    if guess := next((note for note in interpreter.notes() if MONTH_FIRST in note), None):
        raise ValueError(f"{guess} That may not be how the earlier rows were read; convert the text to dates first")
    codes = np.empty((len(history.columns), source.rows), dtype=np.uint32)
    for i, vocabulary in enumerate(history.vocabularies):
        vocabulary.codes(encoded.levels(i)).take(encoded.columns.codes(i), out=codes[i], mode="clip")

    kept = np.ones(source.rows, dtype=bool)
    for part, vocabulary in zip(codes[width:], history.vocabularies[width:], strict=True):
        kept &= part != vocabulary.missing
    if not kept.all():
        warn(f"Left out {counted(int((~kept).sum()), 'row')} where the decision is missing.")
    read = _read_weights(table, source, lookup, weights, interpreter, np.flatnonzero(kept))
    if read is not None:
        kept[kept], read = read > 0, read[read > 0]
    narrow = codes.astype(np.min_scalar_type(codes.max(initial=0)))
    return Batch(narrow if kept.all() else narrow[:, kept], read, kept, interpreter.signs())


def _interpreter(table: Table, source: Source) -> Interpreter:
    origin, row_name = table._origin, partial(describe_row, index=source.index, lines=None)
    return Interpreter(origin.missing, origin.decimal, False, row_name, settled_signs=origin.signs)


def _numbers(column: Column, cells: Cells, interpreter: Interpreter) -> Numbers:
    if isinstance(cells, Numbers):
        return interpreter.missing.mark(cells)
    if column.holds not in VALUES:
        return interpreter.as_names(cells, are_numbers=column.holds == "numbered names" and not column.is_category)
    way_out = "start again from a Table that names the column in `categorical`"
    values = interpreter.as_values(cells, column.name, insist=True, way_out=way_out)
    assert values is not None
    return interpreter.missing.mark(values)


def _match_columns(table: Table, source: Source, decision: Any, weights: Any) -> Lookup:
    """By name where both have names, else by position."""
    origin, attributes = table._origin, table._attributes.names
    if not source.is_named or not (table._is_named or set(attributes) <= set(source.names)):
        beside = {*(() if decision is None else origin.decision), *(() if weights is None else origin.weights)}
        names = origin.names if len(source.names) == len(origin.names) else [n for n in origin.names if n not in beside]
        if len(names) != len(source.names):
            raise ValueError(
                f"the new rows have {counted(len(source.names), 'column')}, but the table has {len(names):,}; "
                "without names, columns must be in the same places"
            )
        source.names = names
    given = set(source.names)
    if lacking := [name for name in attributes if name not in given]:
        raise ValueError(f"the new rows have no column {listed(lacking)}; give them every attribute of the table")
    known = {*origin.names, *table._decision_columns(), *Lookup(source.names).each(_if_name(decision, weights))}
    if unknown := [name for name in source.names if name not in known]:
        raise ValueError(f"the table has no column {listed(unknown)}; drop it, or call `add_attributes` first")
    return Lookup(source.names)


def _if_name(*options: Any) -> list[Hashable]:
    return [option for option in options if isinstance(option, str)]


def _choose_decision(table: Table, source: Source, lookup: Lookup, decision: Any) -> decisions.Chosen | None:
    if table._parts is None:
        if decision is not None:
            raise ValueError("the table has no decision, so new rows can have none; leave `decision` out")
        return None
    names = table._decision_columns()
    if decision is None:
        if lacking := [name for name in names if name not in lookup]:
            raise ValueError(f"the new rows have no column {listed(lacking)}; add it, or pass classes as `decision`")
        positions = [lookup.position("decision", name) for name in names]
        return decisions.Chosen(source, positions, names, positions)
    chosen = decisions.choose_columns("decision", decision, source, lookup)
    if len(chosen.positions) != len(names):
        raise ValueError(f"`decision` has {counted(len(chosen.positions), 'column')}, but needs {listed(names)}")
    if set(chosen.names) != set(names):
        return chosen
    return replace(chosen, positions=[chosen.positions[list(chosen.names).index(name)] for name in names])


def _read_weights(
    table: Table, source: Source, lookup: Lookup, weights: Any, interpreter: Interpreter, rows: Array
) -> Array | None:
    if table.weights is None or table._origin.is_balanced:
        if weights is not None:
            raise ValueError("the table's rows have no weights of their own, so new rows can have none; drop `weights`")
        return None
    if weights is None and (weights := next((name for name in table._origin.weights if name in lookup), None)) is None:
        column = "".join(f"add the column {quoted(name)}, or " for name in table._origin.weights)
        raise ValueError(f"the table's rows have weights, so new rows need them too; {column}pass `weights`")
    return decisions.read_weights(decisions.choose_columns("weights", weights, source, lookup), interpreter, rows)


def with_attributes(table: Table, data: Any, categorical: Names, numeric: Names, threads: int) -> Table:
    """`table` with the columns of `data` after its own."""
    is_series = is_instance(data, "pandas", "Series") or is_instance(data, "polars", "Series")
    source = open_columns(data) if is_series or getattr(data, "ndim", 2) == 1 else open_rows(data)
    origin, old = table._origin, table._attributes
    if not source.is_named or list(source.names) in ([None], [""]):
        source.names, source.is_named = range(table._width, table._width + len(source.names)), False
    taken = {*origin.names, *table._decision_columns()}
    if repeated := [name for name in source.names if name in taken]:
        raise ValueError(f"the table has a column {listed(repeated)} already; rename it, or use `update_rows`")
    if not source.names:
        return table
    lookup, notes = Lookup(source.names), list(table.notes)
    check_shape(len(table), table._width + len(source.names))
    as_names, as_numbers, _ = declared_columns(lookup, categorical, numeric, (), notes)
    rows, interpreter = _rows_for(table, source), _interpreter(table, source)
    reader = AttributeReader(source, interpreter, as_names, as_numbers, rows, threads, notes)
    new, left_out = reader.read(range(len(source.names)), True)

    wider = copy.copy(table)
    wider._attributes = Attributes(
        (*old.names, *new.names),
        [*old.positions, *(table._width + position for position in new.positions)],
        Encoded.join([old.encoded, new.encoded]),
        np.concatenate([old.kinds, new.kinds]),
        np.concatenate([old.fractions, new.fractions]),
    )
    wider._origin = origin._replace(names=[*origin.names, *source.names], signs=interpreter.signs())
    wider._width, wider.notes = len(wider._origin.names), tuple(notes)
    wider._absent = table._absent | dict.fromkeys(left_out, IS_IDENTIFIER)
    return wider


def _rows_for(table: Table, source: Source) -> Array | None:
    """The source's row for each of the table's, unless they pair by position."""
    lacking = None
    if source.index is not None:
        check_distinct(source.index)
        rows: Array = source.index.to_flat_index().get_indexer(table.index.to_flat_index())
        if (rows >= 0).all():
            return rows
        lacking = table.index[rows < 0]
    if are_default(source.index) and source.rows == len(table):
        return None
    if lacking is not None:
        raise ValueError(
            f"the new attributes have no row labelled {listed(lacking)}; give them one for each of `index`"
        )
    raise ValueError(
        f"the new attributes have {counted(source.rows, 'row')}, but the table has {len(table):,}; pass one for each"
    )
