"""What the page says. Each part is bounded by counts, not by a clock, so that a command repeats its page."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from roughrs import _options
from roughrs._compare import compare
from roughrs._compare.folds import take_rows
from roughrs._exact import GaveUp, list_subsets
from roughrs._models import Losses
from roughrs._problem import Problem
from roughrs._reduction import core, reduce
from roughrs._relations import Equivalence, Fuzzy, Neighborhood
from roughrs._result import Reduct
from roughrs._rules import Rule, induce_rules
from roughrs._space import Space
from roughrs._table import UNSET, Table
from roughrs._table.cells import Array
from roughrs._words import counted

FOLDS = 5
FUZZY_CUT = 0.5
_MOST_COLUMNS, _MOST_CLASSES, _MOST_RULES = 40, 12, 12
_MOST_GROUPS, _MOST_IN_GROUP, _MOST_CELLS_IN_ROW = 6, 4, 5
_EXACT_STEPS, _EXACT_LIMIT, _CORE_WORK = 2 * 10**9, 10_000, 10**10
_RULE_ROWS, _TRIAL_ROWS, _TRIAL_CELLS, _TRIAL_COLUMNS, _TREES = 10_000, 2_000, 200_000, 10_000, 50
_LEAST_TRIAL_ROWS, _MOST_PREDICTED_CLASSES = 10, 100


class Skipped(Exception):
    """Why a part of the page is left out, as the end of a sentence."""


class Column(NamedTuple):
    name: Hashable
    kind: str
    distinct: int
    missing: int


class Outcome(NamedTuple):
    """A class, with its rows in the positive, the boundary and the negative region."""

    label: Hashable
    rows: int
    regions: list[int]


class Line(NamedTuple):
    place: str
    cells: list[Any]
    label: Hashable


class Conflicts(NamedTuple):
    rows: int
    columns: list[Hashable]
    groups: list[tuple[list[Line], int]]
    """Some lines of each, and its size."""
    is_cut: bool = False


@dataclass
class Findings:
    table: Table
    result: Reduct
    search: dict[str, Any]
    """The options that `reduce` was given."""

    def __post_init__(self) -> None:
        self.running = {name: self.search[name] for name in ("n_jobs", "progress")}
        self.theory: dict[str, Any] = {"relation": self.result.relation, "model": self.result.model}
        self.problem = Problem(
            self.table, UNSET, self.result.relation, self.result.model, self.search["exclude"], self.search["n_jobs"]
        )
        self.names = self.problem.attributes.names
        self.is_fuzzy = isinstance(self.result.relation, Fuzzy)
        self.has_decision = self.table._parts is not None
        self.positive = self.result.model.positive if isinstance(self.result.model, Losses) else None
        self.codes = self.table._classes.columns.codes(0)

    @cached_property
    def in_play(self) -> Table:
        """The table less what was excluded, which no rule or baseline may use."""
        table = copy.copy(self.table)
        table._attributes, table._absent = self.problem.attributes, dict(self.problem.lookup.absent)
        return table

    def columns(self) -> list[Column]:
        """In the file's order. If there are many, those of the reduct come before the others."""
        chosen, names, kinds = set(self.result.attributes), self.table.attributes, self.table.kinds
        shown = sorted(sorted(range(len(names)), key=lambda i: names[i] not in chosen)[:_MOST_COLUMNS])
        summary = self.table._attributes.encoded.take(shown).summary()
        counts = zip(shown, summary.distinct, summary.missing, strict=True)
        return [Column(names[i], kinds[names[i]], int(distinct), int(missing)) for i, distinct, missing in counts]

    def core(self) -> tuple[Hashable, ...]:
        rows = len(self.table)
        if rows * len(self.names) * (100 if self.result.relation == Equivalence() else rows) > _CORE_WORK:
            raise Skipped("that would take long on a table of this size")
        return core(self.in_play, measure=self.result.measure, **self.theory, **self.running)

    def reducts(self) -> list[tuple[Hashable, ...]]:
        try:
            return list_subsets(
                self.problem,
                "all",
                self.result.measure,
                self.search["include"],
                limit=_EXACT_LIMIT,
                progress=self.search["progress"],
                budget=_EXACT_STEPS,
            )
        except GaveUp:
            raise Skipped("that would take long on this table") from None
        except ValueError as error:
            if str(error).startswith("there are more than"):
                raise Skipped(f"there are more than {_EXACT_LIMIT:,} of them") from None
            raise Skipped("they can be listed only under other settings") from None

    @cached_property
    def space(self) -> Space:
        return Space(self.in_play, attributes=list(self.result.attributes), **self.theory, **self.running)

    def regions(self) -> tuple[list[int], list[Outcome]]:
        """The size of each region, and the largest classes. With no decision there are none."""
        cuts = (FUZZY_CUT, FUZZY_CUT) if self.is_fuzzy else ()
        found = self.space.regions(self.positive, *cuts).to_numpy()
        inside = [found == region for region in ("positive", "boundary", "negative")]
        counts = np.array([np.bincount(self.codes[rows], minlength=self.table._class_count) for rows in inside]).T
        largest = np.argsort(-counts.sum(axis=1), kind="stable")[: _MOST_CLASSES if self.has_decision else 0]
        classes = self.table.classes if self.has_decision else ()
        return counts.sum(axis=0).tolist(), [Outcome(classes[i], counts[i].sum(), counts[i].tolist()) for i in largest]

    def conflicts(self) -> Conflicts:
        """Rows that all attributes together cannot tell from a row of another class."""
        relation = self.result.relation
        crisp = Neighborhood(0, missing=relation.missing) if self.is_fuzzy else relation
        space = Space(self.in_play, relation=crisp, **self.running)
        waiting = ~space.positive_region().to_numpy()
        columns = list(dict.fromkeys([*self.result.attributes, *self.names[:_MOST_CELLS_IN_ROW]]))[:_MOST_CELLS_IN_ROW]
        found, scene = Conflicts(int(waiting.sum()), columns, []), space._problem.scene()
        while waiting.any() and len(found.groups) < _MOST_GROUPS:
            first = waiting.argmax()
            pairs = scene.pairs(np.array([first], np.uint32), 0, len(self.table))
            assert pairs is not None
            waiting[pairs[1]] = False
            members = np.append(first, np.sort(pairs[1][pairs[1] != first]))
            # One of each class comes first, so that a cut group still shows its contradiction.
            is_repeat = ~np.isin(np.arange(len(members)), np.unique(self.codes[members], return_index=True)[1])
            shown = members[np.sort(np.argsort(is_repeat, kind="stable")[:_MOST_IN_GROUP])]
            found.groups.append((self._lines(shown, columns), len(members)))
        return found._replace(is_cut=bool(waiting.any()))

    def _lines(self, rows: Array, columns: list[Hashable]) -> list[Line]:
        table = self.table
        encoded = table._attributes.encoded.take(table._lookup.positions("columns", columns)).select_rows(rows, 1)
        cells = [np.append(encoded.labels(i), [None])[encoded.columns.codes(i)] for i in range(len(columns))]
        classes = table._classes.select_rows(rows, 1)
        labels = classes.labels(0)[classes.columns.codes(0)]
        return [
            Line(table._describe_row(row), [column[i] for column in cells], labels[i]) for i, row in enumerate(rows)
        ]

    def rules(self) -> dict[str, Any]:
        """The classes take turns, so that a small one has its best rule shown too."""
        self._check_predictable()
        if not self.result.attributes:
            raise Skipped("no column was chosen")
        table = self._sample(_RULE_ROWS)
        rules = induce_rules(table, attributes=list(self.result.attributes), model=self.result.model, **self.running)
        by_class: dict[Hashable, list[Rule]] = {}
        for rule in sorted(rules, key=lambda rule: -rule.support * rule.confidence):
            by_class.setdefault(rule.label, []).append(rule)
        turns = sorted(
            ((turn, rule) for of_class in by_class.values() for turn, rule in enumerate(of_class[:_MOST_RULES])),
            key=lambda pair: pair[0],
        )
        best = sorted((rule for _, rule in turns[:_MOST_RULES]), key=lambda rule: -rule.support * rule.confidence)
        return {"best": best, "count": len(rules), "rows": len(table)}

    def trial(self) -> dict[str, Any]:
        """Accuracy on held-out rows, with the search run anew inside each fold."""
        from sklearn.ensemble import RandomForestClassifier

        self._check_predictable()
        if not self.names:
            raise Skipped("there are no columns to predict from")
        if len(self.table) < _LEAST_TRIAL_ROWS:
            raise Skipped(f"it takes at least {_LEAST_TRIAL_ROWS} rows")
        if len(self.names) > _TRIAL_COLUMNS:
            raise Skipped(f"it would take long with more than {_TRIAL_COLUMNS:,} columns")
        table = self._sample(min(_TRIAL_ROWS, max(200, _TRIAL_CELLS // len(self.names))))
        search: dict[str, Any] = self.search | self.theory | {"exclude": (), "progress": False}
        found = compare(
            table,
            {"reduct": lambda part: reduce(part, **search)},
            classifiers=RandomForestClassifier(_TREES),
            cv=FOLDS,
            baselines=("all", "random"),
            **self.running,
        ).iloc[0]
        codes = table._classes.columns.codes(0)
        weights = np.bincount(codes, table._relative_weights())
        sizes = dict(zip(table.classes, np.bincount(codes), strict=True))
        return {
            **{str(name): figure for name, figure in found.items()},
            "rows": len(table),
            "guess": weights.max() / weights.sum(),
            "rare": [label for label in self.table.classes if sizes.get(label, 0) < FOLDS],
        }

    def _check_predictable(self) -> None:
        if not self.has_decision:
            raise Skipped("the table has no outcome to predict")
        if self.table._class_count == 1:
            raise Skipped("all rows have the same outcome")
        if self.table._class_count > _MOST_PREDICTED_CLASSES:
            raise Skipped(f"there are more than {counted(_MOST_PREDICTED_CLASSES, 'outcome')}")

    def _sample(self, most: int) -> Table:
        if len(self.table) <= most:
            return self.in_play
        rows = np.sort(np.random.default_rng(0).choice(len(self.table), most, replace=False))
        return take_rows(self.in_play, rows, _options.threads(self.search["n_jobs"]))
