"""`roughrs.compat.frlearn` beside fuzzy-rough-learn, whose FRFS needs about 12 GB for the last table."""

from pathlib import Path

import numpy as np

from benches import tables
from benches.harness import Options, in_fresh_process
from benches.report import print_table, race, shape

FRNN, FRFS, FRPS = "FRNN()(X, y)(Q)", "FRFS()(X, y).selection", "FRPS()(X, y)[0]"
CASES = [
    ("model(Q[:1])", 20_000, 20, 1),
    (FRPS, 1_000, 20, 1),
    (FRFS, 500, 30, 1),
    (FRNN, 20_000, 20, 10),
    (FRFS, 5_000, 30, 20),
]
"""A call, rows, columns and the target."""


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Call", "Table", "fuzzy-rough-learn", "roughrs", "Times as fast", "Target", "Same answer"],
        (_race(*case, options.seed, python) for case in options.cases(CASES)),
    )


def _race(call: str, rows: int, columns: int, target: int, seed: int, python: Path) -> list[str]:
    job = "benches.rivals.frlearn_calls:measure", tables.numeric(rows, columns, seed)
    our_time, ours = in_fresh_process(*job, package="roughrs.compat.frlearn", call=call)
    their_time, theirs = in_fresh_process(*job, python, package="frlearn", call=call)
    is_same = np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, 1e-9, 1e-12)
    return [f"`{call}`", shape(rows, columns), *race(their_time, our_time, target), "yes" if is_same else "NO"]
