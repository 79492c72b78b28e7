"""From a table to its rules: the concepts to describe, and what to keep of the core's answer."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from roughrs import _core, _options
from roughrs._cuts import cut_after
from roughrs._files.variants import has_no_variants
from roughrs._measures import Measure
from roughrs._models import Losses, Model, ModelForCore, Probabilistic, check_model
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._reduction import reduce
from roughrs._relations import Equivalence, Fuzzy, Relation
from roughrs._rules.coded import CodedRule, packed, unpacked
from roughrs._rules.rule import KINDS, Condition
from roughrs._rules.rule_set import MAX_COUNTS, RuleSet, actions
from roughrs._rules.schema import Column, Schema, holding
from roughrs._table import UNSET, Table, as_table
from roughrs._table.attributes import Attributes
from roughrs._table.cells import Array
from roughrs._table.kinds import CONTINUOUS, DISCRETE, NOMINAL
from roughrs._words import listed

METHODS = ("lem2", "modlem", "reduct")
MAX_CLASSES = 1_000
ROWS_TO_TELL_NOISE = 50
"""In fewer rows an exception cannot be told from a pattern, so rules are left exact."""


@points_to_table
def induce_rules(
    data: Any,
    decision: Any = UNSET,
    *,
    method: Literal["lem2", "modlem", "reduct"] | None = None,
    min_support: float | None = None,
    min_confidence: float | None = None,
    max_conditions: int | None = None,
    prune: bool | None = None,
    attributes: Names = None,
    exclude: Names = (),
    relation: Relation | None = None,
    model: Model | None = None,
    measure: Measure | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> RuleSet:
    """Finds if-then rules for each class.

    Args:
        data: A `Table`, a pandas, polars or Arrow table, or a 2-D array.
        decision: A column name, several names, an array or Series. A `Table` has its own.
        method: "lem2" takes the condition that covers most, and "modlem" the one of most information gain.
            By default "modlem" when pruning, else "lem2". "reduct" is that default on the attributes of a reduct.
        min_support: The fewest rows that must bear a rule out. By default 1, but when pruning 2 or 0.5% of its class.
        min_confidence: The least share of a rule's rows that must bear it out. 1 leaves only certain rules.
        max_conditions: The most conditions in a rule. An interval is one.
        prune: Whether to give up exactness for fewer and shorter rules. By default from 50 rows up,
            unless `min_confidence` is 1.
        attributes: The only attributes to use, such as those of a reduct.
        exclude: Attributes to do without.
        relation: Whose approximations the rules describe. By default rows must agree exactly.
        model: `Probabilistic` and `Losses` give accept, defer and reject rules.
        measure: For `method="reduct"`, as in `reduce`.
        n_jobs: Threads to use. None uses every core; the answer is the same.
        progress: Whether to show a bar. None shows one on long calls in a terminal or notebook.
    """
    if method is not None:
        _options.choice("method", method, METHODS)
    if prune not in (None, True, False):
        raise TypeError(f"`prune` must be True, False or None, not {prune!r}")
    if measure is not None and method != "reduct":
        raise ValueError('`measure` only chooses a reduct; leave it out, or set `method` to "reduct"')
    if isinstance(relation, Fuzzy) and method != "reduct":
        raise ValueError('rules describe crisp sets, which a fuzzy `relation` has not; set `method` to "reduct"')
    limits = _Limits(
        None if min_support is None else _options.number("min_support", min_support, 0),
        0 if min_confidence is None else _options.number("min_confidence", min_confidence, 0, 1),
        2**31 if max_conditions is None else min(_options.whole_number("max_conditions", max_conditions, 1), 2**31),
    )
    model, table = check_model(model), as_table(data, decision, n_jobs)
    if table._parts is None:
        raise ValueError("rules predict a class, and the table has none; name a `decision`")
    if table._class_count > MAX_CLASSES:
        raise ValueError(
            f"the decision has {table._class_count:,} classes, and rules take up to {MAX_CLASSES:,}; merge rare ones"
        )
    notes, names = list(table.notes), Problem(table, UNSET, relation, model, exclude, n_jobs).attributes.names
    if attributes is not None:
        wanted = {table.attributes[i] for i in table._lookup.positions("attributes", attributes)}
        names = [name for name in names if name in wanted]
    if method == "reduct":
        others = list(set(table.attributes) - set(names))
        shared: dict[str, Any] = {"measure": measure, "n_jobs": n_jobs, "progress": progress}
        reduct = reduce(table, relation=relation, model=model, exclude=others, **shared)
        names, relation, notes = reduct.attributes, None, list(reduct.notes)
        notes.append(f"The rules use only the reduct: {listed(names, 20) or 'no attributes'}.")
    if prune is None:
        prune = limits.min_confidence < 1 and _size(table) >= ROWS_TO_TELL_NOISE
    by_gain = method == "modlem" or (method != "lem2" and prune)
    positions = sorted(table._lookup.positions("attributes", list(names)))
    induction = _Induction(table, positions, relation, model, limits, prune, by_gain, _options.threads(n_jobs))
    with Progress(progress) as show:
        return induction.run(notes, show)


def _size(table: Table) -> float:
    """Whole weights stand for rows, and others are scaled to average 1."""
    if table.weights is None or (table.weights % 1).any():
        return len(table)
    with np.errstate(over="ignore"):
        return float(table.weights.sum())


@dataclass(frozen=True)
class _Limits:
    min_support: float | None
    min_confidence: float
    max_conditions: int


@dataclass
class _Induction:
    table: Table
    positions: list[int]
    relation: Relation | None
    model: Model | None
    limits: _Limits
    prune: bool
    by_gain: bool
    threads: int

    def __post_init__(self) -> None:
        self.attributes = self.table._attributes.take(self.positions)
        self.coding = _Coding(self.attributes, self.by_gain)
        self.rows = _core.CodedRows(
            self.attributes.encoded.columns, self.coding.new_codes, len(self.table), self.threads
        )
        self.sizes = self._count([])[0]
        self.setting = ModelForCore() if self.model is None else self.model._for_core(self.table)
        self.is_three_way = isinstance(self.model, Probabilistic | Losses)

    def _count(self, rules: list[CodedRule]) -> Array:
        return self.rows.count(packed(rules), self.table._decision).reshape(len(rules) + 1, -1)

    def _concepts(self, show: Progress) -> Iterator[tuple[int, Array]]:
        """Each set of rows to describe, with the class that it is about."""
        classes = self.table._classes.columns.codes(0)
        if self.prune and self.relation is None and self.model is None:
            yield from ((code, classes == code) for code in range(len(self.sizes)))
            return
        # Cuts tell any two numbers apart, so fractions are no reason to refuse.
        attributes = replace(self.attributes, fractions=np.zeros(len(self.positions), dtype=bool))
        relation = (self.relation or Equivalence())._for_core(attributes, self.table._lookup)
        scene = _core.Scene(attributes.encoded.columns, self.table._decision, relation, self.setting, self.threads)
        for code in range(len(self.sizes)) if self.setting.positive is None else [self.setting.positive]:
            lower, upper = (rows.astype(bool, copy=False) for rows in scene.of_class(code, show))
            regions = [lower]
            if self.is_three_way:
                regions += [upper & ~lower, ~upper]
            elif self.limits.min_confidence < 1 and self.model is None and not np.array_equal(lower, upper):
                regions.append(upper)
            yield from ((code, rows) for rows in regions if rows.any())

    def _min_support(self, code: int) -> float:
        if self.limits.min_support is not None:
            return self.limits.min_support
        size = float(self.sizes[code])
        return min(size, max(2, size / 200)) if self.prune else 0

    def run(self, notes: list[str], show: Progress) -> RuleSet:
        limits, about = self.limits, list[int]()

        def concepts() -> Iterator[tuple[Array, Any]]:
            for code, rows in self._concepts(show):
                about.append(code)
                pruning = (self._min_support(code), limits.min_confidence, limits.max_conditions)
                yield rows, pruning if self.prune else None

        most = MAX_COUNTS // len(self.sizes)
        found = self.rows.induce(self.coding.ordered, self.table._decision, concepts(), self.by_gain, most, show)
        if found is None:
            raise ValueError(
                f"there are more than {most:,} rules, the most for {len(self.sizes):,} classes; "
                "`prune` them, or use fewer rows or classes"
            )
        distinct: dict[Any, tuple[int, Any]] = {}
        for code, of_concept in zip(about, found, strict=True):
            for rule in unpacked(of_concept):
                distinct.setdefault((code, frozenset(rule)), (code, rule))
        codes = np.array([code for code, _ in distinct.values()], dtype=np.intp)
        rules = [rule for _, rule in distinct.values()]

        counts = self._count(rules)
        inside, matched = counts[np.arange(len(rules)), codes], counts[:-1].sum(axis=1)
        kinds = np.where(np.count_nonzero(counts[:-1], axis=1) == 1, "certain", "possible")
        if self.setting.thresholds is not None:
            kinds = actions(inside / matched, self.setting.thresholds)
        support = np.where(kinds == "reject", matched - inside, np.where(kinds == "defer", matched, inside))
        least = np.array([self._min_support(code) for code in range(len(self.sizes))])[codes]
        is_kept = (support > 0) & (support >= least * (1 - _core.ROUNDING))
        is_kept &= support / matched >= limits.min_confidence - _core.ROUNDING
        is_kept &= np.array([len(rule) <= limits.max_conditions for rule in rules], dtype=bool)
        order = np.lexsort((-support, np.array([KINDS.index(kind) for kind in kinds.tolist()]), codes))
        kept = order[is_kept[order]].tolist()
        unmatched = counts[-1] if len(kept) == len(rules) else self._count([rules[i] for i in kept])[-1]

        if self.prune:
            notes.append("The rules are pruned. For exact ones, set `min_support` and `min_confidence` to 1.")
        if not kept:
            notes.append("No rule meets the limits, so every row gets the largest class.")
        condition, classes = cache(self.coding.condition), self.table.classes
        heads = [(tuple(map(condition, rules[i])), classes[codes[i]], str(kinds[i])) for i in kept]
        schema = self._schema({attribute for i in kept for attribute, _, _ in rules[i]})
        return RuleSet(
            heads, counts[kept], self.sizes, unmatched, classes, self.table.decision, self.model, schema, notes
        )

    def _schema(self, used: set[int]) -> Schema:
        table, attributes = self.table, self.attributes

        def merges_variants(i: int) -> bool:
            is_nominal = attributes.kinds[i] == NOMINAL
            return bool(is_nominal and table._lines is not None and has_no_variants(self.coding.levels(i).tolist()))

        columns = (
            Column(
                attributes.names[i],
                attributes.positions[i],
                holding(table, self.positions[i]),
                merges_variants(i),
                table._origin.signs.get(attributes.names[i], table._origin.decimal) == ",",
            )
            for i in sorted(used)
        )
        return Schema(tuple(columns), table._is_named, table._width, table._decision_positions, table._missing_values)


class _Coding:
    """Codes for the core, and the way back to conditions."""

    def __init__(self, attributes: Attributes, by_gain: bool) -> None:
        self.encoded, self.names = attributes.encoded, attributes.names
        summary, kinds = self.encoded.summary(), attributes.kinds
        is_graded = ~summary.whole | (by_gain & (summary.distinct > 2))
        self.ordered: Array = (kinds == CONTINUOUS) | ((kinds == DISCRETE) & is_graded)
        self.new_codes: list[Array | None] = [None] * len(kinds)
        self._levels: dict[int, Array] = {}
        # Labels are coded as they come, and ties must not hang on the order of the rows.
        for i in self.encoded.forms:
            if not self.ordered[i]:
                labels = self.encoded.labels(i)
                order = sorted(range(len(labels)), key=[_sorting_key(label) for label in labels].__getitem__)
                self._levels[i] = labels[order]
                self.new_codes[i] = np.append(np.argsort(order), len(labels)).astype(np.uint32)

    def levels(self, attribute: int) -> Array:
        if attribute not in self._levels:
            read = self.encoded.levels if self.ordered[attribute] else self.encoded.labels
            self._levels[attribute] = read(attribute)
        return self._levels[attribute]

    def condition(self, coded: tuple[int, int, int]) -> Condition:
        attribute, low, high = coded
        name, levels = self.names[attribute], self.levels(attribute)
        if low == len(levels):
            return Condition(name, "missing")
        if not self.ordered[attribute]:
            return Condition(name, "=", levels[low])
        if high + 1 == len(levels):
            return Condition(name, ">", cut_after(levels, low - 1)) if low else Condition(name, "present")
        if not low:
            return Condition(name, "<=", cut_after(levels, high))
        return Condition(name, "between", (cut_after(levels, low - 1), cut_after(levels, high)))


def _sorting_key(label: Hashable) -> tuple[Any, ...]:
    return (0, label) if isinstance(label, int | float) else (1, str(label), type(label).__name__)
