"""One fuzzy reduct, beside fuzzy-rough-learn's FRFS, which needs about 12 GB for the larger table."""

from pathlib import Path

import roughrs as rr

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, race, shape

COLUMNS = 30
ROWS_AND_TARGETS = [(500, None), (5_000, 100)]


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Table", "FRFS", "roughrs", "Times as fast", "Target", "roughrs, 1 thread", "Attributes", "Dependencies"],
        (_race(rows, target, options.seed, python) for rows, target in options.cases(ROWS_AND_TARGETS)),
    )


def _race(rows: int, target: int | None, seed: int, python: Path) -> list[str]:
    x, y = tables.numeric(rows, COLUMNS, seed)
    fuzzy = {"relation": rr.Fuzzy(), "progress": False}
    our_time, ours = best_time(lambda: rr.reduce(x, y, **fuzzy).attributes)
    one_thread_time, _ = best_time(lambda: rr.reduce(x, y, n_jobs=1, **fuzzy))
    if not rr.is_reduct(x, y, attributes=ours, **fuzzy):
        raise SystemExit(f"roughrs gave {ours}, which is no reduct of the {shape(rows, COLUMNS)} table")
    their_time, theirs = in_fresh_process("benches.rivals.fuzzy_rough_learn:select", (x, y), python, size=len(ours))
    return [
        shape(rows, COLUMNS),
        *race(their_time, our_time, target),
        duration(one_thread_time),
        str(len(ours)),
        ", ".join(f"{value:.4f}" for value in rr.evaluate(x, y, subsets=[theirs, ours], **fuzzy)),
    ]
