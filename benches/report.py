"""The printed form of results."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import roughrs as rr


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{model[1] if model else platform.machine()}, {cores} cores, {platform.system()}, "
        f"Python {platform.python_version()}, roughrs {rr.__version__}"
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints each row as it comes, since some take minutes."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def shape(rows: int, columns: int) -> str:
    return f"{rows:,} × {columns:,}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def figure(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{ratio:.2g}" if ratio < 0.995 else f"{ratio:.1f}"


def race(their_time: float, our_time: float, target: float | None) -> list[str]:
    """Both times, and the columns "Times as fast" and "Target"."""
    ratio = their_time / our_time
    met = "none" if target is None else verdict(str(target), ratio >= target)
    return [duration(their_time), duration(our_time), figure(ratio), met]


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}: MISSED"
