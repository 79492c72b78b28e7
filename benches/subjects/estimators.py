"""What an estimator adds to the time of the function that it wraps."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
import roughrs as rr
from roughrs._cuts import find_cuts
from roughrs.estimators import Discretizer, ReductSelector, RuleClassifier, ThreeWayClassifier

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, shape, verdict

ROWS, COLUMNS = [10_000, 100_000], 20
MOST_ADDED = 0.2
"""For the last count of rows."""

Call = Callable[[], Any]


def run(options: Options) -> None:
    print_table(
        ["Table", "Call", "Function", "Estimator", "Added", "Target"],
        (_race(rows, *case) for rows in options.cases(ROWS) for case in _cases(rows, options.seed)),
    )


def _cases(rows: int, seed: int) -> Iterator[tuple[str, Call, Call]]:
    X, y = tables.categorical(rows, COLUMNS, seed)
    frame, labels = pd.DataFrame(X).add_prefix("a"), pd.Series(y).map("class {}".format)
    numbers, bands = tables.numeric(rows, COLUMNS, seed)
    yield "`ReductSelector.fit`, array", lambda: rr.reduce(X, y), lambda: ReductSelector().fit(X, y)
    yield "`ReductSelector.fit`, frame", lambda: rr.reduce(frame, labels), lambda: ReductSelector().fit(frame, labels)
    yield "`Discretizer.fit`", lambda: find_cuts(rr.Table(numbers, bands)), lambda: Discretizer().fit(numbers, bands)
    yield "`RuleClassifier.fit`", lambda: rr.induce_rules(X, y), lambda: RuleClassifier().fit(X, y)
    three_way = ThreeWayClassifier().fit(X, y)
    classifier = three_way.estimator_
    yield "`RuleClassifier.predict`", lambda: classifier.rules_.predict(X), lambda: classifier.predict(X)
    yield "`ThreeWayClassifier.decide`", lambda: classifier.predict_proba(X), lambda: three_way.decide(X)


def _race(rows: int, name: str, function: Call, estimator: Call) -> list[str]:
    bare, wrapped = best_time(function)[0], best_time(estimator)[0]
    added = wrapped / bare - 1
    target = verdict(f"{MOST_ADDED:.0%}", added <= MOST_ADDED) if rows == ROWS[-1] else ""
    return [shape(rows, COLUMNS), name, duration(bare), duration(wrapped), f"{added:.0%}", target]
