"""Each way to choose attributes, as a function from a table to their places among its attributes."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from roughrs import _core, _options
from roughrs._compare.classifiers import fit, input_for, labels_of
from roughrs._compare.naming import by_name, seeded
from roughrs._measures import name_of
from roughrs._models import Model
from roughrs._relations import Relation
from roughrs._result import Reduct
from roughrs._table import Table
from roughrs._words import listed, quoted
from roughrs.estimators import ReductSelector

Method = Callable[[Table], list[int]]
_OF_TABLE = ("categorical", "numeric", "ignore", "missing_values", "identifiers")


def name_methods(methods: Any, seed: int, n_jobs: int | None) -> dict[Hashable, Method]:
    if methods is None:
        methods = {"reduct": {}}
    elif isinstance(methods, Mapping) and set(methods) <= set(ReductSelector().get_params()):
        methods = [methods]
    return {name: _method(given, seed, n_jobs) for name, given in by_name("methods", methods, _name).items()}


def _name(method: Any) -> str:
    if isinstance(method, Mapping):
        return ", ".join(f"{option}={value!r}" for option, value in method.items()) or "reduct"
    return "all" if method is None else name_of(method) if isinstance(method, str) or callable(method) else repr(method)


def _method(given: Any, seed: int, n_jobs: int | None) -> Method:
    if given is None:
        return lambda table: list(range(len(table.attributes)))
    if isinstance(given, str):
        given = {"measure": _options.choice("methods", given, _core.MEASURES)}
    elif isinstance(given, Relation | Model):
        given = {"relation" if isinstance(given, Relation) else "model": given}
    if isinstance(given, Mapping):
        given = ReductSelector(random_state=None).set_params(**given)
    if isinstance(given, ReductSelector):
        default = ReductSelector()
        for option in _OF_TABLE:
            if not np.array_equal(getattr(given, option), getattr(default, option)):
                raise ValueError(f"`{option}` would change the baselines' table too; pass a Table made with it")
        selector = seeded(given, seed).set_params(progress=False, n_jobs=given.n_jobs or n_jobs)
        return partial(_by_function, lambda table: [name for one in selector._search(table) for name in one.attributes])
    if isinstance(given, Pipeline) or (hasattr(given, "get_support") and not isinstance(given, type)):
        return partial(_by_selector, seeded(given, seed))
    if callable(given) and not isinstance(given, type):
        return partial(_by_function, given)
    raise TypeError(
        f"`methods` cannot hold {quoted(given)}; pass a measure's name, a relation, a model, a dict of options, "
        "a selector or a function. The options are " + ", ".join(ReductSelector().get_params())
    )


def _by_function(function: Callable[[Table], Any], table: Table) -> list[int]:
    found = function(table)
    return sorted(table._lookup.positions("methods", list(found.attributes) if isinstance(found, Reduct) else found))


def _by_selector(selector: Any, table: Table) -> list[int]:
    selector, rows, places = clone(selector), np.arange(len(table)), range(len(table.attributes))
    data = input_for(selector, table, places, rows, one_each=True)
    fit(selector, data[rows], labels_of(table)[table._classes.columns.codes(0)], table.weights)
    place_of = dict(zip(getattr(selector, "feature_names_in_", [f"x{i}" for i in places]), places, strict=True))
    kept = selector.get_feature_names_out()
    if made := [name for name in kept if name not in place_of]:
        raise ValueError(f"`methods` must choose among the attributes, but one made the new columns {listed(made)}")
    return sorted(place_of[name] for name in kept)
