"""Randomised searches for bireducts: attributes, and as many rows as they decide without fail."""

from typing import Any

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array
from roughrs.compat.skrough._scores import Disorder
from roughrs.compat.skrough.algorithms._search import Daar, search
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset


def get_bireduct_greedy_heuristic(
    x: Array,
    y: Array,
    disorder_fun: Disorder,
    epsilon: float,
    candidates_count: int | None = None,
    n_bireducts: int = 1,
    seed: Any = None,
    n_jobs: int | None = None,
) -> list[ObjsAttrsSubset]:
    """A greedy approximate reduct, one class of each of its groups, and the attributes that those rows need."""
    return search(
        x,
        y,
        disorder_fun,
        epsilon=epsilon,
        candidates_count=candidates_count,
        count=n_bireducts,
        seed=seed,
        n_jobs=n_jobs,
        bireducts=True,
    )


def get_bireduct_daar_heuristic(
    x: Array,
    y: Array,
    disorder_fun: Disorder,
    epsilon: float,
    attrs_max_count: int | None = None,
    candidates_count: int | None = None,
    selected_count: int | None = 1,
    consecutive_daar_reps: int = 1,
    allowed_randomness: float | None = None,
    probes_count: int | None = None,
    smoothing_parameter: float | None = None,
    fast: bool = False,
    n_bireducts: int = 1,
    seed: Any = None,
    n_jobs: int | None = None,
) -> list[ObjsAttrsSubset]:
    """The same, but a candidate must also do better than shuffles of itself. `fast` has no effect."""
    daar = Daar(selected_count, consecutive_daar_reps, allowed_randomness, probes_count, smoothing_parameter)
    return search(
        x,
        y,
        disorder_fun,
        epsilon=epsilon,
        candidates_count=candidates_count,
        count=n_bireducts,
        seed=seed,
        n_jobs=n_jobs,
        daar=daar,
        attrs_max_count=attrs_max_count,
        bireducts=True,
    )


explain_missing(__name__)
