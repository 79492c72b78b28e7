"""The reducer that users hold."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs import _core, _options
from roughrs._incremental.batch import open_rows, read_rows, with_attributes
from roughrs._incremental.history import NO_ROWS, Change, History, encoded_columns
from roughrs._incremental.labels import RowFinder, as_labels, check_distinct, number_after
from roughrs._incremental.result import HeldReduct
from roughrs._incremental.shortcut import Shortcut
from roughrs._incremental.vocabulary import Column
from roughrs._measures import Measure
from roughrs._models import Model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Equivalence
from roughrs._result import Reduct, describe
from roughrs._table import UNSET, Table, as_table
from roughrs._table.kinds import CONTINUOUS, MOST_FRACTIONS, NOMINAL
from roughrs._table.limits import MAX_ROWS
from roughrs._table.sources import are_default
from roughrs._words import counted, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

    from roughrs._core import Outcome

_MOST_CHANGES = 10_000
"""Kept apart from the first table, as are at most half as many rows as it has. Then they are merged into it."""
_SMALL = 10_000
"""This many rows, or look-ups of a block, cost too little to count."""


@dataclass(frozen=True)
class _Search:
    """The options of `reduce`."""

    model: Model | None
    measure: Measure | None
    tolerance: float
    include: tuple[Hashable, ...]
    exclude: tuple[Hashable, ...]
    n_jobs: int | None
    progress: bool | None

    def run(self, table: Table, earlier: tuple[Hashable, ...]) -> tuple[Problem, Reduct]:
        problem = Problem(table, UNSET, Equivalence(), self.model, list(self.exclude), self.n_jobs)
        with Progress(self.progress) as show:
            outcome = problem.core(self.measure).repair(*self._arguments(problem, earlier), show)
        return problem, self.describe(problem, outcome)

    def describe(self, problem: Problem, outcome: Outcome) -> Reduct:
        reduct = describe(problem, self.measure, outcome, self.tolerance)
        continuous = list(compress(problem.attributes.names, problem.attributes.kinds == CONTINUOUS))
        if not continuous:
            return reduct
        note = f"Only equal values are alike in {listed(continuous)}. If near ones should be, cut them into bands."
        return replace(reduct, notes=(*reduct.notes, note))

    def shortcut(self, problem: Problem, reduct: Reduct) -> Shortcut | None:
        # These give no sums that a change leaves mostly alone, and why a reduct is empty is read off the table.
        if callable(self.measure) or problem.table._origin.is_balanced or not reduct.attributes:
            return None
        with Progress(self.progress) as show:
            watch = _core.Watch.over(problem.core(self.measure), *self._arguments(problem, reduct.attributes), show)
        return None if watch is None else Shortcut(watch, problem)

    def _arguments(self, problem: Problem, reduct: tuple[Hashable, ...]) -> tuple[list[int], float, list[int]]:
        positions = problem.lookup.positions
        return positions("the reduct", list(reduct)), self.tolerance, positions("include", list(self.include))


@dataclass(frozen=True)
class _State:
    """An update takes effect by replacing this, in one step."""

    history: History
    problem: Problem
    """On the first table of `history`."""
    finder: RowFinder
    reduct: Reduct
    next_number: int


class IncrementalReducer:
    """Keeps a reduct true while rows are added, removed or changed, and attributes added.

    The reduct stays the same for as long as it is one, and is otherwise repaired. An update that is refused or
    interrupted changes nothing. The arguments are those of `reduce`, but `relation` can only be `Equivalence()`.
    """

    _state: _State

    @points_to_table
    def __init__(
        self,
        data: Any,
        decision: Any = UNSET,
        *,
        relation: Equivalence | None = None,
        model: Model | None = None,
        measure: Measure | None = None,
        tolerance: float = 0.0,
        include: Names = (),
        exclude: Names = (),
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        if relation is not None and relation != Equivalence():
            raise ValueError(
                f"the `relation` of an IncrementalReducer can only be Equivalence(), not {quoted(relation)}; "
                "cut numbers into bands, or call `reduce` after each change"
            )
        tolerance, table = _options.number("tolerance", tolerance, 0, 1), as_table(data, decision, n_jobs)
        check_distinct(table.index)
        problem = Problem(table, UNSET, Equivalence(), model, exclude, n_jobs)
        names = problem.attributes.names
        included = tuple(names[i] for i in problem.lookup.positions("include", include))
        self._search = _Search(model, measure, tolerance, included, tuple(problem.excluded), n_jobs, progress)
        self._shortcut: Shortcut | None = None
        given = table._given_rows if table._index is None else number_after(table._index)
        self._restart(table, _columns_of(table, table._origin.is_file), (), given)

    @property
    def reduct(self) -> Reduct:
        """Of the table as it now stands."""
        return self._state.reduct

    @property
    def index(self) -> pd.Index[Any]:
        """The label of each row."""
        return self._state.history.index()

    def __len__(self) -> int:
        return self._state.history.rows

    def to_frame(self) -> pd.DataFrame:
        """The attributes and the decision as they now stand, less whatever was left out."""
        return self._table().to_frame()

    def add_rows(self, data: Any, decision: Any = None, *, weights: Any = None) -> Reduct:
        """Adds rows like the first ones. `decision` and `weights` are needed where `data` has no column of them.

        Rows with no labels, or with pandas' default ones, are numbered on from the table's if those are integers.
        """
        import pandas as pd

        state, source = self._state, open_rows(data)
        if not source.rows:
            return state.reduct
        labels = source.index
        if are_default(labels) and state.finder.are_integers:
            labels = pd.RangeIndex(state.next_number, state.next_number + source.rows)
        elif labels is None:
            raise ValueError("the table's labels are not integers, so new rows need their own; pass a pandas frame")
        else:
            labels = labels.copy(deep=True)
            check_distinct(labels)
            if (taken := state.finder.find(state.history, labels)[0] >= 0).any():
                raise ValueError(
                    f"the table has a row labelled {listed(labels[taken])} already; give new rows other labels, "
                    "or change the old ones with `update_rows`"
                )
        codes, read, kept, signs = read_rows(state.history, source, decision, weights, state.problem.threads)
        change = Change(codes, read, labels if kept.all() else labels[kept], NO_ROWS, labels[:0])
        return self._apply(change, max(state.next_number, number_after(labels)), signs)

    def remove_rows(self, labels: Any) -> Reduct:
        """Removes the rows with these labels, or the one with this label."""
        state = self._state
        asked = as_labels(labels, state.finder.levels)
        if not len(asked):
            return state.reduct
        rows, spelled = state.finder.existing(state.history, asked)
        nothing = np.empty((len(state.history.columns), 0), dtype=np.uint8)
        return self._apply(
            Change(nothing, None, spelled[:0], np.unique(rows), spelled.copy(deep=True)), state.next_number
        )

    def update_rows(self, data: Any, decision: Any = None, *, weights: Any = None) -> Reduct:
        """Replaces the rows that have the labels of `data`, a pandas frame. The rest is as in `add_rows`."""
        state, source = self._state, open_rows(data)
        if source.index is None:
            raise TypeError("`update_rows` finds rows by label; pass a pandas frame with their labels as its index")
        if not source.rows:
            return state.reduct
        rows, labels = state.finder.existing(state.history, source.index.copy(deep=True))
        check_distinct(labels)
        codes, read, kept, signs = read_rows(state.history, source, decision, weights, state.problem.threads)
        return self._apply(Change(codes, read, labels[kept], rows, labels, rows[kept]), state.next_number, signs)

    def add_attributes(self, data: Any, *, categorical: Names = (), numeric: Names = ()) -> Reduct:
        """Adds columns, whose rows are paired with the table's by label, or if they have none, by position."""
        state = self._state
        table = with_attributes(self._table(), data, categorical, numeric, state.problem.threads)
        old, width = state.history.columns, len(state.history.first._attributes.names)
        columns = (*old[:width], *_columns_of(table, False)[width : len(table._attributes.names)], *old[width:])
        return self._restart(table, columns, state.reduct.attributes, state.next_number)

    def _table(self) -> Table:
        return self._state.history.table(self._state.problem.threads)

    def _apply(self, change: Change, next_number: int, signs: dict[Hashable, str] | None = None) -> Reduct:
        state, search = self._state, self._search
        history, earlier, threads = state.history.after(change), state.reduct.attributes, state.problem.threads
        history = history.knowing(signs) if signs else history
        if not history.rows:
            raise ValueError("that would leave no rows; add the new ones before removing the last of the old")
        if history.rows > MAX_ROWS:
            raise ValueError(f"that would make {history.rows:,} rows, and the limit is {MAX_ROWS:,}; remove some")
        # Put back only with the state that it matches, so a failure below costs no more than its making.
        shortcut, self._shortcut = self._shortcut, None
        is_small = _is_small(change, history, earlier)
        may_go_on = is_small and _may_go_on(history, search.exclude)
        outcome = shortcut.take(state.history, change) if shortcut and may_go_on else None
        if outcome is None:
            del shortcut
            return self._restart(history.table(threads), history.columns, earlier, next_number, prepare=is_small)
        held = search.describe(state.problem, outcome)
        reduct = HeldReduct.like(held, history.rows, lambda: search.run(history.table(threads), earlier)[1].steps)
        self._state = replace(state, history=history, reduct=reduct, next_number=next_number)
        self._shortcut = shortcut
        return reduct

    def _restart(
        self,
        table: Table,
        columns: tuple[Column, ...],
        earlier: tuple[Hashable, ...],
        next_number: int,
        prepare: bool = True,
    ) -> Reduct:
        """Searches the whole table. To `prepare` for small changes takes longer than that."""
        self._shortcut = None
        problem, reduct = self._search.run(table, earlier)
        shortcut = self._search.shortcut(problem, reduct) if prepare else None
        self._state = _State(History.starting_at(table, columns), problem, RowFinder(table.index), reduct, next_number)
        self._shortcut = shortcut
        return reduct

    def __repr__(self) -> str:
        chosen = listed(self.reduct.attributes) or "no attributes"
        return f"IncrementalReducer of {counted(len(self), 'row')}, with a reduct of {chosen}"

    def __getstate__(self) -> tuple[Any, ...]:
        state = self._state
        return self._search, self._table(), state.history.columns, state.reduct, state.next_number

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        search, table, columns, reduct, next_number = saved
        problem = Problem(table, UNSET, Equivalence(), search.model, list(search.exclude), search.n_jobs)
        self._search, self._shortcut = search, None
        self._state = _State(History.starting_at(table, columns), problem, RowFinder(table.index), reduct, next_number)


