"""Ensembles beside scikit-rough on every core, and `sample` beside a search of all rows."""

from pathlib import Path
from typing import Any

import roughrs as rr

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, race, shape

ROWS, COLUMNS = 10_000, 200
RUNS, CANDIDATES, TOLERANCE = 100, 20, 0.3
TARGET = 30
METHODS: list[dict[str, Any]] = [
    {"method": "greedy", "tolerance": TOLERANCE},
    {"method": "bireduct", "tolerance": TOLERANCE},
    # scikit-rough's DAAR has no tolerance, and stops at the first rejection.
    {"method": "daar", "test": rr.PermutationTest(patience=1)},
]
NUMERIC_ROWS, NUMERIC_COLUMNS, SAMPLE = [20_000, 100_000], 30, 2_000


def run(options: Options) -> None:
    table, python = tables.categorical(ROWS, COLUMNS, options.seed), options.peers_python()
    print_table(
        ["Method", "scikit-rough", "roughrs", "Times as fast", "Target", "Mean sizes"],
        (_race(table, method, python) for method in options.cases(METHODS)),
    )
    print()
    print_table(
        ["Table", "All rows", f"sample={SAMPLE}", "Times as fast", "Reduct sizes"],
        (_with_sample(rows, options.seed) for rows in options.cases(NUMERIC_ROWS)),
    )


def _race(table: tables.Labelled, method: dict[str, Any], python: Path) -> list[str]:
    shared: dict[str, Any] = {"n": RUNS, "candidates": CANDIDATES, "n_jobs": -1}
    rival = "benches.rivals.scikit_rough:ensemble"
    their_time, their_size = in_fresh_process(
        rival, table, python, method=method["method"], tolerance=TOLERANCE, **shared
    )
    our_time, ours = best_time(lambda: rr.sample_reducts(*table, seed=0, progress=False, **shared, **method))
    return [
        method["method"],
        *race(their_time, our_time, TARGET),
        f"{their_size:.1f}, {sum(len(found.attributes) for found in ours) / RUNS:.1f}",
    ]


def _with_sample(rows: int, seed: int) -> list[str]:
    x, y = tables.numeric(rows, NUMERIC_COLUMNS, seed)
    plain_time, plain = best_time(lambda: rr.reduce(x, y, progress=False).attributes)
    sampled_time, sampled = best_time(lambda: rr.reduce(x, y, sample=SAMPLE, progress=False).attributes)
    if not rr.is_reduct(x, y, attributes=sampled, progress=False):
        raise SystemExit(f"{sampled} is no reduct of the {shape(rows, NUMERIC_COLUMNS)} table")
    return [
        shape(rows, NUMERIC_COLUMNS),
        duration(plain_time),
        duration(sampled_time),
        f"{plain_time / sampled_time:.1f}",
        f"{len(plain)}, {len(sampled)}",
    ]
