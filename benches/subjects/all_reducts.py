"""All reducts by dependency: public tables beside a NumPy solver, and a long table's time and memory."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import roughrs as rr
from numpy.typing import NDArray

from benches import memory, tables
from benches.harness import Options, best_time, in_fresh_process, public_tables
from benches.report import duration, print_table, race, shape
from benches.rivals import numpy_reducts

PUBLIC_TABLES = ["soybean", "mushroom"]
TARGET = 50
LONG_TABLES = [(10_000, 20), (100_000, 20)]


def run(options: Options) -> None:
    if folder := public_tables():
        print_table(
            ["Table", "Reducts", "NumPy", "roughrs", "Times as fast", "Target"],
            (_race(folder / f"{name}.csv") for name in options.cases(PUBLIC_TABLES)),
        )
    print()
    if not memory.is_measurable():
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
    return [f"{path.stem}, {shape(*x.shape)}", f"{len(ours):,}", *race(their_time, our_time, TARGET)]


def _all_reducts(x: NDArray[Any], y: NDArray[Any]) -> list[Any]:
    return rr.all_reducts(x, y, relation=rr.Equivalence(), measure="dependency", progress=False)


def _measure(rows: int, columns: int, seed: int) -> list[str]:
    x, y = tables.categorical(rows, columns, seed)
    seconds, peak, count = in_fresh_process(f"{__name__}:cost", (x, y))
    return [shape(rows, columns), f"{count:,}", duration(seconds), *memory.beside_limit(peak, x)]


def cost(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, int, int]:
    _all_reducts(x[:20, :3], y[:20])  # The first call loads the package.
    return memory.cost(lambda: len(_all_reducts(x, y)))
