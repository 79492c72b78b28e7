"""Every reduct, the shortest ones, and the clauses that they must meet."""

import sys
from collections.abc import Hashable
from typing import Any, Literal

from roughrs import _core, _options
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Relation
from roughrs._result import setting_notes
from roughrs._table import UNSET
from roughrs._words import counted

Wanted = Literal["all", "shortest", "clauses"]

DEFAULT_LIMIT = 100_000
_MOST_PRINTED = 10
_PAST_LIMIT = {
    "all": "reducts; keep to short ones with `max_size`",
    "shortest": "shortest reducts, which no `max_size` can thin out; narrow them with `include` or `exclude`",
    "clauses": "minimal clauses; keep to short ones with `max_size`",
}


class Subsets(list[tuple[Hashable, ...]]):
    """A list of tuples of attributes. A long one prints its start and its length, and any prints its notes."""

    notes: tuple[str, ...] = ()
    """What was left out of the table, or decided about it."""

    def __repr__(self) -> str:
        return "\n".join([self._listing(), *(f"Note: {note}" for note in self.notes)])

    def _listing(self) -> str:
        if len(self) <= _MOST_PRINTED:
            return super().__repr__()
        shown = "".join(f"{subset!r},\n " for subset in self[:_MOST_PRINTED])
        return f"[{shown}... {len(self) - _MOST_PRINTED:,} more, {len(self):,} in all]"


class GaveUp(Exception):
    """The budget of `list_subsets` ran out."""


def list_subsets(
    problem: Problem,
    wanted: Wanted,
    measure: Measure | None = None,
    include: Names = (),
    max_size: int | None = None,
    limit: int = DEFAULT_LIMIT,
    progress: bool | None = None,
    budget: int = sys.maxsize,
) -> Subsets:
    """Raises `GaveUp` past `budget` steps, which take about a nanosecond each and do not depend on the threads."""
    limit = min(_options.whole_number("limit", limit, 1), sys.maxsize)
    max_size = sys.maxsize if max_size is None else min(_options.whole_number("max_size", max_size, 1), sys.maxsize)
    included = problem.lookup.positions("include", include)
    if wanted != "clauses" and len(included) > max_size:
        raise ValueError(
            f"`max_size` is {max_size}, but `include` names {counted(len(included), 'attribute')}; "
            "raise the one or shorten the other"
        )
    if callable(measure):
        raise ValueError(
            "exact reducts need a measure that pairs of rows settle, which cannot be known of a function; "
            "use dependency or granularity as the `measure`"
        )
    with Progress(progress) as show:
        found = _core.list_subsets(
            problem.core(measure), list(problem.attributes.names), wanted, included, (max_size, limit, budget), show
        )
    if found["ending"] == "budget":
        raise GaveUp
    if found["ending"] == "limit":
        raise ValueError(f"there are more than {limit:,} {_PAST_LIMIT[wanted]}, or raise `limit`")
    subsets = Subsets(found["subsets"])
    subsets.notes = (*problem.table.notes, *setting_notes(problem, problem.measure(measure), found["squashed"]))
    return subsets


@points_to_table
def all_reducts(
    data: Any,
    decision: Any = UNSET,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    max_size: int | None = None,
    limit: int = DEFAULT_LIMIT,
    include: Names = (),
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Subsets:
    """Every reduct, as a list of tuples, by size and then in column order.

    Single attributes must tell rows apart, as under `Equivalence` or a Chebyshev `Neighborhood`. The
    arguments not listed here are those of `reduce`.

    Args:
        measure: "dependency" or "granularity"; or "entropy" or "gini", if granules do not overlap or all are pure.
        max_size: List only the reducts of at most this many attributes.
        limit: Raise ValueError if there are more reducts than this.
        include: Attributes that every answer holds, needed or not.
    """
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    return list_subsets(problem, "all", measure, include, max_size, limit, progress)


@points_to_table
def shortest_reducts(
    data: Any,
    decision: Any = UNSET,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    max_size: int | None = None,
    limit: int = DEFAULT_LIMIT,
    include: Names = (),
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Subsets:
    """All the reducts of the least size, or none if that is above `max_size`. See `all_reducts`."""
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    return list_subsets(problem, "shortest", measure, include, max_size, limit, progress)


@points_to_table
def discernibility(
    data: Any,
    decision: Any = UNSET,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    max_size: int | None = None,
    limit: int = DEFAULT_LIMIT,
    include: Names = (),
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Subsets:
    """The minimal clauses: a subset decides as well as all attributes if it has one attribute of each.

    Clauses that hold an attribute of `include`, or more than `max_size` attributes, are left out. The other
    arguments are those of `all_reducts`.
    """
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    return list_subsets(problem, "clauses", measure, include, max_size, limit, progress)
