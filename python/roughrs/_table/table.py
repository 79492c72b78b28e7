"""The table that every function works on."""

from __future__ import annotations

import enum
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from roughrs import _core, _options
from roughrs._options import Lookup, Names
from roughrs._table import decision as decisions
from roughrs._table.attributes import IS_IDENTIFIER, AttributeReader
from roughrs._table.cells import Array, Numbers
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import KINDS
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.limits import check_shape
from roughrs._table.roles import (
    asks_for_balance,
    attribute_positions,
    check_size,
    check_some_weight,
    declared_columns,
    note_on_missing_decision,
    note_on_weightless,
)
from roughrs._table.sources import Source, are_default, describe_row, open_source
from roughrs._words import counted, listed, printable, quoted

if TYPE_CHECKING:
    import pandas as pd


class Unset(enum.Enum):
    """No `decision` was passed, which is not the same as None."""

    UNSET = "unset"


UNSET = Unset.UNSET
_DECIDES, _WEIGHS = "is the decision", "holds the weights"


class Origin(NamedTuple):
    """How a table's data was read, so that further rows can be read alike."""

    names: Sequence[Hashable]
    """Of all its columns, and then of those that held the decision and the weights."""
    decision: Sequence[Hashable]
    weights: Sequence[Hashable]
    is_balanced: bool
    missing: MissingValues
    decimal: str | None
    is_file: bool
    signs: dict[Hashable, str]
    """The decimal sign of each column whose text showed one."""


