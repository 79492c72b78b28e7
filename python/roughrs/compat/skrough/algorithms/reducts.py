"""Randomised searches for approximate reducts. Attributes come in the order chosen."""

from typing import Any

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array
from roughrs.compat.skrough._scores import Disorder
from roughrs.compat.skrough.algorithms._search import Daar, search
from roughrs.compat.skrough.structs.attrs_subset import AttrsSubset


def get_approx_reduct_greedy_heuristic(
    x: Array,
    y: Array,
    disorder_fun: Disorder,
    epsilon: float,
    candidates_count: int | None = None,
    n_reducts: int = 1,
    seed: Any = None,
    n_jobs: int | None = None,
) -> list[AttrsSubset]:
    """Adds the best of the drawn candidates until the threshold is reached, then drops what is not needed."""
    found = search(
        x,
        y,
        disorder_fun,
        epsilon=epsilon,
        candidates_count=candidates_count,
        count=n_reducts,
        seed=seed,
        n_jobs=n_jobs,
    )
    return [AttrsSubset(each.attrs) for each in found]


def get_approx_reduct_daar_heuristic(
    x: Array,
    y: Array,
    disorder_fun: Disorder,
    candidates_count: int | None = None,
    consecutive_daar_reps: int = 1,
    allowed_randomness: float | None = None,
    probes_count: int | None = None,
    smoothing_parameter: float | None = None,
    fast: bool = False,
    n_reducts: int = 1,
    seed: Any = None,
    n_jobs: int | None = None,
) -> list[AttrsSubset]:
    """Adds candidates while they do better than shuffles of themselves. `fast` has no effect."""
    daar = Daar(1, consecutive_daar_reps, allowed_randomness, probes_count, smoothing_parameter)
    found = search(
        x,
        y,
        disorder_fun,
        epsilon=0,
        candidates_count=candidates_count,
        count=n_reducts,
        seed=seed,
        n_jobs=n_jobs,
        daar=daar,
    )
    return [AttrsSubset(each.attrs) for each in found]


explain_missing(__name__)
