"""The first round of every measure and model, as a multiple of entropy's under the same relation."""

from collections.abc import Callable, Iterator
from typing import Any

import roughrs as rr
from roughrs import _core

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, shape, verdict

TARGET = 5
WORST_SHOWN = 4
MODELS = {
    "classical": None,
    "probabilistic": rr.Probabilistic(0.7),
    "max-decision": rr.MaxDecision(),
    "losses": rr.Losses(4, 4, 1),
}
CASES = [
    (rr.Equivalence(), tables.categorical, 100_000, 50),
    (rr.Neighborhood(), tables.numeric, 20_000, 30),
    (rr.Fuzzy(), tables.numeric, 5_000, 30),
]


def run(options: Options) -> None:
    print_table(
        ["Table", "Relation", "Entropy", "Measure", "Model", "Time", "Multiple", "Limit"],
        (row for case in options.cases(CASES) for row in _slowest(*case, options.seed)),
    )


def _pairings() -> Iterator[tuple[str, str]]:
    for measure in _core.MEASURES:
        if measure == "cost":
            yield measure, "losses"
        elif measure in _core.MEASURES_BY_MODEL:
            yield from ((measure, model) for model in MODELS)
        else:
            yield measure, "classical"


def _slowest(
    relation: Any, generate: Callable[..., tables.Labelled], rows: int, columns: int, seed: int
) -> Iterator[list[str]]:
    table = rr.Table(*generate(rows, columns, seed))

    def first_round(measure: str, model: str) -> float:
        options = {"relation": relation, "model": MODELS[model], "measure": measure, "progress": False}
        return best_time(lambda: rr.significance(table, attributes=[], **options))[0]

    times = {pairing: first_round(*pairing) for pairing in _pairings()}
    # Timed again, since going first on a cold machine would flatter the others.
    entropy = min(times.pop(("entropy", "classical")), first_round("entropy", "classical"))
    for pairing in sorted(times, key=times.__getitem__, reverse=True)[:WORST_SHOWN]:
        multiple = times[pairing] / entropy
        yield [
            shape(rows, columns),
            type(relation).__name__.lower(),
            duration(entropy),
            *pairing,
            duration(times[pairing]),
            f"{multiple:.1f}",
            verdict(str(TARGET), multiple <= TARGET),
        ]
