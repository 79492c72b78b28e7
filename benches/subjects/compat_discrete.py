"""The stand-ins for scikit-rough and roughsets-base, beside the real libraries."""

import statistics
import sys
from pathlib import Path

import roughrs as rr
from roughrs.compat.skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
from roughrs.compat.skrough.disorder_measures import entropy

from benches import tables
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, print_table, shape, verdict

COLUMNS = 50
ROWS_AND_TARGETS = [(10_000, 1), (100_000, 30)]
SHAPES = [(20, 6), (5_000, 20)]


def run(options: Options) -> None:
    python = options.peers_python()
    print_table(
        ["Table", "scikit-rough", "roughrs.compat", "Times as fast", "Target"],
        (_greedy_reduct(rows, target, options.seed, python) for rows, target in options.cases(ROWS_AND_TARGETS)),
    )
    print()
    header, lines, summary = ["Call"], dict[str, list[str]](), []
    for rows, columns in options.cases(SHAPES):
        header += [f"{shape(rows, columns)}: theirs", "Ours", "Times as fast"]
        table, timer = tables.categorical(rows, columns, options.seed), "benches.rivals.discrete_calls:seconds_per_call"
        theirs = in_fresh_process(timer, table, python, prefix="")
        ours = in_fresh_process(timer, table, sys.executable, prefix="roughrs.compat.")
        ratios = {name: theirs[name] / ours[name] for name in theirs}
        slower = ", ".join(f"`{name}`" for name, ratio in ratios.items() if ratio < 1) or "none"
        least, median = min(ratios.values()), statistics.median(ratios.values())
        summary.append([shape(rows, columns), str(len(ratios)), f"{least:.2f}", f"{median:.1f}", slower])
        for name, ratio in ratios.items():
            cells = [duration(theirs[name]), duration(ours[name]), verdict(f"{ratio:.1f}", ratio >= 1)]
            lines.setdefault(name, [f"`{name}`"]).extend(cells)
    print_table(header, lines.values())
    print()
    print_table(["Table", "Calls", "Least ratio", "Median ratio", "Slower than the real library"], summary)


def _greedy_reduct(rows: int, target: int, seed: int, python: Path) -> list[str]:
    x, y = tables.categorical(rows, COLUMNS, seed)
    their_time, _ = in_fresh_process("benches.rivals.scikit_rough:greedy_reduct", (x, y), python)
    our_time, (found,) = best_time(lambda: get_approx_reduct_greedy_heuristic(x, y, entropy, epsilon=0.0, seed=0))
    if not rr.is_reduct(x, y, attributes=found.attrs, progress=False):
        raise SystemExit(f"{found} is no reduct of the {shape(rows, COLUMNS)} table")
    ratio = their_time / our_time
    return [
        shape(rows, COLUMNS),
        duration(their_time),
        duration(our_time),
        f"{ratio:.0f}",
        verdict(str(target), ratio >= target),
    ]
