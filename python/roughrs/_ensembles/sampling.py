"""Many varied reducts of one table."""

from contextlib import closing
from copy import copy
from functools import partial
from typing import Any, Literal

from roughrs import _options
from roughrs._batch.crew import Crew, Job
from roughrs._ensembles.permutation import PermutationTest, count
from roughrs._ensembles.plan import Plan, make_plan, run_plan
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Relation
from roughrs._result import Reduct
from roughrs._result_list import Results
from roughrs._table import UNSET

MAX_BIREDUCT_ROWS = 20_000_000_000
"""Over all the results of a call, at a bit each."""


@points_to_table
def sample_reducts(
    data: Any,
    decision: Any = UNSET,
    *,
    n: int = 100,
    candidates: int | None = None,
    method: Literal["greedy", "daar", "bireduct"] = "greedy",
    test: PermutationTest | None = None,
    seed: int | None = None,
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    tolerance: float = 0.0,
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    start: Literal["empty", "core"] = "empty",
    client: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> list[Reduct]:
    """Runs the search of `reduce` many times, each round choosing among a few attributes drawn at random.

    Args:
        n: How many runs. Each gives one result, and two may give the same.
        candidates: How many attributes a round draws; by default the square root of their number.
            More give shorter reducts, and fewer give more varied ones. Ties are settled at random.
        method: "greedy" goes on to the target. "daar" stops earlier, once no candidate does better than
            shuffles of itself. "bireduct" gives a `Bireduct`, which also names the rows that it decides.
        test: The settings of "daar". Given to "bireduct", it stops that search in the same way.
        seed: The same seed gives the same results, and a larger `n` only adds to them. None draws one.
        client: A `distributed.Client` to share the runs out to. The results are the same.

    The other arguments are those of `reduce`.
    """
    n = count("n", n)
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    if method == "bireduct" and n * len(problem.table) > MAX_BIREDUCT_ROWS:
        raise ValueError(
            f"each bireduct marks all {len(problem.table):,} rows, and the limit is {MAX_BIREDUCT_ROWS:,} marks; "
            f"lower `n` to {MAX_BIREDUCT_ROWS // len(problem.table):,}, and call again with another `seed`"
        )
    problem.prepare_to_draw()
    plan = make_plan(
        problem,
        method=method,
        candidates=candidates,
        test=test,
        seed=seed,
        tolerance=tolerance,
        max_size=max_size,
        include=include,
        start=start,
    )
    if client is None:
        return Results(run_plan(problem, measure, plan, n, progress=progress))

    crew, lots = Crew(n_jobs, client), {}
    # Each lot measures all attributes anew, so there are only enough to even out the work.
    step = -(-n // (4 * crew.hands))
    sizes = {first: min(step, n - first) for first in range(0, n, step)}
    jobs = (Job(first, partial(_run_lot, measure, plan, size, first), False, size) for first, size in sizes.items())
    with Progress(progress) as show, closing(crew.work(jobs, show, "finding reducts", n, problem)) as finished:
        for first, lot in finished:
            if isinstance(lot, Exception):
                raise lot
            lots[first] = lot
    return Results(result for first in sizes for result in lots[first])


def _run_lot(
    measure: Measure | None, plan: Plan, n: int, first: int, problem: Problem, n_jobs: int | None
) -> list[Reduct]:
    problem = copy(problem)
    problem.threads = _options.threads(n_jobs)
    return run_plan(problem, measure, plan, n, first)
