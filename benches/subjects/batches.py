"""Thousands of small tables through `reduce_many`, beside a loop over scikit-rough."""

from pathlib import Path

import numpy as np
import roughrs as rr

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, race, shape, verdict

ROWS, COLUMNS = 300, 20
COUNTS = [500, 10_000]
TARGET, TARGET_ON_TWO_CORES = 50, 1.7
"""Both are for the last count."""


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Tables", "scikit-rough", "roughrs", "Times as fast", "Target", "1 thread", "2 threads", "Gain", "Target"],
        (_race(count, options.seed, python) for count in options.cases(COUNTS)),
    )


def _race(count: int, seed: int, python: Path) -> list[str]:
    pairs = [tables.categorical(ROWS, COLUMNS, seed * count + i) for i in range(count)]
    stacked = np.stack([x for x, _ in pairs]), np.stack([y for _, y in pairs])
    their_time, theirs = in_fresh_process("benches.rivals.scikit_rough:greedy_reducts", stacked, python)
    our_time, ours = best_time(lambda: rr.reduce_many(pairs, progress=False))
    for (x, y), their_attributes, result in zip(pairs, theirs, ours, strict=True):
        if result != rr.reduce(x, y) or not rr.is_reduct(x, y, attributes=their_attributes):
            raise SystemExit(f"{their_attributes} or {result} is wrong")
    del ours
    one, two = (best_time(lambda n=n: len(rr.reduce_many(pairs, n_jobs=n, progress=False)))[0] for n in (1, 2))
    return [
        f"{count:,} of {shape(ROWS, COLUMNS)}",
        *race(their_time, our_time, TARGET if count == COUNTS[-1] else None),
        duration(one),
        duration(two),
        f"{one / two:.2f}",
        verdict(str(TARGET_ON_TWO_CORES), one / two >= TARGET_ON_TWO_CORES) if count == COUNTS[-1] else "",
    ]
