"""The peak memory of `reduce` beyond its input. Linux only."""

import re
import sys
from pathlib import Path
from typing import Any

import roughrs as rr
from numpy.typing import NDArray

from benches import tables
from benches.harness import Options, in_fresh_process
from benches.report import print_table, shape, verdict

MB = 1_000_000
BYTES_A_CATEGORICAL_CELL = 3
BYTES_A_NUMERIC_CELL = 32
BYTES_A_ROW = 64
WORKING_BYTES = 256 * MB

# Rows, columns, and a metric if the table is numeric.
CASES = [
    (200, 5_000, "chebyshev"),
    (200, 5_000, "euclidean"),
    (20_000, 30, "chebyshev"),
    (20_000, 30, "euclidean"),
    (2_000, 5_000, None),
    (1_000_000, 50, None),
]


def run(options: Options) -> None:
    if sys.platform != "linux":
        print("Skipped: peak memory is read from Linux's /proc.")
        return
    print_table(
        ["Table", "Relation", "Input", "Peak beyond the input", "Limit"],
        (_measure(*case, options.seed) for case in options.cases(CASES)),
    )


def _measure(rows: int, columns: int, metric: str | None, seed: int) -> list[str]:
    x, y = (tables.numeric if metric else tables.categorical)(rows, columns, seed)
    peak = in_fresh_process(f"{__name__}:peak_growth", (x, y), metric=metric)
    bytes_a_cell = BYTES_A_NUMERIC_CELL if metric else BYTES_A_CATEGORICAL_CELL
    limit = bytes_a_cell * x.size + BYTES_A_ROW * rows + WORKING_BYTES
    return [
        f"{shape(rows, columns)} {'numeric' if metric else 'categorical'}",
        f"neighborhood, {metric}" if metric else "equivalence",
        f"{(x.nbytes + y.nbytes) / MB:.0f} MB",
        f"{peak / MB:.0f} MB",
        verdict(f"{limit / MB:.0f} MB", peak <= limit),
    ]


def peak_growth(x: NDArray[Any], y: NDArray[Any], metric: str | None) -> int:
    before = _status_bytes("VmRSS")
    rr.reduce(x, y, relation=rr.Neighborhood(metric=metric) if metric else rr.Equivalence(), progress=False)
    # Not getrusage, whose peak starts from that of the parent process.
    return _status_bytes("VmHWM") - before


def _status_bytes(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)
