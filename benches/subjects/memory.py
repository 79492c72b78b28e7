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

RELATIONS = {
    "equivalence": rr.Equivalence(),
    "neighborhood, chebyshev": rr.Neighborhood(),
    "neighborhood, euclidean": rr.Neighborhood(metric="euclidean"),
    "fuzzy": rr.Fuzzy(),
}
CASES = [
    (200, 5_000, "neighborhood, chebyshev"),
    (200, 5_000, "neighborhood, euclidean"),
    (200, 5_000, "fuzzy"),
    (5_000, 30, "fuzzy"),
    (20_000, 30, "neighborhood, chebyshev"),
    (20_000, 30, "neighborhood, euclidean"),
    (20_000, 30, "fuzzy"),
    (2_000, 5_000, "equivalence"),
    (1_000_000, 50, "equivalence"),
]


def run(options: Options) -> None:
    if sys.platform != "linux":
        print("Skipped: peak memory is read from Linux's /proc.")
        return
    print_table(
        ["Table", "Relation", "Input", "Peak beyond the input", "Limit"],
        (_measure(*case, options.seed) for case in options.cases(CASES)),
    )


def _measure(rows: int, columns: int, relation: str, seed: int) -> list[str]:
    is_numeric = relation != "equivalence"
    x, y = (tables.numeric if is_numeric else tables.categorical)(rows, columns, seed)
    peak = in_fresh_process(f"{__name__}:peak_growth", (x, y), relation=relation)
    bytes_a_cell = BYTES_A_NUMERIC_CELL if is_numeric else BYTES_A_CATEGORICAL_CELL
    limit = bytes_a_cell * x.size + BYTES_A_ROW * rows + WORKING_BYTES
    return [
        f"{shape(rows, columns)} {'numeric' if is_numeric else 'categorical'}",
        relation,
        f"{(x.nbytes + y.nbytes) / MB:.0f} MB",
        f"{peak / MB:.0f} MB",
        verdict(f"{limit / MB:.0f} MB", peak <= limit),
    ]


def peak_growth(x: NDArray[Any], y: NDArray[Any], relation: str) -> int:
    before = _status_bytes("VmRSS")
    rr.reduce(x, y, relation=RELATIONS[relation], progress=False)
    # Not getrusage, whose peak starts from that of the parent process.
    return _status_bytes("VmHWM") - before


def _status_bytes(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)
