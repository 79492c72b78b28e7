"""scikit-rough's searches and approximations."""

from typing import Any

from numpy.typing import NDArray
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
from skrough.dataprep import prepare_factorized_array, prepare_factorized_vector
from skrough.disorder_measures import entropy
from skrough.rough import get_positive_region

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


def positive_region(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, float, list[int]]:
    """The seconds with encoding and without, and the positions of the rows."""

    def encode(rows: int) -> tuple[Any, ...]:
        return *prepare_factorized_array(x[:rows]), *prepare_factorized_vector(y[:rows])

    def find(encoded: tuple[Any, ...]) -> list[int]:
        return get_positive_region(*encoded, list(range(x.shape[1])))

    find(encode(1_000))  # Keeps Numba's compiling out of the time.
    from_arrays, _ = best_time(lambda: find(encode(len(x))))
    encoded = encode(len(x))
    once_encoded, rows = best_time(lambda: find(encoded))
    return from_arrays, once_encoded, sorted(map(int, rows))


def greedy_reducts(xs: NDArray[Any], ys: NDArray[Any]) -> tuple[float, list[list[int]]]:
    """That search in a loop over a stack of tables."""

    def search(x: NDArray[Any], y: NDArray[Any]) -> list[int]:
        (found,) = get_approx_reduct_greedy_heuristic(x, y, entropy, epsilon=0.0, seed=0)
        return [int(position) for position in found.attrs]

    search(xs[0], ys[0])
    return best_time(lambda: [search(x, y) for x, y in zip(xs, ys, strict=True)])