def _columns_of(table: Table, is_file: bool) -> tuple[Column, ...]:
    parts = table._decision_columns()
    names = [*table._attributes.names, *parts]
    nominal = [*(table._attributes.kinds == NOMINAL).tolist(), *[True] * len(parts)]
    described = zip(names, encoded_columns(table), nominal, strict=True)
    return tuple(Column.of(name, encoded, i, is_nominal, is_file) for name, (encoded, i), is_nominal in described)


def _is_small(change: Change, history: History, reduct: tuple[Hashable, ...]) -> bool:
    """Whether looking up the blocks that `change` touches is quicker than going over the table."""
    values = sum(len(history.vocabularies[i]) for i in history.first._lookup.positions("the reduct", list(reduct)))
    return (len(change.labels) + len(change.removed)) * values <= _SMALL + history.rows * len(history.columns)


def _may_go_on(history: History, excluded: tuple[Hashable, ...]) -> bool:
    """Whether the changes may stay apart from the first table, and what was said of that still holds."""
    first, of_fractions = history.first, (each for each in history.vocabularies if each.has_fractions)
    in_play = len(first._attributes.names) - len(excluded)
    return (
        history.length <= _MOST_CHANGES
        and history.arrived <= max(_SMALL, len(first) // 2)
        # A note tells of more attributes than rows.
        and (in_play > history.rows) == (in_play > len(first))
        and not any(len(each) > MOST_FRACTIONS + 1 and each.column.name not in excluded for each in of_fractions)
    )
