"""Reading a new table as the one that the rules were made from, whatever its own cells suggest."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from roughrs import _core, _options
from roughrs._cuts import intervals_of
from roughrs._files import FileSource, ReadOptions, open_file, to_table
from roughrs._files.variants import respelled
from roughrs._options import Lookup
from roughrs._rules.coded import Scale
from roughrs._table import UNSET, Table
from roughrs._table.cells import Array
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import NOMINAL
from roughrs._table.sources import Source, open_source
from roughrs._table.spelling import MONTH_FIRST, plain_number, read_dates, to_numbers
from roughrs._words import counted, listed, quoted

HOLDINGS = ("names", "numbers", "dates", "durations")


class Column(NamedTuple):
    name: Hashable
    position: int
    holds: str
    merges_variants: bool
    """Whether it came from a file, in which spellings such as Yes and YES are one value."""
    decimal_comma: bool = False
    """Whether its numbers were text with decimal commas, so that 1,000 is one."""


def holding(table: Table, attribute: int) -> str:
    if table._attributes.kinds[attribute] == NOMINAL:
        return "names"
    form = table._attributes.encoded.forms.get(attribute)
    return "numbers" if form is None or form.time is None else "dates" if form.time.kind == "M" else "durations"


class Reading(NamedTuple):
    table: Table
    rows: _core.CodedRows


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    """Those that the rules use."""
    is_named: bool
    width: int
    decision_positions: tuple[int, ...]
    missing_values: tuple[str, ...]

    def open(self, data: Any) -> Source:
        if isinstance(data, str) or hasattr(data, "__fspath__") or hasattr(type(data), "read"):
            return open_file(data, ReadOptions(expects_header=self.is_named))
        return open_source(data)

    def read(
        self, data: Any, scales: Sequence[Scale], n_jobs: int | None, decision: Any = None, weights: Any = None
    ) -> Reading:
        if isinstance(data, Table):
            table, names = data, self._find(data.attributes, True)
        else:
            source = self.open(data)
            names = self._find(source.names, source.is_named)
            table = self._table(source, names, decision, weights, n_jobs)
        attributes = [table._lookup.position("the rules", name) for name in names]
        encoded, new_codes = table._attributes.encoded, []
        for column, name, attribute, scale in zip(self.columns, names, attributes, scales, strict=True):
            found = holding(table, attribute)
            if column.holds not in ("names", found) and len(encoded.columns.levels(attribute)):
                raise ValueError(
                    f"column {quoted(name)} holds {found}, but held {column.holds} when the rules were made; convert it"
                )
            new_codes.append(_new_codes(encoded, attribute, scale, column.merges_variants))
        rows = _core.CodedRows(encoded.columns.take(attributes), new_codes, len(table), _options.threads(n_jobs))
        return Reading(table, rows)

    def _find(self, names: Sequence[Hashable], is_named: bool) -> list[Hashable]:
        """What the new table calls each column: by name where both have names, else by position."""
        if is_named and (self.is_named or not any(isinstance(name, str) for name in names)):
            found = {str(name): name for name in names} | {name: name for name in names}
            own = [column.name if column.name in found else str(column.name) for column in self.columns]
            if lacking := [column.name for column, name in zip(self.columns, own, strict=True) if name not in found]:
                raise ValueError(f"the data has no column {listed(lacking)}; pass a table with the rules' columns")
            return [found[name] for name in own]
        gone = () if len(names) == self.width else self.decision_positions
        if len(names) != self.width - len(gone):
            raise ValueError(
                f"the data has {counted(len(names), 'column')}, but the rules' table had {self.width:,}; "
                "without names, all columns but the decision must be there, in the same order"
            )
        return [names[column.position - sum(place < column.position for place in gone)] for column in self.columns]

    def _table(self, source: Source, names: list[Hashable], decision: Any, weights: Any, n_jobs: int | None) -> Table:
        # A table needs an attribute, even for rules that use none.
        holds = {name: column.holds for column, name in zip(self.columns, names, strict=True)}
        lookup, is_file = Lookup(source.names), isinstance(source, FileSource)
        roles = [name for role in (decision, weights) for name in _as_names(role, lookup)]
        holds = holds or dict.fromkeys([name for name in source.names if name not in roles][:1], "names")
        options: dict[str, Any] = {
            "categorical": [name for name in holds if holds[name] == "names"],
            "numeric": [name for name in holds if holds[name] != "names"],
            "ignore": [name for name in source.names if name not in holds and name not in roles],
            "weights": weights,
            "missing_values": self.missing_values,
            "identifiers": "keep",
            "n_jobs": n_jobs,
        }
        source.settled_signs = {
            name: "," for column, name in zip(self.columns, names, strict=True) if column.decimal_comma and not is_file
        }
        make: Any = to_table if is_file else Table
        table: Table = make(source, decision, **options)
        if guess := next((note for note in table.notes if MONTH_FIRST in note), None):
            raise ValueError(f"a prediction cannot rest on this guess: {guess} Write the dates as 2024-12-31")
        return table

    def decision_in(self, source: Source, decision: Hashable) -> Any:
        """The columns of `source` that hold the decision, or UNSET."""
        if not (source.is_named and self.is_named):
            is_there = self.decision_positions and len(source.names) == self.width
            return {source.names[i] for i in self.decision_positions} if is_there else UNSET
        lookup = Lookup(source.names)
        names = [decision] if decision in lookup or not isinstance(decision, tuple) else list(decision)
        return names if all(name in lookup for name in names) else UNSET


def _as_names(role: Any, lookup: Lookup) -> list[Hashable]:
    if isinstance(role, list | tuple | set) and role not in lookup:
        return list(role) if len(role) < len(lookup.names) and all(name in lookup for name in role) else []
    return [role] if role is not None and role in lookup else []


def _new_codes(encoded: Encoded, attribute: int, scale: Scale, merges_variants: bool) -> Array:
    """For each of a column's own codes, that on the `scale`."""
    if scale.are_cuts:
        codes = intervals_of(encoded.levels(attribute), scale.values)
    else:
        labels = encoded.labels(attribute)
        codes = places_among(scale.values, respelled(labels, scale.values) if merges_variants else labels)
    return np.append(codes, scale.missing).astype(np.uint32)


def places_among(known: Sequence[Hashable], labels: Iterable[Hashable]) -> Array:
    """Where each label is in `known`, else its length. Text finds the value that it spells: a file has no types."""
    exact = {value: i for i, value in enumerate(known)}
    typed = {_meaning(value): i for i, value in enumerate(known) if not isinstance(value, str)}
    texts: dict[Hashable, int] = {}

    def place(label: Hashable) -> int:
        if label in exact:
            return exact[label]
        if isinstance(label, str):
            return exact.get(label.strip(), typed.get(_meaning(label), len(known)) if typed else len(known))
        if not texts:
            texts.update({_meaning(value): i for i, value in enumerate(known) if isinstance(value, str)})
        return typed.get(meaning := _meaning(label), texts.get(meaning, len(known)))

    return np.array([place(label) for label in labels], dtype=np.intp)


def _meaning(value: Hashable) -> Hashable:
    if isinstance(value, tuple):
        return tuple(map(_meaning, value))
    if isinstance(value, Real) and not isinstance(value, np.timedelta64):
        return value
    text = str(value).strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if (number := plain_number(text)) is not None:
        meaning: Hashable = to_numbers([number]).tolist()[0]
        return meaning
    dates = read_dates([text]).values
    return str(np.datetime_as_string(dates[0], unit="auto")) if len(dates) else text
