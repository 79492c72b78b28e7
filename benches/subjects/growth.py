"""The time and peak memory of `reduce` on the largest tables, and over a tenfold step in each dimension."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import roughrs as rr
from numpy.typing import NDArray

from benches import memory, tables
from benches.harness import Options, in_fresh_process
from benches.report import duration, figure, megabytes, print_table, shape

SEARCHES: dict[str, dict[str, Any]] = {
    "equivalence": {},
    "neighborhood entropy": {},
    "neighborhood dependency": {"measure": "dependency"},
    "Euclidean entropy": {"relation": rr.Neighborhood(metric="euclidean")},
    "fuzzy dependency": {"relation": rr.Fuzzy()},
}
NUMERIC = ["neighborhood entropy", "neighborhood dependency", "fuzzy dependency"]


class Case(NamedTuple):
    search: str
    rows: int
    columns: int
    classes: int = tables.CLASSES


class Cost(NamedTuple):
    seconds: float
    peak: int
    rounds: int
    input_bytes: int
    beside_limit: list[str]


LARGEST = [
    Case("equivalence", 200, 50_000),
    *(Case(search, 200, 50_000) for search in NUMERIC),
    Case("equivalence", 10_000_000, 50),
    *(Case(search, 100_000, 30) for search in NUMERIC),
    Case("Euclidean entropy", 20_000, 30),
]
BEFORE_THE_STEP = [
    Case("equivalence", 20_000, 50),
    Case("equivalence", 1_000_000, 50),
    *(Case(search, 10_000, 30) for search in NUMERIC),
]


def run(options: Options) -> None:
    if not memory.is_measurable():
        return
    print_table(
        ["Table", "Search", "Input", "Time", "Rounds", "Peak beyond the input", "Limit"],
        (_largest(case, options.seed) for case in options.cases(LARGEST)),
    )
    print()
    print_table(
        ["Table", "Search", "Ten times the", "Time", "Times as long", "Rounds", "Peak", "Times as much", "Limit"],
        (line for case in options.cases(BEFORE_THE_STEP) for line in _steps(case, options.seed)),
    )


def _largest(case: Case, seed: int) -> list[str]:
    cost = _measure(case, seed)
    place = [shape(case.rows, case.columns), case.search]
    return [*place, megabytes(cost.input_bytes), duration(cost.seconds), str(cost.rounds), *cost.beside_limit]


def _steps(case: Case, seed: int) -> Iterator[list[str]]:
    before = _measure(case, seed)
    for dimension in ("rows", "columns", "classes"):
        after = _measure(case._replace(**{dimension: 10 * getattr(case, dimension)}), seed)
        yield [
            shape(case.rows, case.columns),
            case.search,
            dimension,
            f"{duration(before.seconds)} → {duration(after.seconds)}",
            figure(after.seconds / before.seconds),
            f"{before.rounds} → {after.rounds}",
            f"{megabytes(before.peak)} → {megabytes(after.peak)}",
            figure(after.peak / before.peak),
            after.beside_limit[1],
        ]


@cache
def _measure(case: Case, seed: int) -> Cost:
    generate = tables.categorical if case.search == "equivalence" else tables.numeric
    x, y = generate(case.rows, case.columns, seed, case.classes)
    seconds, peak, rounds = in_fresh_process(f"{__name__}:search_once", (x, y), search=case.search)
    return Cost(seconds, peak, rounds, x.nbytes + y.nbytes, memory.beside_limit(peak, x))


def search_once(x: NDArray[Any], y: NDArray[Any], search: str) -> tuple[float, int, int]:
    rr.reduce(x[:50, :5], y[:50] % 2, progress=False, **SEARCHES[search])  # Keeps imports out of the figures.
    return memory.cost(lambda: len(rr.reduce(x, y, progress=False, **SEARCHES[search]).steps))
