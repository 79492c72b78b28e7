"""The sets that users ask to have approximated."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from roughrs._table import Table
from roughrs._table.cells import Array, objects
from roughrs._table.sources import is_instance, is_reordered
from roughrs._words import counted, listed, quoted


def read_concept(concept: Any, table: Table) -> int | Array:
    """The code of a class, or for each row a boolean or a membership."""
    if isinstance(concept, set | frozenset) or is_instance(concept, "pandas", "Index"):
        return _rows_labelled(concept, table)
    if isinstance(concept, Mapping):
        _rows_labelled(concept, table)
        return _memberships([concept.get(label, 0.0) for label in table.index], table)
    if isinstance(concept, tuple):
        is_label = len(concept) != len(table) or concept in table._class_lookup
    else:
        is_label = not isinstance(concept, list) and np.ndim(concept) == 0
    if is_label:
        return table._class_code("concept", concept)
    if is_instance(concept, "pandas", "Series") and is_reordered(table.index, concept.index):
        raise ValueError("`concept` has the table's row labels in another order; pass `concept.reindex(data.index)`")
    return _memberships(concept, table)


def _rows_labelled(labels: Any, table: Table) -> Array:
    index = table.index
    inside: Array = index.isin(list(labels))
    if unknown := set(labels).difference(index[inside]):
        left_out = "" if table._rows is None else ", or were left out of it"
        raise ValueError(
            f"`concept` holds {listed(sorted(unknown, key=str))}, but no rows of the table have such labels{left_out}. "
            f"The labels are {listed(index, 5)}"
        )
    return inside


def _memberships(concept: Any, table: Table) -> Array:
    try:
        values = np.asarray(concept)
        if values.dtype == object:
            values = np.array(values.tolist())
    except ValueError:  # Rows of unequal length.
        values = objects(list(concept))
    if values.ndim == 1 and table._rows is not None and len(values) == table._given_rows:
        values = values[table._rows]
    if values.shape != (len(table),) or values.dtype.kind not in "biuf":
        raise ValueError(
            f"`concept` must hold a boolean or a membership for each of {counted(len(table), 'row')}, with none "
            f"missing, but has {counted(values.size, 'value')} of type {values.dtype}. Pass row labels as a set"
        )
    if values.dtype == bool:
        return values
    if len(outside := np.flatnonzero(~((values >= 0) & (values <= 1)))):
        raise ValueError(
            f"the memberships in `concept` must be from 0 to 1, but {table._describe_row(int(outside[0]))} has "
            f"{quoted(values[outside[0]])}. Pass row labels as a set"
        )
    return values.astype(np.float64)
