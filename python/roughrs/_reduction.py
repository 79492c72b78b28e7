"""Reducts, and questions about subsets of attributes.

Every function takes a `Table`, or data and a decision as `Table` takes them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from roughrs import _options
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Relation
from roughrs._result import Reduct, describe
from roughrs._table import UNSET

if TYPE_CHECKING:
    import pandas as pd


@points_to_table
def reduce(
    data: Any,
    decision: Any = UNSET,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    tolerance: float = 0.0,
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    start: Literal["empty", "core"] = "empty",
    sample: int | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Reduct:
    """Finds a few attributes that decide as well as all of them, of which none can be spared.

    Args:
        data: A `Table`, a pandas, polars or Arrow table, or a 2-D array.
        decision: A column name, several names, an array or Series, or None. A `Table` has its own.
        relation: When rows are alike. By default they must agree, or on continuous columns be near.
        model: How granules make approximations. None is the classical model.
        measure: What to make good: a name, or a function of the class counts. By default "entropy", but
            "dependency" under `Fuzzy`, "cost" under `Losses` and "balanced_coverage" under other models.
        tolerance: The share, from 0 to 1, of what all attributes gain that may be given up.
        max_size: Stop at this many attributes, even short of the target.
        include: Attributes to start from and keep.
        exclude: Attributes to do without.
        start: "core" also starts from the attributes that no reduct can do without.
        sample: Choose on this many rows first, then finish on all. It saves time on many numeric rows.
        n_jobs: Threads to use. None uses every core; the answer is the same.
        progress: Whether to show a bar. None shows one on long calls in a terminal or notebook.
    """
    tolerance = _options.number("tolerance", tolerance, 0, 1)
    from_core = _options.choice("start", start, ("empty", "core")) == "core"
    if max_size is not None:
        max_size = min(_options.whole_number("max_size", max_size, 1), 2**32)
    if sample is not None:
        sample = min(_options.whole_number("sample", sample, 1), 2**32)
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    included = problem.lookup.positions("include", include)
    if sample is not None:
        problem.prepare_to_draw()
    with Progress(progress) as show:
        outcome = problem.core(measure).reduce(tolerance, max_size, included, from_core, show, sample)
    return describe(problem, measure, outcome, tolerance)


@points_to_table
def evaluate(
    data: Any,
    decision: Any = UNSET,
    *,
    subsets: Iterable[Names],
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> list[float]:
    """The measure's value on each of `subsets`. The other arguments are those of `reduce`."""
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    asked = problem.subsets(subsets)
    used = sorted(set().union(*asked))
    place = {position: i for i, position in enumerate(used)}
    with Progress(progress) as show:
        return problem.core(measure, used).evaluate(
            [[place[position] for position in subset] for subset in asked], show
        )


@points_to_table
def significance(
    data: Any,
    decision: Any = UNSET,
    *,
    attributes: Names | None = None,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """What each attribute is worth to the subset `attributes`, by default all of them.

    `inner` is how much worse the measure gets without an attribute of the subset, and `outer` how much
    better it gets with one from outside; the other is NaN. The other arguments are those of `reduce`.
    """
    import pandas as pd

    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    names = problem.attributes.names
    subset = list(range(len(names))) if attributes is None else problem.lookup.positions("attributes", attributes)
    with Progress(progress) as show:
        worth = problem.core(measure).significance(subset, show)
    inside = np.isin(np.arange(len(names)), subset)
    columns = {"inner": np.where(inside, worth, np.nan), "outer": np.where(inside, np.nan, worth)}
    return pd.DataFrame(columns, index=pd.Index(list(names), name="attribute", tupleize_cols=False))


@points_to_table
def core(
    data: Any,
    decision: Any = UNSET,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> tuple[Hashable, ...]:
    """The attributes without any one of which the rest do worse. The arguments are those of `reduce`."""
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    with Progress(progress) as show:
        return tuple(problem.attributes.names[position] for position in problem.core(measure).core(show))


@points_to_table
def is_reduct(
    data: Any,
    decision: Any = UNSET,
    *,
    attributes: Names,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    tolerance: float = 0.0,
    include: Names = (),
    exclude: Names = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> bool:
    """Whether `attributes` reach the target of `reduce`, and stop doing so if any one outside `include` goes."""
    tolerance = _options.number("tolerance", tolerance, 0, 1)
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    subset, included = (
        problem.lookup.positions("attributes", attributes),
        problem.lookup.positions("include", include),
    )
    with Progress(progress) as show:
        return problem.core(measure).is_reduct(subset, tolerance, included, show)
