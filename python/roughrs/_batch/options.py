"""Sorting a batch's options, and refusing a bad one before any table is touched."""

import difflib
import inspect
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from roughrs._files import ReadOptions, read_table
from roughrs._files.text import check_encoding
from roughrs._models import Losses
from roughrs._reduction import reduce
from roughrs._relations import Neighborhood
from roughrs._table import Table
from roughrs._words import listed


def _keywords(function: Any) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [
        each.name for each in parameters if each.kind is each.KEYWORD_ONLY and each.name not in ("n_jobs", "progress")
    ]


OF_SEARCH, OF_TABLE = _keywords(reduce), _keywords(Table)
OF_FILE = [name for name in _keywords(read_table) if name not in OF_TABLE]


def among(options: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def refuse_unknown(options: Iterable[str], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else f"There are {listed(known, 40)}"
            raise TypeError(f"there is no option `{name}`. {hint}")


def reusable(options: Mapping[str, Any]) -> dict[str, Any]:
    """An iterator of names would be used up by the first table."""
    return {name: list(value) if hasattr(value, "__next__") else value for name, value in options.items()}


def trial_table() -> Table:
    """A table that suits every relation, model and measure, so that whatever fails on it is an option's fault."""
    classes = np.arange(6) % 3
    return Table(classes[:, None], classes)


def check_search(options: Mapping[str, Any]) -> None:
    """Tries the options of `reduce`, less those that name a table's own columns or classes."""
    general = {name: value for name, value in options.items() if name not in ("include", "exclude")}
    relation, model = general.get("relation"), general.get("model")
    if isinstance(relation, Neighborhood) and isinstance(relation.radius, Mapping):
        general["relation"] = replace(relation, radius=max(relation.radius.values(), default=0))
    if isinstance(model, Losses):
        general["model"] = replace(model, positive=None)
    if callable(general.get("measure")):
        general["measure"] = None
    general["progress"] = False
    reduce(trial_table(), **general)


def check_reading(options: Mapping[str, Any]) -> None:
    """Tries the options of `read_table`, likewise."""
    ReadOptions(**among(options, [field.name for field in fields(ReadOptions)]))
    check_encoding(options.get("encoding"))
    Table(np.eye(2), None, **among(options, ("identifiers", "missing_values")))
