"""The class and the weight of each row."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughrs import _core
from roughrs._options import Lookup
from roughrs._table.cells import Array, Cells, Form, Labels, Numbers, looked_up, objects, places_in
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import FEW_CLASSES, are_infinite, are_measurements
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.limits import TooLarge
from roughrs._table.sources import Source, is_instance, is_reordered, open_columns
from roughrs._words import counted, quoted


@dataclass(frozen=True)
class Chosen:
    """The columns that an option stands for: the table's own, or those of a vector beside it."""

    source: Source
    positions: Sequence[int]
    names: Sequence[Hashable]
    """None for a column that has no name."""
    in_table: Sequence[int]


def choose_columns(option: str, value: Any, table: Source, lookup: Lookup) -> Chosen:
    if _are_names(value, table, lookup):
        positions = lookup.positions(option, value)
        return Chosen(table, positions, [table.names[position] for position in positions], positions)
    try:
        beside = open_columns(value)
    except TooLarge:
        raise
    except (TypeError, ValueError) as error:
        raise TypeError(f"`{option}` must be a column name, or an array or Series with a value for each row") from error
    beside.option = option
    if beside.rows != table.rows or not beside.names:
        raise ValueError(
            f"`{option}` has {counted(beside.rows * bool(beside.names), 'value')}, but the table has "
            f"{counted(table.rows, 'row')}; pass one value for each row, or names of columns"
        )
    if is_reordered(table.index, beside.index):
        raise ValueError(
            f"`{option}` has the table's row labels in another order. To pair rows by label, pass "
            f"`{option}.reindex(data.index)`; to pair them by position, pass `{option}.to_numpy()`"
        )
    names = [name if beside.is_named and name != "" else None for name in beside.names]
    # `reduce(frame, frame["class"])` must not find that the class decides itself.
    namesakes = [(i, lookup.position(option, name)) for i, name in enumerate(names) if name in lookup]
    in_table = [found for i, found in namesakes if _same_values(beside.column(i), table.column(found))]
    if len(in_table) == len(names):
        return Chosen(table, in_table, names, in_table)
    return Chosen(beside, range(len(names)), names, in_table)


def _are_names(value: Any, table: Source, lookup: Lookup) -> bool:
    if isinstance(value, np.ndarray):
        return False
    if isinstance(value, str | int | np.integer | set | frozenset) or value in lookup:
        return True
    if not (isinstance(value, list | tuple) or is_instance(value, "pandas", "Index")):
        return False
    if not 0 < len(value) <= len(table.names):
        return False
    known = [name for name in value if name in lookup]
    if len(known) < len(value):
        return len(value) != table.rows and any(isinstance(name, str) for name in known)
    return len(set(known)) == len(known) and (len(value) != table.rows or isinstance(known[0], str))


def _same_values(first: Cells, second: Cells) -> bool:
    """Whatever their library, type and row labels."""
    plain = Interpreter(MissingValues(()), None, False)
    blocks = [plain.as_names(cells) if isinstance(cells, Labels) else cells for cells in (first, second)]
    both = Encoded.of(zip([(0,), (1,)], blocks, strict=True), 1)
    labels = [[*both.labels(i), None] for i in range(2)]
    code_of = {label: code for code, label in enumerate(labels[1])}
    recode = np.array([code_of.get(label, -1) for label in labels[0]])
    return np.array_equal(recode[both.columns.codes(0)], both.columns.codes(1))


def read_classes(chosen: Chosen, interpreter: Interpreter, declared: Sequence[int], threads: int) -> Encoded:
    """A column for each part of the decision. Those at the `declared` positions are never measurements."""
    parts = []
    for position, name in zip(chosen.positions, chosen.names, strict=True):
        cells = chosen.source.column(position)
        if position in declared or (isinstance(cells, Labels) and cells.is_category):
            block = (
                interpreter.missing.mark(cells) if isinstance(cells, Numbers) else interpreter.as_names(_sorted(cells))
            )
            block = replace(block, form=replace(block.form or Form(), is_category=True))
            parts.append(Encoded.of([((0,), block)], threads))
        else:
            parts.append(_undeclared_classes(cells, name, interpreter, threads))
    return parts[0] if len(parts) == 1 else Encoded.join(parts)


def _undeclared_classes(cells: Cells, name: Hashable, interpreter: Interpreter, threads: int) -> Encoded:
    called = "decision" if name is None else name
    values = cells if isinstance(cells, Numbers) else interpreter.as_values(cells, called, noted=False)
    if values is not None:
        part = Encoded.of([((0,), interpreter.missing.mark(values))], threads)
        _refuse_measurement(part, name, len(values.cells), interpreter.counts)
        if isinstance(cells, Numbers) or interpreter.is_file or not has_text(cells):
            return part
    assert isinstance(cells, Labels)
    # Classes keep the caller's own labels, so text of numbers stays text.
    return Encoded.of([((0,), interpreter.as_names(_sorted(cells), are_numbers=values is not None))], threads)


