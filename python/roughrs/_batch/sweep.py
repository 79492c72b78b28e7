"""`sweep`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import fields, replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, get_args

from roughrs._batch.crew import LARGE_CELLS, Crew, Job, attempt
from roughrs._batch.options import OF_SEARCH, among, check_search, refuse_unknown, reusable
from roughrs._options import Lookup, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._reduction import reduce
from roughrs._relations import Fuzzy, Neighborhood, Relation
from roughrs._table import UNSET, Table, as_table

if TYPE_CHECKING:
    import pandas as pd

MAX_SETTINGS = 100_000

_FIELDS = {kind: [field.name for field in fields(kind)] for kind in get_args(Relation)}
_OF_RELATION = list(dict.fromkeys(name for names in _FIELDS.values() for name in names))
_FINDINGS = {
    "size": "Int64",
    "attributes": object,
    "value": float,
    "full_value": float,
    "dependency": float,
    "granule_size": float,
    "reached": "boolean",
    "notes": object,
    "error": object,
}


@points_to_table
def sweep(
    data: Any,
    decision: Any = UNSET,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
    client: Any = None,
    **options: Any,
) -> pd.DataFrame:
    """Reduces one table under every combination of some settings, and gives a row for each.

    Args:
        data, decision, n_jobs, progress: As for `reduce`.
        client: A `distributed.Client`, to do the work on its cluster.
        options: Options of `reduce` and fields of the relation, such as `radius`. Each is one value, or a list of
            values to try; for `include` and `exclude`, a list of lists. The last varies fastest.
    """
    import pandas as pd

    refuse_unknown(options, [*OF_SEARCH, *_OF_RELATION])
    options, table = reusable(options), as_table(data, decision, n_jobs)
    swept = {name: list(values) for name, values in options.items() if _is_swept(name, values, table._lookup)}
    if empty := [name for name, values in swept.items() if not values]:
        raise ValueError(f"`{empty[0]}` is an empty list; give at least one value to try")
    if (count := math.prod(map(len, swept.values()))) > MAX_SETTINGS:
        raise ValueError(f"the lists make {count:,} settings, and the limit is {MAX_SETTINGS:,}; try fewer values")
    settings = [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]
    searches = [attempt(_for_reduce, table, options | setting) for setting in settings]
    if all(isinstance(search, Exception) or attempt(check_search, search) for search in searches):
        check_search(_for_reduce(table, options | settings[0]))

    in_turn = any(map(callable, swept.get("measure", [options.get("measure")])))
    crew, is_large = Crew(n_jobs, client, in_turn), len(table) * len(table.attributes) >= LARGE_CELLS
    jobs = (
        Job(i, partial(_findings, search), is_large) for i, search in enumerate(searches) if isinstance(search, dict)
    )
    with Progress(progress) as show, closing(crew.work(jobs, show, "trying settings", count, table)) as finished:
        answers = dict(enumerate(searches)) | dict(finished)

    rows = [{"error": answer} if isinstance(answer, Exception) else answer for answer in answers.values()]
    columns = {name: pd.Series([setting[name] for setting in settings], dtype=object) for name in swept}
    found = {name: pd.Series([row.get(name) for row in rows], dtype=dtype) for name, dtype in _FINDINGS.items()}  # type: ignore[call-overload]
    return pd.DataFrame({name: column.infer_objects() for name, column in columns.items()} | found)


def _is_swept(name: str, values: Any, lookup: Lookup) -> bool:
    if not _is_list(values):
        return False
    if name in ("include", "exclude"):
        return any(_is_list(value) and value not in lookup for value in values)
    return True


def _is_list(values: Any) -> bool:
    is_scalar = isinstance(values, str | bytes | Mapping) or getattr(values, "ndim", 1) == 0
    return isinstance(values, Iterable) and not is_scalar


def _for_reduce(table: Table, setting: dict[str, Any]) -> dict[str, Any]:
    """The setting, with the fields of the relation put into it."""
    search, changes = among(setting, OF_SEARCH), among(setting, _OF_RELATION)
    if not changes:
        return search
    relation = search.get("relation")
    if relation is None and changes.keys() != {"missing"}:
        kind = Neighborhood if changes.keys() <= set(_FIELDS[Neighborhood]) else Fuzzy
        relation = Neighborhood(discrete="exact") if kind is Neighborhood else Fuzzy()
    relation = Problem(table, UNSET, relation, None, search.get("exclude", ()), 1).relation
    if foreign := [name for name in changes if name not in _FIELDS[type(relation)]]:
        raise ValueError(f"`{foreign[0]}` does not apply to {relation!r}; leave it out, or pass another `relation`")
    return search | {"relation": replace(relation, **changes)}


def _findings(search: dict[str, Any], table: Table, n_jobs: int | None) -> dict[str, Any]:
    result = reduce(table, **search, n_jobs=n_jobs, progress=False)
    chosen = table._lookup.positions("attributes", list(result.attributes))
    # In the classical model, so that these two compare across all settings.
    problem, quiet = Problem(table, UNSET, result.relation, None, (), n_jobs, chosen), Progress(False)
    return {
        "size": len(chosen),
        "attributes": result.attributes,
        "value": result.value,
        "full_value": result.full_value,
        "dependency": problem.core("dependency").evaluate([list(range(len(chosen)))], quiet)[0],
        "granule_size": table._average(problem.scene().counts(False, False, quiet)),
        "reached": result.reached,
        "notes": result.notes,
    }
