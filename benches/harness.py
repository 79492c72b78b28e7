"""Timing, and calls in another process or environment."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from benches.tables import Labelled

T = TypeVar("T")
CHECKOUT = Path(__file__).resolve().parent.parent
MOST_RUNS = 5
PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Options:
    seed: int = 0
    quick: bool = False
    peers: Path | None = None
    # Those of the grid.
    only: Sequence[str] = ()
    worst: int = 40
    rank: str = "ratio"
    clock: str = "wall"
    cut_off: float = 3
    csv: Path | None = None

    def cases(self, cases: Sequence[T]) -> Sequence[T]:
        return cases[:1] if self.quick else cases

    def peers_python(self) -> Path:
        # Not resolved: a virtual environment's interpreter is a link to one outside it.
        return self.peers.absolute() if self.peers else _install_peers()


def _install_peers() -> Path:
    home = CHECKOUT / ".venv-peers"
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(home, with_pip=True)
    install = [str(python), "-m", "pip", "install", "--quiet", "--requirement", "benches/peers.txt"]
    subprocess.run(install, cwd=CHECKOUT, stdout=sys.stderr, check=True)
    return python


def best_time(
    call: Callable[[], T], clock: Callable[[], float] = time.perf_counter, patience: float = PATIENCE_SECONDS
) -> tuple[float, T]:
    """The least seconds of a few runs, fewer if they are long, and the answer."""
    best, deadline = math.inf, clock() + patience
    for _ in range(MOST_RUNS):
        started = clock()
        answer = call()
        best = min(best, clock() - started)
        if clock() > deadline:
            break
    return best, answer


def public_tables() -> Path | None:
    """The folder of CSV files that `ROUGHRS_DATASETS` leads to. Says so if there is none."""
    if folder := os.environ.get("ROUGHRS_DATASETS"):
        return Path(folder, "data")
    print("Skipped the public tables: set ROUGHRS_DATASETS to a folder that holds them as CSV files in data/.")
    return None


def in_fresh_process(function: str, table: Labelled, python: Path | str = sys.executable, **options: Any) -> Any:
    """Calls "module:function" with `(x, y, **options)`. The options and the answer travel as JSON."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "x.npy", table[0])
        np.save(folder / "y.npy", table[1])
        command = [str(python), "-m", "benches.worker", function, name, json.dumps(options)]
        subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr, check=True)
        return json.loads((folder / "answer.json").read_text())
