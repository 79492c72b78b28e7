"""The quick way for a lot of plain arrays: encode all at once, and ask Python only once about those that are alike.

Arrays are alike if the rules of `Table` say the same of each column. One of them then goes the ordinary way, and
its relation, measure and notes hold for the rest. Any table that needs words of its own is left to the caller.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from roughrs import _core
from roughrs._batch.crew import attempt
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._result import Reduct, describe
from roughrs._table.cells import Array
from roughrs._table.encoded import Encoded
from roughrs._table.kinds import are_infinite, are_measurements, are_vanishing, are_varied_fractions, kinds_of_numbers

_PLAIN_TYPES = frozenset(map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()))
_OPTIONS = {"relation", "model", "measure", "tolerance", "max_size", "include", "exclude", "start"}


def suit(options: dict[str, Any]) -> bool:
    """Whether the options mean the same for all arrays that are alike."""
    names_a_class = getattr(options.get("model"), "positive", None) is not None
    return options.keys() <= _OPTIONS and not names_a_class and not callable(options.get("measure"))


def are_plain(x: Any, y: Any) -> bool:
    return (
        type(x) is type(y) is np.ndarray
        and (x.ndim, y.shape) == (2, x.shape[:1])
        and x.size > 0
        and x.dtype in _PLAIN_TYPES
        and y.dtype in _PLAIN_TYPES
        and x.flags.aligned
        and y.flags.aligned
    )


def reduce_arrays(pairs: Sequence[tuple[Array, Array]], options: dict[str, Any], threads: int) -> dict[int, Reduct]:
    """The results of most of `pairs`, by their places."""
    lot = _Lot(pairs, threads)
    results: dict[int, Reduct] = {}
    for places in lot.alike():
        if len(places) > 1 and isinstance(found := attempt(lot.reduce, places, **options), dict):
            results |= found
    return results


class _Lot:
    def __init__(self, pairs: Sequence[tuple[Array, Array]], threads: int) -> None:
        self.pairs, self.threads = pairs, threads
        self.rows, self.widths = zip(*(x.shape for x, _ in pairs), strict=True)
        self.starts = [0, *accumulate(self.widths)]
        self.columns = _core.Columns([(_as_numbers(x), ()) for x, _ in pairs], threads)
        self.classes = _core.Columns([(_as_numbers(y)[:, None], ()) for _, y in pairs], threads)

    def alike(self) -> Iterator[list[int]]:
        columns, classes = Encoded(self.columns, {}).summary(), Encoded(self.classes, {}).summary()
        rows = np.repeat(self.rows, self.widths)
        verdicts = (
            kinds_of_numbers(columns, rows),
            are_varied_fractions(columns, rows),
            are_infinite(columns) | are_vanishing(columns),
        )
        traits = np.stack([*verdicts, columns.distinct == 0], axis=1).astype(np.uint8)
        is_usual = ~(are_infinite(classes) | are_measurements(classes, np.array(self.rows)) | (classes.missing > 0))
        has_two_classes = (classes.distinct == 2).tolist()
        groups: defaultdict[Hashable, list[int]] = defaultdict(list)
        for i in np.flatnonzero(is_usual).tolist():
            of_columns = traits[self.starts[i] : self.starts[i + 1]].tobytes()
            is_boolean, is_wide = self.pairs[i][0].dtype.kind == "b", self.widths[i] > self.rows[i]
            groups[of_columns, is_boolean, is_wide, has_two_classes[i]].append(i)
        return iter(groups.values())

    def reduce(
        self,
        places: list[int],
        relation: Any = None,
        model: Any = None,
        measure: Any = None,
        tolerance: float = 0.0,
        max_size: int | None = None,
        include: Any = (),
        exclude: Any = (),
        start: str = "empty",
    ) -> dict[int, Reduct]:
        def problem_of(place: int) -> Problem:
            return Problem(*self.pairs[place], relation, model, exclude, self.threads or None)

        like, tolerance = problem_of(places[0]), float(tolerance)
        search = tolerance, max_size, like.lookup.positions("include", include), start == "core"
        tables, in_play = [(self.starts[i], i) for i in places], list(like.attributes.positions)
        outcomes = _core.reduce_lot(
            like.core(measure), self.columns, self.classes, tables, in_play, search, Progress(False)
        )
        results = {}
        for place, outcome in zip(places, outcomes, strict=True):
            if outcome is not None and not outcome["empty_is_better"]:
                # These notes quote the table's own cells.
                problem = problem_of(place) if outcome["squashed"] or not outcome["attributes"] else like
                results[place] = describe(problem, measure, outcome, tolerance, self.rows[place])
        return results


def _as_numbers(array: Array) -> Array:
    return array.view(np.uint8) if array.dtype.kind == "b" else array
