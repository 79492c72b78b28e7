"""`reduce_many`."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from roughrs import _options
from roughrs._batch import arrays
from roughrs._batch.crew import LARGE_CELLS, Crew, Job, attempt
from roughrs._batch.options import (
    OF_FILE,
    OF_SEARCH,
    OF_TABLE,
    among,
    check_reading,
    check_search,
    refuse_unknown,
    reusable,
)
from roughrs._files import read_table
from roughrs._progress import Progress
from roughrs._reduction import reduce
from roughrs._result import Reduct
from roughrs._result_list import Results
from roughrs._table import UNSET, Table
from roughrs._words import counted, quoted, warn

Answer = Reduct | Exception
Item = tuple[Any, Any]
"""A table's data and its decision."""

_LOT_CELLS, _LOT_TABLES = 1_000_000, 256
_BYTES_PER_CELL = 4
_FAILURES_IN_A_ROW = 1_000
_PATH = (str, os.PathLike)


def reduce_many(
    tables: Iterable[Any],
    decision: Any = UNSET,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
    client: Any = None,
    **options: Any,
) -> list[Reduct | Exception]:
    """For each table in order, what `reduce` returns or the exception that it raises.

    Args:
        tables: Any iterable of `Table` objects, (data, decision) pairs, data alone, or paths. It is read bit by bit.
        decision: For the tables that come without one.
        n_jobs: Threads to use. None uses every core; the answers are the same.
        progress: Whether to show a bar. None shows one on long calls in a terminal or notebook.
        client: A `distributed.Client`, to do the work on its cluster.
        options: Those of `reduce`, `Table` and `read_table`, for every table. A bad one raises at once.
    """
    is_one_table = isinstance(tables, _PATH) or hasattr(tables, "columns") or getattr(tables, "ndim", 0) == 2
    if is_one_table or isinstance(tables, Mapping) or not isinstance(tables, Iterable):
        way_out = "pass its `values()`" if isinstance(tables, Mapping) else "put a single one in a list"
        if hasattr(type(tables), "get_group"):
            way_out = "pass `(group for _, group in tables)`"
        raise TypeError(f"`tables` must be a list or other iterable of tables, not {type(tables).__name__}; {way_out}")
    refuse_unknown(options, [*OF_SEARCH, *OF_TABLE, *OF_FILE])
    recipe = _Recipe(reusable(options))
    check_search(among(recipe.options, OF_SEARCH))
    check_reading(recipe.options)
    crew = Crew(n_jobs, client, in_turn=callable(options.get("measure")))

    answers: dict[int, Answer] = {}
    total = len(tables) if isinstance(tables, Sized) else None
    jobs = (recipe.job(*lot) for lot in _lots(_items(tables, decision, client is not None), crew.hands, total))
    with Progress(progress) as show:

        def gather(jobs: Iterable[Job[Any, list[Answer]]], total: int | None) -> None:
            with closing(crew.work(jobs, show, "reducing tables", total)) as finished:
                for (start, lot), found in finished:
                    if isinstance(found, Exception) and len(lot) > 1:
                        # A cluster can lose a whole lot to one table that does not pickle, or kills its worker.
                        gather([recipe.job(i, [item], False) for i, item in enumerate(lot, start)], len(lot))
                    else:
                        answers.update(enumerate([found] if isinstance(found, Exception) else found, start))

        gather(jobs, total)
    return Results(answers[place] for place in range(len(answers)))


