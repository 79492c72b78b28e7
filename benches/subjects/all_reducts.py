"""All reducts by dependency: public tables beside a NumPy solver, and a long table's time and memory."""

import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import roughrs as rr
from numpy.typing import NDArray

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, shape, verdict
from benches.rivals import numpy_reducts
from benches.subjects import memory

PUBLIC_TABLES = ["soybean", "mushroom"]
TARGET = 50
LONG_TABLES = [(10_000, 20), (100_000, 20)]


def run(options: Options) -> None:
    if folder := os.environ.get("ROUGHRS_DATASETS"):
        print_table(
            ["Table", "Reducts", "NumPy", "roughrs", "Times as fast", "Target"],
            (_race(Path(folder, "data", f"{name}.csv")) for name in options.cases(PUBLIC_TABLES)),
        )
    else:
        print(
            "Skipped the public tables: set ROUGHRS_DATASETS to a folder that holds data/mushroom.csv and soybean.csv."
        )
    print()
    if sys.platform != "linux":
        print("Skipped the long tables: peak memory is read from Linux's /proc.")
        return
    print_table(
        ["Table", "Reducts", "Time", "Peak beyond the input", "Limit"],
        (_measure(rows, columns, options.seed) for rows, columns in options.cases(LONG_TABLES)),
    )


def _race(path: Path) -> list[str]:
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    codes = np.column_stack([pd.factorize(frame[name])[0] for name in frame]).astype(np.uint8)
    x, y = codes[:, :-1].copy(), codes[:, -1].copy()
    their_time, theirs = best_time(lambda: numpy_reducts.all_reducts(x, y))
    our_time, ours = best_time(lambda: _all_reducts(x, y))
    if ours != theirs:
        raise SystemExit(f"roughrs and NumPy disagree on the reducts of {path.stem}")
    ratio = their_time / our_time
    return [
        f"{path.stem}, {shape(*x.shape)}",
        f"{len(ours):,}",
        duration(their_time),
        duration(our_time),
        f"{ratio:.0f}",
        verdict(str(TARGET), ratio >= TARGET),
    ]


def _all_reducts(x: NDArray[Any], y: NDArray[Any]) -> list[Any]:
    return rr.all_reducts(x, y, relation=rr.Equivalence(), measure="dependency", progress=False)


def _measure(rows: int, columns: int, seed: int) -> list[str]:
    count, seconds, peak = in_fresh_process(f"{__name__}:cost", tables.categorical(rows, columns, seed))
    limit = (memory.BYTES_A_CATEGORICAL_CELL * columns + memory.BYTES_A_ROW) * rows + memory.WORKING_BYTES
    return [
        shape(rows, columns),
        f"{count:,}",
        duration(seconds),
        f"{peak / memory.MB:.0f} MB",
        verdict(f"{limit / memory.MB:.0f} MB", peak <= limit),
    ]


def cost(x: NDArray[Any], y: NDArray[Any]) -> tuple[int, float, int]:
    before, started = memory._status_bytes("VmRSS"), time.perf_counter()
    count = len(_all_reducts(x, y))
    return count, time.perf_counter() - started, memory._status_bytes("VmHWM") - before
