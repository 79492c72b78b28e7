"""Adding rows to an IncrementalReducer, beside reducing the whole table again."""

import time
from statistics import mean, median
from typing import Any

import pandas as pd
import roughrs as rr

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, race, shape

COLUMNS = 40
BATCH = 1_000
BATCHES = 41
ROWS_AND_TARGETS = [(50_000, None), (500_000, 20)]


def run(options: Options) -> None:
    print_table(
        ["Table", "Given as", "Reducing again", "Update, median", "Times as fast", "Target", "Update, mean", "Start"],
        (
            _race(rows, form, target, options.seed)
            for rows, target in options.cases(ROWS_AND_TARGETS)
            for form in ("arrays", "DataFrames")
        ),
    )


def _race(rows: int, form: str, target: int | None, seed: int) -> list[str]:
    x, y = tables.categorical(rows + BATCH * BATCHES, COLUMNS, seed)
    frame = pd.DataFrame(x).add_prefix("a").assign(label=y)

    def given(start: int, stop: int) -> tuple[Any, Any]:
        return (x[start:stop], y[start:stop]) if form == "arrays" else (frame.iloc[start:stop].copy(), "label")

    first, grown = given(0, rows), given(0, rows + BATCH)
    again, _ = best_time(lambda: rr.reduce(*grown, progress=False))
    start_time, reducer = best_time(lambda: rr.IncrementalReducer(*first, progress=False))
    times = []
    for start in range(rows, len(x), BATCH):
        batch = given(start, start + BATCH)
        started = time.perf_counter()
        reducer.add_rows(*batch)
        times.append(time.perf_counter() - started)
    if not rr.is_reduct(*given(0, len(x)), attributes=reducer.reduct.attributes, progress=False):
        raise SystemExit(f"{reducer.reduct.attributes} is no reduct of the grown {shape(rows, COLUMNS)} table")
    return [
        shape(rows, COLUMNS),
        form,
        *race(again, median(times), target),
        duration(mean(times)),
        duration(start_time),
    ]
