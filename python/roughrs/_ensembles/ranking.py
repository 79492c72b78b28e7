"""The importance of each attribute to an ensemble."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from roughrs import _core
from roughrs._ensembles.permutation import PermutationTest, count
from roughrs._ensembles.plan import make_plan
from roughrs._measures import Measure, as_loss_function
from roughrs._models import Model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Relation
from roughrs._result import refuse_empty_measure
from roughrs._table import UNSET
from roughrs._words import quoted

if TYPE_CHECKING:
    import pandas as pd


@points_to_table
def rank(
    data: Any,
    decision: Any = UNSET,
    *,
    n: int = 200,
    candidates: int | None = None,
    method: Literal["greedy", "daar", "bireduct"] = "greedy",
    test: PermutationTest | None = None,
    seed: int | None = None,
    probes: bool = True,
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
) -> pd.DataFrame:
    """How much each attribute matters to the reducts of `sample_reducts`, best first.

    `importance` is how much worse the measure of a reduct gets without the attribute, averaged over all `n`
    reducts, and `frequency` is the share of them that have it.

    With `probes`, a shuffled copy of every attribute competes too. `chance` is the importance of the attribute's
    own copy, and `beats_chance` tells whether the attribute is more important than every copy.
    The other arguments are those of `sample_reducts`.
    """
    import pandas as pd

    n = count("n", n)
    if not isinstance(probes, bool | np.bool_):
        raise TypeError(f"`probes` must be True or False, not {quoted(probes)}")
    problem = Problem(data, decision, relation, model, exclude, n_jobs)
    problem.prepare_to_draw()
    real = len(problem.attributes.names)
    shuffled = real if probes else 0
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
        probes=shuffled,
    )
    core = _with_probes(problem, measure, plan.seed) if probes else problem.core(measure)
    with Progress(progress) as show:
        runs = _core.sample_reducts(core, plan._replace(weighs=True), 0, n, show)
    refuse_empty_measure(problem, problem.measure(measure), runs[0][0])

    members = np.array([position for outcome, *_ in runs for position in outcome["attributes"]], np.intp)
    importance = np.bincount(members, [rise for *_, rises in runs for rise in rises], real + shuffled) / n
    columns = {"importance": importance[:real], "frequency": np.bincount(members, minlength=real)[:real] / n}
    if probes:
        columns |= {"chance": importance[real:], "beats_chance": importance[:real] > importance[real:].max(initial=0)}
    index = pd.Index(list(problem.attributes.names), name="attribute", tupleize_cols=False)
    return pd.DataFrame(columns, index=index).sort_values(["importance", "frequency"], ascending=False)


def _with_probes(problem: Problem, measure: Measure | None, seed: int) -> _core.Problem:
    scene, measure = _core.with_probes(problem.scene(), seed), problem.measure(measure)
    if callable(measure):
        measure = as_loss_function(measure, problem.table, lambda subset: _core.narrowed(scene, subset))
    return _core.Problem(scene, measure)
