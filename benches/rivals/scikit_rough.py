"""scikit-rough's searches and approximations. A first call keeps Numba's compiling out of each time."""

from typing import Any

from numpy.typing import NDArray
from skrough.algorithms import bireducts, reducts
from skrough.dataprep import prepare_factorized_array, prepare_factorized_vector
from skrough.disorder_measures import entropy
from skrough.rough import get_positive_region

from benches.harness import best_time
from benches.variants import as_frame


def _search(x: NDArray[Any], y: NDArray[Any]) -> list[int]:
    """The same search as ours: the best of all candidates each round, then pruning.

    Its `n_jobs` only spreads several reducts over processes, so it cannot speed up one.
    """
    (found,) = reducts.get_approx_reduct_greedy_heuristic(x, y, entropy, epsilon=0.0, seed=0)
    return [int(position) for position in found.attrs]


def greedy_reduct(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, list[int]]:
    _search(x[:1_000], y[:1_000])
    return best_time(lambda: _search(x, y))


def greedy_reducts(xs: NDArray[Any], ys: NDArray[Any]) -> tuple[float, list[list[int]]]:
    """In a loop over a stack of tables."""
    _search(xs[0], ys[0])
    return best_time(lambda: [_search(x, y) for x, y in zip(xs, ys, strict=True)])


def greedy_reduct_of_frame(x: NDArray[Any], y: NDArray[Any], repeats: int) -> float:
    """The search takes arrays, so the frame is turned into them each time."""
    frame = as_frame(x)
    _search(frame.to_numpy(), y)
    return best_time(lambda: [_search(frame.to_numpy(), y) for _ in range(repeats)])[0] / repeats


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

    search(16)  # Also starts its worker processes.
    seconds, found = best_time(lambda: search(n))
    return seconds, sum(len(subset.attrs) for subset in found) / n


def positive_region(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, float, list[int]]:
    """The seconds with encoding and without, and the positions of the rows."""

    def encode(rows: int) -> tuple[Any, ...]:
        return *prepare_factorized_array(x[:rows]), *prepare_factorized_vector(y[:rows])

    def find(encoded: tuple[Any, ...]) -> list[int]:
        return get_positive_region(*encoded, list(range(x.shape[1])))

    find(encode(1_000))
    from_arrays, _ = best_time(lambda: find(encode(len(x))))
    encoded = encode(len(x))
    once_encoded, rows = best_time(lambda: find(encoded))
    return from_arrays, once_encoded, sorted(map(int, rows))
