"""The peak memory of a call beyond its input, and the limit on it. Linux only."""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from benches.report import megabytes, verdict

T = TypeVar("T")
BYTES_A_CATEGORICAL_CELL = 3
BYTES_A_NUMERIC_CELL = 32
BYTES_A_ROW = 64
WORKING_BYTES = 256_000_000


def is_measurable() -> bool:
    if sys.platform != "linux":
        print("Skipped: peak memory is read from Linux's /proc.")
    return sys.platform == "linux"


def cost(call: Callable[[], T]) -> tuple[float, int, T]:
    """The seconds, the bytes and the answer of one call. The process must be fresh, or an earlier peak counts."""
    before, started = _status_bytes("VmRSS"), time.perf_counter()
    answer = call()
    # Not getrusage, whose peak starts from that of the parent process.
    return time.perf_counter() - started, _status_bytes("VmHWM") - before, answer


def beside_limit(peak: int, x: NDArray[Any]) -> list[str]:
    bytes_a_cell = BYTES_A_NUMERIC_CELL if x.dtype.kind == "f" else BYTES_A_CATEGORICAL_CELL
    limit = bytes_a_cell * x.size + BYTES_A_ROW * len(x) + WORKING_BYTES
    return [megabytes(peak), verdict(megabytes(limit), peak <= limit)]


def _status_bytes(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)
