"""Reducts of a table that lies in the partitions of a Dask DataFrame."""

from __future__ import annotations

from itertools import compress
from typing import Any, Literal

import numpy as np

from roughrs import _core, _options
from roughrs._extras import require
from roughrs._measures import Measure
from roughrs._models import Model, ModelForCore, check_model
from roughrs._options import Names
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Equivalence, Relation
from roughrs._result import Reduct, describe
from roughrs._table import UNSET
from roughrs._table.kinds import CONTINUOUS
from roughrs._table.sources import is_instance
from roughrs._words import listed, quoted

__all__ = ["reduce"]

_IN_ONE_PROCESS = "or pass a sample that fits in memory to `roughrs.reduce`"


def reduce(
    data: Any,
    decision: Names,
    *,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    tolerance: float = 0.0,
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    start: Literal["empty", "core"] = "empty",
    categorical: Names = (),
    numeric: Names = (),
    ignore: Names = (),
    weights: Any = None,
    missing_values: Any = (),
    identifiers: Literal["drop", "keep"] = "drop",
    client: Any = None,
    n_jobs: int | None = 1,
    progress: bool | None = None,
) -> Reduct:
    """What `roughrs.reduce` finds under equivalence, without gathering a large table in one process.

    Args:
        data: A Dask DataFrame of pandas partitions.
        decision: A column name, or several.
        weights: The name of a column, or "balanced".
        client: A `distributed.Client`. None leaves it to Dask: the current client, else threads.
        n_jobs: Threads of each task.

    The other arguments are those of `roughrs.reduce` and `roughrs.Table`.
    """
    frames = require("dask.dataframe", "dask", "roughrs.dask")
    from roughrs._spread import shards
    from roughrs._spread.layout import sums_over
    from roughrs._spread.table import SpreadTable
    from roughrs._spread.tasks import Runner, task

    if not isinstance(data, frames.DataFrame):
        raise TypeError(
            f"the data must be a Dask DataFrame, not {type(data).__name__}; `roughrs.reduce` takes tables in memory"
        )
    if client is not None and not is_instance(client, "distributed", "Client"):
        raise TypeError(f"`client` must be a distributed.Client or None, not {quoted(client)}")
    tolerance = _options.number("tolerance", tolerance, 0, 1)
    from_core = _options.choice("start", start, ("empty", "core")) == "core"
    if max_size is not None:
        max_size = min(_options.whole_number("max_size", max_size, 1), 2**32)
    _check_adding_up(decision, relation, measure)
    runner, model = Runner(client, _options.threads(n_jobs)), check_model(model)

    with Progress(progress) as show:
        show("reading partitions", 0, None)
        table = SpreadTable(runner, data, decision, categorical, numeric, ignore, weights, missing_values, identifiers)
        problem = Problem(table, UNSET, relation, model, exclude, n_jobs)
        _check_exact_matching(problem)
        included, name = problem.lookup.positions("include", include), str(problem.measure(measure))
        model_for_core = ModelForCore() if model is None else model._for_core(table)

        show("encoding partitions", 0, None)
        origin, widths = table.take_shards(runner, list(problem.attributes.positions))
        masses = runner.fetch([task(shards.class_masses, shard, classes=table._class_count) for shard in origin])
        scoring = shards.Scoring(np.sum(masses, axis=0), name, model_for_core, runner.threads)
        sums = sums_over(runner, origin, len(table), widths, scoring)
        options = (tolerance, max_size, included, from_core)
        outcome = scoring.core().reduce(len(widths), table.weighing.sample_size, sums, options, show)
    return describe(problem, measure, outcome, tolerance)


def _check_adding_up(decision: Names, relation: Relation | None, measure: Measure | None) -> None:
    if decision is None:
        raise ValueError(
            f"`decision` cannot be None on Dask, as each row would be a class; name a column, {_IN_ONE_PROCESS}"
        )
    if relation is not None and relation != Equivalence():
        raise ValueError(
            f"`relation` cannot be {quoted(relation)} on Dask, where only blocks of equal rows add up over "
            f"partitions; pass Equivalence(), {_IN_ONE_PROCESS}"
        )
    if callable(measure):
        raise ValueError(
            f"`measure` cannot be a function on Dask, as it would need all rows at once; name one, {_IN_ONE_PROCESS}"
        )
    if measure is not None:
        _options.choice("measure", measure, _core.MEASURES)


def _check_exact_matching(problem: Problem) -> None:
    attributes = problem.attributes
    # `Equivalence` itself would advise a neighborhood for fractions.
    at_fault = attributes.fractions if problem.relation == Equivalence() else attributes.kinds == CONTINUOUS
    if at_fault.any():
        exactly = "" if attributes.fractions.any() else "pass Equivalence() as the `relation` to match them exactly, "
        raise ValueError(
            f"the values in column {listed(list(compress(attributes.names, at_fault)))} are continuous, and need a "
            f"Neighborhood, which does not add up over partitions. Cut them into bands, {exactly}"
            f"name them in `categorical` or `ignore`, {_IN_ONE_PROCESS}"
        )