@dataclass(frozen=True)
class _Recipe:
    options: dict[str, Any]

    def job(self, start: int, lot: list[Item], is_large: bool) -> Job[Any, list[Answer]]:
        return Job((start, lot), partial(self._reduce_lot, lot), is_large, len(lot))

    def _reduce_lot(self, lot: list[Item], n_jobs: int | None) -> list[Answer]:
        results: dict[int, Reduct] = {}
        plain = [i for i, item in enumerate(lot) if arrays.are_plain(*item)] if arrays.suit(self.options) else []
        if len(plain) > 1:
            found = arrays.reduce_arrays([lot[i] for i in plain], self.options, _options.threads(n_jobs))
            results = {plain[i]: result for i, result in found.items()}
        return [results.get(i) or attempt(self._reduce, *item, n_jobs) for i, item in enumerate(lot)]

    def _reduce(self, data: Any, decision: Any, n_jobs: int | None) -> Answer:
        if isinstance(data, Exception):
            return data
        of_table = among(self.options, OF_TABLE)
        if isinstance(data, _PATH):
            data = read_table(data, decision, **of_table, **among(self.options, OF_FILE), n_jobs=n_jobs)
        elif not isinstance(data, Table):
            data = Table(data, decision, **of_table, n_jobs=n_jobs)
        elif of_table:
            raise TypeError(f"`{next(iter(of_table))}` cannot change a Table; pass it when the Table is made")
        elif decision is not UNSET and not np.array_equal(decision, data.decision):  # type: ignore[arg-type]
            raise TypeError(f"`decision` cannot change a Table, and this one has {quoted(data.decision)}; leave it out")
        return reduce(data, **among(self.options, OF_SEARCH), n_jobs=n_jobs, progress=False)


def _items(tables: Iterable[Any], decision: Any, is_remote: bool) -> Iterator[Item]:
    """An error in fetching a table stands in for it."""
    is_lazy, iterator, end = not isinstance(tables, list | tuple), iter(tables), object()
    count = failures = 0
    while (given := attempt(next, iterator, end)) is not end:
        count, failures = count + 1, failures + 1 if isinstance(given, Exception) and is_lazy else 0
        if failures == _FAILURES_IN_A_ROW:
            raise given
        item: Any = given if is_pair(given) else (given, decision)
        if isinstance(item[0], _PATH):
            # The working folder is another on a cluster, and may change while an iterable runs.
            item = attempt(_absolute, item[0]) if is_remote or is_lazy else item[0], item[1]
        if is_lazy:
            # The iterable may go on to shuffle or refill what it has just given.
            copied = attempt(lambda data, classes: (_snapshot(data), _snapshot(classes)), *item)
            item = (copied, UNSET) if isinstance(copied, Exception) else copied
        yield item
    if failures:
        warn(f"`tables` ended with an error after {counted(count - 1, 'table')}; a generator gives none after one")


def is_pair(given: Any) -> bool:
    """A list of two rows is a table, but a list of a table and its decision is a pair."""
    if not isinstance(given, tuple | list) or len(given) != 2:
        return False
    return isinstance(given, tuple) or isinstance(given[0], _PATH) or getattr(given[0], "ndim", 0) == 2


def _absolute(path: Any) -> str:
    return os.path.join(os.getcwd(), os.path.expanduser(path))


def _snapshot(value: Any) -> Any:
    if type(value) is np.ndarray:
        return value.copy(order="K")
    return value if isinstance(value, Table | Exception) else copy.deepcopy(value)


def cells_in(data: Any) -> int:
    """A rough count."""
    if isinstance(data, Table):
        return len(data) * data._width
    if isinstance(data, _PATH):
        return os.path.getsize(os.path.expanduser(data)) // _BYTES_PER_CELL
    if isinstance(data, list | tuple):
        return len(data) * len(data[0])
    rows, columns = data.shape
    return int(rows * columns)


def _lots(items: Iterable[Item], hands: int, total: int | None) -> Iterator[tuple[int, list[Item], bool]]:
    """Where each lot starts, its tables, and whether it is one large table.

    The last lot must be a small part of the work. So lots shrink towards a known `total`, and else grow from one.
    """

    def most_from(start: int) -> int:
        if total is None:
            return min(start // (4 * hands), _LOT_TABLES)
        return min(max((total - start) // (2 * hands), _LOT_TABLES // 8), total // (4 * hands), _LOT_TABLES)

    start, cells, lot, most = 0, 0, list[Item](), most_from(0)
    for item in items:
        size = item[0].size if type(item[0]) is np.ndarray else attempt(cells_in, item[0])
        size = _LOT_CELLS // 16 if isinstance(size, Exception) else size
        if lot and (size >= LARGE_CELLS or cells + size > _LOT_CELLS):
            yield start, lot, False
            start, cells, lot = start + len(lot), 0, []
        lot.append(item)
        cells += size
        if size >= LARGE_CELLS or len(lot) >= most:
            yield start, lot, size >= LARGE_CELLS
            start, cells, lot = start + len(lot), 0, []
            most = most_from(start)
    if lot:
        yield start, lot, False
