"""scikit-rough's ensembles."""

from typing import Any

from numpy.typing import NDArray
from skrough.algorithms import bireducts, reducts
from skrough.disorder_measures import entropy

from benches.harness import best_time


def ensemble(
    x: NDArray[Any], y: NDArray[Any], method: str, n: int, tolerance: float, candidates: int, n_jobs: int
) -> tuple[float, float]:
    """The seconds, and the mean number of attributes."""

    def search(n: int) -> list[Any]:
        shared = {"candidates_count": candidates, "seed": 0, "n_jobs": n_jobs}
        if method == "daar":
            return list(reducts.get_approx_reduct_daar_heuristic(x, y, entropy, n_reducts=n, **shared))
        if method == "bireduct":
            return list(bireducts.get_bireduct_greedy_heuristic(x, y, entropy, tolerance, n_bireducts=n, **shared))
        return list(reducts.get_approx_reduct_greedy_heuristic(x, y, entropy, tolerance, n_reducts=n, **shared))

    search(16)  # Keeps the start of its worker processes, and Numba's compiling, out of the time.
    seconds, found = best_time(lambda: search(n))
    return seconds, sum(len(subset.attrs) for subset in found) / n
