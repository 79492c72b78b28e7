"""The positive region of a categorical table, beside scikit-rough."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import roughrs as rr

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, race, shape

# Twenty columns tell almost all rows apart; ten leave a wide boundary.
CASES = [(10_000, 6, None), (1_000_000, 10, None), (1_000_000, 20, 10)]


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Table", "Positive rows", "Timed", "scikit-rough", "roughrs", "Times as fast", "Target", "`regions()`"],
        (row for case in options.cases(CASES) for row in _race(*case, options.seed, python)),
    )


def _race(rows: int, columns: int, target: int | None, seed: int, python: Path) -> Iterator[list[str]]:
    x, y = tables.categorical(rows, columns, seed)
    *their_times, theirs = in_fresh_process("benches.rivals.scikit_rough:positive_region", (x, y), python)
    starts = {"from arrays": (x, y), "once encoded": (rr.Table(x, y),)}
    for (timed, data), their_time in zip(starts.items(), their_times, strict=True):
        our_time, ours = best_time(lambda data=data: rr.Space(*data, progress=False).positive_region())
        regions_time, regions = best_time(lambda data=data: rr.Space(*data, progress=False).regions())
        if not all(np.array_equal(np.flatnonzero(found), theirs) for found in (ours, regions == "positive")):
            raise SystemExit(f"the libraries differ on the positive region of the {shape(rows, columns)} table")
        yield [
            shape(rows, columns),
            f"{len(theirs):,}",
            timed,
            *race(their_time, our_time, target),
            duration(regions_time),
        ]
