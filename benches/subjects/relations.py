"""One reduct of a numeric table under neighborhood and fuzzy relations."""

from typing import Any

import roughrs as rr

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, shape

CASES = [
    (5_000, 30, rr.Neighborhood(), "entropy"),
    (20_000, 30, rr.Neighborhood(), "entropy"),
    (20_000, 30, rr.Neighborhood(), "dependency"),
    (20_000, 30, rr.Neighborhood(metric="euclidean"), "entropy"),
    (200, 5_000, rr.Neighborhood(), "entropy"),
    (5_000, 30, rr.Fuzzy(), "dependency"),
    (5_000, 30, rr.Fuzzy(), "self_information"),
    (5_000, 30, rr.Fuzzy(), "entropy"),
    (20_000, 30, rr.Fuzzy(), "dependency"),
    (200, 5_000, rr.Fuzzy(), "dependency"),
]


def run(options: Options) -> None:
    print_table(
        ["Table", "Relation", "Measure", "Time", "1 thread", "Reduct size"],
        (_time(*case, options.seed) for case in options.cases(CASES)),
    )


def _time(rows: int, columns: int, relation: Any, measure: str, seed: int) -> list[str]:
    x, y = tables.numeric(rows, columns, seed)
    options = {"relation": relation, "measure": measure, "progress": False}
    seconds, result = best_time(lambda: rr.reduce(x, y, **options))
    one_thread_time, _ = best_time(lambda: rr.reduce(x, y, n_jobs=1, **options))
    return [
        shape(rows, columns),
        f"`{relation!r}`",
        measure,
        duration(seconds),
        duration(one_thread_time),
        str(len(result.attributes)),
    ]
