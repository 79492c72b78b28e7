"""One greedy reduct by entropy, directly and through the stand-in, beside scikit-rough."""

from pathlib import Path

import roughrs as rr
from roughrs.compat.skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
from roughrs.compat.skrough.disorder_measures import entropy

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, race, shape

COLUMNS = 50
ROWS_AND_TARGETS = [(10_000, 15, 1), (100_000, 40, 30), (1_000_000, 40, None)]
"""Of `reduce`, and of the stand-in."""


def run(options: Options) -> None:
    python = options.peers_python()
    ours, stand_in = zip(*(_race(*case, options.seed, python) for case in options.cases(ROWS_AND_TARGETS)), strict=True)
    print_table(
        ["Table", "scikit-rough", "roughrs", "Times as fast", "Target", "roughrs, 1 thread", "Reduct sizes"], ours
    )
    print()
    print_table(["Table", "scikit-rough", "roughrs.compat", "Times as fast", "Target"], stand_in)


def _race(rows: int, target: int, compat_target: int | None, seed: int, python: Path) -> tuple[list[str], list[str]]:
    x, y = tables.categorical(rows, COLUMNS, seed)
    size = shape(rows, COLUMNS)
    their_time, theirs = in_fresh_process("benches.rivals.scikit_rough:greedy_reduct", (x, y), python)
    our_time, ours = best_time(lambda: rr.reduce(x, y, progress=False).attributes)
    one_thread_time, _ = best_time(lambda: rr.reduce(x, y, n_jobs=1, progress=False))
    compat_time, (found,) = best_time(lambda: get_approx_reduct_greedy_heuristic(x, y, entropy, epsilon=0.0, seed=0))
    for library, attributes in (("scikit-rough", theirs), ("roughrs", ours), ("roughrs.compat", found.attrs)):
        if not rr.is_reduct(x, y, attributes=attributes, progress=False):
            raise SystemExit(f"{library} gave {attributes}, which is no reduct of the {size} table")
    return (
        [size, *race(their_time, our_time, target), duration(one_thread_time), f"{len(theirs)}, {len(ours)}"],
        [size, *race(their_time, compat_time, compat_target)],
    )