def has_text(column: Labels) -> bool:
    return any(isinstance(label, str | bytes) for label in column.labels)


def _sorted(column: Labels) -> Labels:
    """The order of classes must not hang on that of the rows."""
    if column.is_category:
        return column
    try:
        order = np.argsort(column.labels)
    except TypeError:
        order = np.argsort(objects(list(map(str, column.labels))))
    return Labels(looked_up(places_in(order), column.codes), column.labels[order], is_tidy=column.is_tidy)


def _refuse_measurement(part: Encoded, name: Hashable, cells: int, counts: Array | None) -> None:
    distinct, *_, span = part.columns.summary().tolist()[0]
    if distinct <= FEW_CLASSES and math.isfinite(span):
        return
    summary, rows = part.summary(counts), cells if counts is None else int(counts.sum())
    called = "the decision" if name is None else f"the decision {quoted(name)}"
    if are_infinite(summary)[0]:
        raise ValueError(f"{called} holds an infinity; correct it, or name it in `missing_values`")
    if are_measurements(summary, rows)[0]:
        raise ValueError(
            f"{called} looks like a measurement, not classes: it has {int(summary.distinct[0]):,} different values in "
            f"{rows:,} rows. Name another column as `decision`, or cut this one into a few bands. If its "
            "values are classes, give it the dtype category or name it in `categorical`"
        )


def rows_with_a_class(parts: Encoded) -> Array | None:
    """None if all have one."""
    if not any(missing for _, missing, *_ in parts.columns.summary().tolist()):
        return None
    known = [parts.columns.codes(i) < np.int64(len(parts.columns.levels(i))) for i in range(len(parts.columns))]
    return np.flatnonzero(np.logical_and.reduce(known))


def combine(parts: Encoded, threads: int) -> Encoded:
    """One class for each combination of the parts that occurs."""
    if len(parts.columns) == 1:
        return parts
    codes = [parts.columns.codes(i) for i in range(len(parts.columns))]
    combined = np.zeros(len(codes[0]), dtype=np.int64)
    for part in codes:
        pairs = combined.astype(np.int64, copy=False) * (int(part.max()) + 1) + part
        combined = _core.Columns([(pairs[:, None], ())], threads).codes(0)
    example = np.zeros(int(combined.max()) + 1, np.intp)
    example[combined] = np.arange(len(combined))
    labels = zip(*(parts.labels(i)[part[example]] for i, part in enumerate(codes)), strict=True)
    return Encoded.of([((0,), Numbers(combined[:, None], form=Form(labels=objects(list(labels)))))], threads)


def read_weights(chosen: Chosen, interpreter: Interpreter, rows: Array | None) -> Array:
    """The weights of `rows`, or of all."""
    weights = unchecked_weights(chosen, interpreter)[slice(None) if rows is None else rows]
    bad = bad_weights(weights)
    check_weights(len(bad), bad)
    return weights


def unchecked_weights(chosen: Chosen, interpreter: Interpreter) -> Array:
    """NaN where one is missing."""
    block = chosen.source.column(chosen.positions[0]) if len(chosen.positions) == 1 else None
    if isinstance(block, Labels):
        # Integers past 64 bits may be rounded here, which only insisting allows.
        are_integers = all(type(label) is int for label in block.labels)
        block = interpreter.as_values(block, "weights", insist=are_integers, lenient=True, noted=False)
    if block is None or (block.form is not None and block.form.time is not None):
        raise TypeError('`weights` must be one column of numbers, its name, or "balanced"')
    values = block.cells[:, 0]
    return (np.where(np.isin(values, block.missing), np.nan, values) if block.missing else values).astype(np.float64)


def bad_weights(weights: Array) -> Array:
    bad: Array = weights[~(np.isfinite(weights) & (weights >= 0))]
    return bad


def check_weights(bad_rows: int, first_bad: Array) -> None:
    if bad_rows:
        raise ValueError(
            f"`weights` must be finite and not negative, which fails in {counted(bad_rows, 'row')}, "
            f"first with {first_bad[0]}; use 0 to leave a row out"
        )


def balanced_weights(classes: Array, sizes: Array | None = None) -> Array:
    """`sizes` are those of the classes in the whole table, if these are only some of its rows."""
    sizes = np.bincount(classes) if sizes is None else sizes
    weights: Array = (sizes.sum() / (len(sizes) * sizes))[classes]
    return weights
