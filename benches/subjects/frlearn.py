"""`roughrs.compat.frlearn` beside fuzzy-rough-learn, whose FRFS needs about 12 GB for the last table."""

from pathlib import Path

import numpy as np

from benches import tables
from benches.harness import Options, in_fresh_process
from benches.report import duration, print_table, shape, verdict

FRNN, FRFS, FRPS = "FRNN()(X, y)(Q)", "FRFS()(X, y).selection", "FRPS()(X, y)[0]"
SMALL_CALLS = [
    "len(FRNN()(X, y))",
    "model(Q[:1])",
    "FitPredictClassifier(FRNN).fit(X, y).predict(Q)",
    "KDTree()(X)(Q, 3)[1]",
    "RangeNormaliser()(X)(Q)",
    "Standardiser()(X)(Q)",
    "select_class(Q)",
    "probabilities_from_scores(Q)",
    "LinearWeights()(20)",
]
CASES = [
    *((call, 12, 6, 1) for call in [FRNN, FRFS, FRPS, *SMALL_CALLS]),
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
    ratio, is_same = (
        their_time / our_time,
        np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, 1e-9, 1e-12),
    )
    return [
        f"`{call}`",
        shape(rows, columns),
        duration(their_time),
        duration(our_time),
        f"{ratio:.1f}",
        verdict(str(target), ratio >= target),
        "yes" if is_same else "NO",
    ]