class Table:
    """Attributes and a decision, encoded once for any number of calls.

    Args:
        data: A pandas, polars or Arrow table, or a 2-D array, dense or sparse.
        decision: A column name, several names, an array or Series, or None for no decision.
        categorical: Columns whose values are names, even if they look like numbers.
        numeric: Columns whose values are measurements, however few they are.
        ignore: Columns to leave out.
        weights: A weight for each row, the name of a column of them, or "balanced".
        missing_values: Values that stand for a missing cell, in any column.
        identifiers: "drop" leaves out columns that only tell rows apart; "keep" does not.
        n_jobs: Threads to encode with. None uses every core.
    """

    decision: Hashable
    """The decision's name or names, or None if it has none."""
    notes: tuple[str, ...]
    """What was left out or decided."""
    weights: Array | None
    _decision_positions: tuple[int, ...]

    def __init__(
        self,
        data: Any,
        decision: Any = UNSET,
        *,
        categorical: Names = (),
        numeric: Names = (),
        ignore: Names = (),
        weights: Any = None,
        missing_values: Any = (),
        identifiers: Literal["drop", "keep"] = "drop",
        n_jobs: int | None = None,
    ) -> None:
        _options.choice("identifiers", identifiers, ("drop", "keep"))
        threads, source = _options.threads(n_jobs), _open(data, decision)
        lookup, notes = Lookup(source.names), list(source.notes)
        as_names, as_numbers, taken = declared_columns(lookup, categorical, numeric, ignore, notes)
        check_shape(source.rows, len(source.names) - len(taken), is_sparse=source.is_sparse)
        interpreter = Interpreter(
            MissingValues(missing_values),
            source.decimal,
            source.lines is not None,
            partial(describe_row, index=source.index, lines=source.lines),
            settled_signs=source.settled_signs,
        )

        self._width, self._given_rows, self._is_named = len(source.names), source.rows, source.is_named
        # An index may share its memory with the caller's array.
        self._index = None if source.index is None or are_default(source.index) else source.index.copy(deep=True)
        self._lines = source.lines
        self._rows: Array | None = None
        self._parts: Encoded | None = None
        self.decision, self.weights = None, None
        self._missing_values, self._decision_positions = tuple(sorted(interpreter.missing.texts)), ()
        if decision is not None:
            chosen = decisions.choose_columns("decision", decision, source, lookup)
            taken.update(dict.fromkeys(chosen.in_table, _DECIDES))
            self._decision_positions = tuple(chosen.in_table)
            declared = list(as_names) if chosen.source is source else []
            notes += self._read_decision(chosen, interpreter, declared, threads)
        is_balanced = asks_for_balance(weights, lookup)
        if weights is not None and not is_balanced:
            chosen = decisions.choose_columns("weights", weights, source, lookup)
            taken.update(dict.fromkeys(chosen.in_table, _WEIGHS))
            self.weights = decisions.read_weights(chosen, interpreter, self._rows)
            check_some_weight(self.weights)

        positions = attribute_positions(self._width, taken)
        reader = AttributeReader(
            source, interpreter, as_names - set(taken), as_numbers - set(taken), self._rows, threads, notes
        )
        self._attributes, left_out = reader.read(positions, identifiers == "drop")
        self._absent = {source.names[i]: why for i, why in taken.items()} | dict.fromkeys(left_out, IS_IDENTIFIER)
        self._length = source.rows if self._rows is None else len(self._rows)
        self._origin = Origin(
            source.names,
            [source.names[i] for i, why in taken.items() if why == _DECIDES],
            [source.names[i] for i, why in taken.items() if why == _WEIGHS],
            is_balanced,
            interpreter.missing,
            source.decimal,
            interpreter.is_file,
            interpreter.signs(),
        )

        if self.weights is not None and not self.weights.all():
            notes.append(note_on_weightless(int((self.weights == 0).sum())))
            self._keep_rows(np.flatnonzero(self.weights), threads)
        if self._parts is None:
            self._classes = Encoded.of([((0,), Numbers(np.arange(self._length)[:, None]))], threads)
        else:
            self._classes = decisions.combine(self._parts, threads)
        if is_balanced:
            self.weights = decisions.balanced_weights(self._classes.columns.codes(0))
        if self.weights is not None:
            self.weights.flags.writeable = False
        self.notes = tuple(notes)

    def _read_decision(
        self, chosen: decisions.Chosen, interpreter: Interpreter, declared: list[int], threads: int
    ) -> list[str]:
        """Returns its notes."""
        self._part_names = tuple(chosen.names)
        self.decision = self._part_names if len(chosen.names) > 1 else chosen.names[0]
        self._parts = decisions.read_classes(chosen, interpreter, declared, threads)
        self._rows = decisions.rows_with_a_class(self._parts)
        if self._rows is None:
            return []
        note = note_on_missing_decision(self.decision, len(self._rows), chosen.source.rows)
        self._parts = self._parts.select_rows(self._rows, threads)
        return [note]

    def _keep_rows(self, rows: Array, threads: int) -> None:
        self._attributes = replace(self._attributes, encoded=self._attributes.encoded.select_rows(rows, threads))
        self._parts = None if self._parts is None else self._parts.select_rows(rows, threads)
        self.weights = None if self.weights is None else self.weights[rows]
        self._rows, self._length = rows if self._rows is None else self._rows[rows], len(rows)

    def __len__(self) -> int:
        return self._length

    @property
    def attributes(self) -> tuple[Hashable, ...]:
        return tuple(self._attributes.names)

    @property
    def kinds(self) -> dict[Hashable, str]:
        """For each attribute: "nominal", "discrete" or "continuous"."""
        return {name: KINDS[kind] for name, kind in zip(self.attributes, self._attributes.kinds.tolist(), strict=True)}

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """The decision's values, in order. With no decision each row is a class, named by its label."""
        return tuple(self.index if self._parts is None else self._classes.labels(0))

    @property
    def index(self) -> pd.Index[Any]:
        """The label of each row: a pandas table's own, else its position in the data."""
        import pandas as pd

        if self._index is None:
            return pd.RangeIndex(len(self)) if self._rows is None else pd.Index(self._rows)
        return self._index.copy() if self._rows is None else self._index[self._rows]

    def to_frame(self) -> pd.DataFrame:
        """The attributes and the decision as they were understood, less whatever was left out."""
        import pandas as pd

        columns = {name: self._attributes.encoded.values(i) for i, name in enumerate(self.attributes)}
        if self._parts is not None:
            columns |= {name: self._parts.values(i) for i, name in enumerate(self._decision_columns())}
        return pd.DataFrame(columns, index=self.index)

    def _decision_columns(self) -> list[Hashable]:
        """A name for each part of the decision, which no attribute has."""
        taken, names = set(self._attributes.names), []
        for name in () if self._parts is None else self._part_names:
            name = "decision" if name is None else name
            while name in taken or name in names:
                name = f"{name}_"
            names.append(name)
        return names

    def __repr__(self) -> str:
        return "\n".join([self._summary(), *(f"Note: {note}" for note in self.notes)])

    def _summary(self) -> str:
        counts = Counter(self._attributes.kinds.tolist())
        kinds = ", ".join(f"{counts[i]:,} {kind}" for i, kind in enumerate(KINDS) if counts[i])
        attributes = counted(len(self._attributes.names), "attribute") + (f" ({kinds})" if kinds else "")
        decision = "no decision"
        if self._parts is not None:
            name = "" if self.decision is None else f" {printable(quoted(self.decision))}"
            decision = (
                f"decision{name} with {counted(len(self.classes), 'class', 'classes')}: {listed(self.classes, 6)}"
            )
        return f"Table of {counted(len(self), 'row')} and {attributes}; {decision}"

    def _describe_row(self, row: int) -> str:
        return describe_row(row if self._rows is None else int(self._rows[row]), self._index, self._lines)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._attributes.names, self._absent)

    @cached_property
    def _class_lookup(self) -> Lookup:
        return Lookup(self.classes)

    @cached_property
    def _class_count(self) -> int:
        return len(self._classes.columns.levels(0))

    def _relative_weights(self, rows: Array | slice = slice(None)) -> Array | None:
        """Of `rows`, the heaviest at 1. As they come, their sums and products might overflow or underflow."""
        return None if self.weights is None else self.weights[rows] / self.weights[rows].max()

    def _average(self, values: Array) -> Any:
        """Over the rows, which run along the last axis."""
        return np.average(values, axis=-1, weights=self._relative_weights())

    def _class_code(self, option: str, label: object) -> int:
        if label not in self._class_lookup:
            raise ValueError(
                f"`{option}` is {quoted(label)}, which is not a class. The classes are {listed(self.classes)}"
            )
        return self._class_lookup.position(option, label)

    @cached_property
    def _decision(self) -> _core.Decision:
        return _core.Decision(self._classes.columns, self.weights)

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, so that the parts of a copy may be replaced."""
        cached = ("_lookup", "_class_lookup", "_class_count", "_decision")
        return {name: value for name, value in vars(self).items() if name not in cached}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self.weights is not None:
            self.weights.flags.writeable = False


def _open(data: Any, decision: Any) -> Source:
    if isinstance(data, Table):
        raise TypeError("the data is a Table already, with its decision; pass it alone, or start from its `to_frame()`")
    source = open_source(data)
    if decision is UNSET:
        raise TypeError("`decision` is needed: a column name, an array of classes, or None if the table has none")
    check_size(source)
    return source


def as_table(data: Any, decision: Any, n_jobs: int | None) -> Table:
    return data if isinstance(data, Table) and decision is UNSET else Table(data, decision, n_jobs=n_jobs)
