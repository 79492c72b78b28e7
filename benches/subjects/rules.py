"""Exact LEM2 and MDL cuts, beside the plain Python of the tests' oracle, and default rules by themselves."""

from collections.abc import Callable

import roughrs as rr
from roughrs._cuts import find_cuts

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, race, shape
from tests.oracle.cuts import mdl
from tests.oracle.rules import certain_rules

COLUMNS = 20


def run(options: Options) -> None:
    races: list[tuple[Callable[[int, int], tuple[str, float, float]], int, int | None]] = [
        (_lem2, 500, None),
        (_lem2, 5_000, 100),
        (_mdl, 10_000, 100),
    ]
    lines = []
    for timed, rows, target in options.cases(races):
        job, plain, ours = timed(rows, options.seed)
        lines.append([job, shape(rows, COLUMNS), *race(plain, ours, target)])
    print_table(["Job", "Table", "Plain Python", "roughrs", "Times as fast", "Target"], lines)
    print()
    sizes = options.cases([10_000, 100_000])
    print_table(
        ["Table", "Default rules", "`induce_rules`", "`predict`"],
        (_default(make, rows, options.seed) for rows in sizes for make in (tables.categorical, tables.numeric)),
    )


def _lem2(rows: int, seed: int) -> tuple[str, float, float]:
    x, y = tables.categorical(rows, COLUMNS, seed)
    columns, classes = x.T.tolist(), y.tolist()
    plain_time, plain = best_time(lambda: certain_rules(columns, classes))
    our_time, ours = best_time(lambda: rr.induce_rules(x, y, min_support=1, min_confidence=1, progress=False))
    found = {(rule.label, *((test.attribute, frozenset([test.value])) for test in rule.conditions)) for rule in ours}
    if found != {(label, *rule.items()) for label, rule in plain}:
        raise SystemExit("the rules differ from the oracle's")
    return "LEM2", plain_time, our_time


def _mdl(rows: int, seed: int) -> tuple[str, float, float]:
    x, y = tables.numeric(rows, COLUMNS, seed)
    columns, classes = x.T.tolist(), y.tolist()
    plain_time, plain = best_time(lambda: [mdl(column, classes) for column in columns])
    our_time, ours = best_time(lambda: find_cuts(rr.Table(x, y), progress=False))
    if [[x[x[:, i] <= cut, i].max() for cut in cuts] for i, cuts in ours.items()] != plain:
        raise SystemExit("the cuts differ from the oracle's")
    return "MDL", plain_time, our_time


def _default(make: Callable[[int, int, int], tables.Labelled], rows: int, seed: int) -> list[str]:
    x, y = make(rows, COLUMNS, seed)
    induce_time, rules = best_time(lambda: rr.induce_rules(x, y, progress=False))
    predict_time, _ = best_time(lambda: rules.predict(x, progress=False))
    return [f"{shape(rows, COLUMNS)}, {make.__name__}", str(len(rules)), duration(induce_time), duration(predict_time)]
