"""scikit-rough's searches."""

from typing import Any

from numpy.typing import NDArray
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
from skrough.disorder_measures import entropy

from benches.harness import best_time


def greedy_reduct(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, list[int]]:
    """The same search as ours: the best of all candidates each round, then pruning.

    Its `n_jobs` only spreads several reducts over processes, so it cannot speed up one.
    """

    def search(rows: int) -> list[int]:
        (found,) = get_approx_reduct_greedy_heuristic(x[:rows], y[:rows], entropy, epsilon=0.0, seed=0)
        return [int(position) for position in found.attrs]

    search(1_000)  # Keeps Numba's compiling out of the time.
    return best_time(lambda: search(len(x)))
