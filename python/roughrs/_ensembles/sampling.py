"""Many varied reducts of one table."""

from typing import Any, Literal

from roughrs._ensembles.permutation import PermutationTest, count
from roughrs._ensembles.plan import make_plan, run_plan
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names
from roughrs._problem import Problem
from roughrs._relations import Relation
from roughrs._result import Reduct
from roughrs._table import UNSET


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

    The other arguments are those of `reduce`.
    """
    n = count("n", n)
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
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
    return run_plan(problem, measure, plan, n, progress=progress)
