"""The class and the weight of each row."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughrs._options import Lookup
from roughrs._table.cells import Array, Form, Labels, Numbers, objects
from roughrs._table.encoded import Encoded
from roughrs._table.labels import Interpreter
from roughrs._table.sources import Source, is_instance, open_columns
from roughrs._table.spelling import NO_NUMBER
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
    except (TypeError, ValueError) as error:
        raise TypeError(f"`{option}` must be a column name, or an array or Series with a value for each row") from error
    if beside.rows != table.rows or not beside.names:
        raise ValueError(
            f"`{option}` has {counted(beside.rows * bool(beside.names), 'value')}, but the table has "
            f"{counted(table.rows, 'row')}; pass one value for each row"
        )
    own, other = table.index, beside.index
    if own is not None and other is not None and not own.equals(other) and set(own) == set(other):
        raise ValueError(
            f"`{option}` has the table's row labels in another order. To pair rows by label, pass "
            f"`{option}.reindex(data.index)`; to pair them by position, pass `{option}.to_numpy()`"
        )
    names = [name if beside.is_named and name not in ("", 0) else None for name in beside.names]
    # `reduce(frame, frame["class"])` must not find that the class decides itself.
    namesakes = [(i, lookup.position(option, name)) for i, name in enumerate(names) if name in lookup]
    in_table = [found for i, found in namesakes if _same_values(beside.select([i]), table.select([found]))]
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


def _same_values(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first.equals(second))


def read_classes(chosen: Chosen, interpreter: Interpreter, declared: Sequence[int], threads: int) -> Encoded:
    """A column for each part of the decision. Those at the `declared` positions are never measurements."""
    parts = []
    for position, name in zip(chosen.positions, chosen.names, strict=True):
        cells = chosen.source.column(position)
        is_declared = position in declared or (isinstance(cells, Labels) and cells.is_category)
        values = cells if isinstance(cells, Numbers) else None
        if isinstance(cells, Labels) and not is_declared:
            values = replace(interpreter, notes=[]).as_values(cells, "decision" if name is None else name)
        if values is not None:
            values = interpreter.missing.mark(values)
        if values is not None and not is_declared:
            part = Encoded.of([((0,), values)], threads)
            _refuse_measurement(part, name, chosen.source.rows)
            if isinstance(cells, Numbers) or interpreter.is_file or not _has_text(cells):
                parts.append(part)
                continue
        if isinstance(cells, Labels):
            # Classes keep the caller's own labels, so text of numbers stays text.
            values = interpreter.as_names(_sorted(cells), NO_NUMBER if values is not None else frozenset())
        assert values is not None
        parts.append(Encoded.of([((0,), values)], threads))
    return Encoded.join(parts)


def _has_text(column: Labels) -> bool:
    return any(isinstance(label, str) for label in column.labels)


def _sorted(column: Labels) -> Labels:
    """The order of classes must not hang on that of the rows."""
    if column.is_category:
        return column
    order = np.argsort(column.labels.astype(str))
    with contextlib.suppress(TypeError):
        order = np.argsort(column.labels)
    return Labels(np.append(np.argsort(order), -1)[column.codes], column.labels[order])


def _refuse_measurement(part: Encoded, name: Hashable, rows: int) -> None:
    distinct, missing, whole, least, greatest, _ = part.columns.summary()[0].tolist()
    called = "the decision" if name is None else f"the decision {quoted(name)}"
    if least == -np.inf or greatest == np.inf:
        raise ValueError(f"{called} holds an infinity; correct it, or name it in `missing_values`")
    if distinct > 20 and (not whole or rows - missing < 5 * distinct):
        raise ValueError(
            f"{called} looks like a measurement, not classes: it has {int(distinct):,} different values in "
            f"{rows:,} rows. Name another column as `decision`, or cut this one into a few bands. If its "
            "values are classes, give it the dtype category or name it in `categorical`"
        )


def rows_with_a_class(parts: Encoded) -> Array | None:
    """None if all have one."""
    if not parts.columns.summary()[:, 1].any():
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
        _, first, combined = np.unique(combined * (int(part.max()) + 1) + part, return_index=True, return_inverse=True)
    labels = zip(*(parts.labels(i)[part[first]] for i, part in enumerate(codes)), strict=True)
    return Encoded.of([((0,), Numbers(combined[:, None], form=Form(labels=objects(list(labels)))))], threads)


def read_weights(chosen: Chosen, interpreter: Interpreter, rows: Array | None) -> Array:
    """The weights of `rows`, or of all."""
    cells = chosen.source.column(chosen.positions[0]) if len(chosen.positions) == 1 else None
    block = replace(interpreter, notes=[]).as_values(cells, "weights") if isinstance(cells, Labels) else cells
    if block is None or (block.form is not None and block.form.time is not None):
        raise TypeError('`weights` must be one column of numbers, its name, or "balanced"')
    values = block.cells[slice(None) if rows is None else rows, 0]
    weights = np.where(np.isin(values, block.missing), np.nan, values).astype(np.float64)
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise ValueError(
            f"`weights` must be finite and not negative, but {counted(len(bad), 'row')} of them "
            f"{'is' if len(bad) == 1 else 'are'} not, the first being {weights[bad[0]]}; use 0 to leave a row out"
        )
    if not weights.any():
        raise ValueError("`weights` are all 0, which leaves no rows; give some row a weight")
    return weights


def balanced_weights(classes: Array) -> Array:
    sizes = np.bincount(classes)
    weights: Array = (len(classes) / (len(sizes) * sizes))[classes]
    return weights
