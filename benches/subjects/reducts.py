"""One greedy reduct by entropy, beside scikit-rough."""

from pathlib import Path

import roughrs as rr

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, shape, verdict

COLUMNS = 50
ROWS_AND_TARGETS = [(10_000, 15), (100_000, 40), (1_000_000, 40)]


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Table", "scikit-rough", "roughrs", "Times as fast", "Target", "roughrs, 1 thread", "Reduct sizes"],
        (_race(rows, target, options.seed, python) for rows, target in options.cases(ROWS_AND_TARGETS)),
    )


def _race(rows: int, target: int, seed: int, python: Path) -> list[str]:
    x, y = tables.categorical(rows, COLUMNS, seed)
    their_time, theirs = in_fresh_process("benches.rivals.scikit_rough:greedy_reduct", (x, y), python)
    our_time, ours = best_time(lambda: rr.reduce(x, y, progress=False).attributes)
    one_thread_time, _ = best_time(lambda: rr.reduce(x, y, n_jobs=1, progress=False))
    for library, attributes in (("scikit-rough", theirs), ("roughrs", ours)):
        if not rr.is_reduct(x, y, attributes=attributes, progress=False):
            raise SystemExit(f"{library} gave {attributes}, which is no reduct of the {shape(rows, COLUMNS)} table")
    ratio = their_time / our_time
    return [
        shape(rows, COLUMNS),
        duration(their_time),
        duration(our_time),
        f"{ratio:.0f}",
        verdict(str(target), ratio >= target),
        duration(one_thread_time),
        f"{len(theirs)}, {len(ours)}",
    ]
