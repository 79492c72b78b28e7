"""Rules as a whole: reading them, and predicting with them."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from roughrs import _core
from roughrs._models import Losses, Model, Probabilistic
from roughrs._options import Lookup
from roughrs._progress import Progress
from roughrs._rules import saving
from roughrs._rules.coded import CodedRules, packed
from roughrs._rules.rule import Condition, Rule, figures
from roughrs._rules.schema import Reading, Schema, places_among
from roughrs._table import UNSET, Table
from roughrs._table.cells import Array, objects
from roughrs._words import counted, listed, printable, quoted

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 60
_FIGURES = Rule._fields[3:]
MAX_FIRINGS = 50_000_000
MAX_COUNTS = 100_000_000
"""Each rule keeps a count for each class. This many take 800 MB."""


class Votes(NamedTuple):
    """An entry for each row."""

    probabilities: Array
    """Empty unless they were asked for."""
    best: Array
    top: Array
    """The probability of the `best` class."""
    fired: Array


def actions(probabilities: Array, thresholds: tuple[float, float]) -> Array:
    alpha, beta = thresholds
    is_accepted, is_rejected = probabilities >= alpha - _core.ROUNDING, probabilities <= beta + _core.ROUNDING
    return np.array(["defer", "reject", "accept", "accept"]).take(2 * is_accepted + is_rejected)


class RuleSet(Sequence[Rule]):
    """If-then rules, from `induce_rules` or `RuleSet.load`. It is a sequence of `Rule`.

    The `data` of any method is a table as `Table` takes it, a `Table`, or a file. It needs only the rules' columns.
    """

    def __init__(
        self,
        heads: Sequence[tuple[tuple[Condition, ...], Hashable, str]],
        counts: Array,
        sizes: Array,
        unmatched: Array,
        classes: tuple[Hashable, ...],
        decision: Hashable,
        model: Model | None,
        schema: Schema,
        notes: Sequence[str],
    ) -> None:
        """`counts` has the class counts of each rule's rows, `sizes` of all rows, `unmatched` of those with no rule."""
        self.classes, self.decision, self.model, self.notes = classes, decision, model, tuple(notes)
        self._counts, self._sizes, self._unmatched, self._schema = counts, sizes, unmatched, schema
        code_of = {label: code for code, label in enumerate(classes)}
        self._codes = codes = np.array([code_of[label] for _, label, _ in heads], dtype=np.intp)
        inside, kinds = counts[np.arange(len(heads)), codes], [kind for _, _, kind in heads]
        found = zip(*figures(inside, counts.sum(axis=1), sizes[codes], sizes.sum(), kinds, model), strict=True)
        self.rules = tuple(Rule._make(head + numbers) for head, numbers in zip(heads, found, strict=True))

    @property
    def attributes(self) -> tuple[Hashable, ...]:
        """Those that some rule uses."""
        return tuple(column.name for column in self._schema.columns)

    @cached_property
    def _coded(self) -> CodedRules:
        return CodedRules(self.rules, self.attributes)

    def _read(self, data: Any, n_jobs: int | None = None, decision: Any = None, weights: Any = None) -> Reading:
        return self._schema.read(data, self._coded.scales, n_jobs, decision, weights)

    def _renamed(self, rename: Callable[[Hashable], Hashable]) -> RuleSet:
        """`rename` gives names that equal the old ones, but may print otherwise."""
        other = copy(self)
        other.decision = rename(self.decision)
        other.rules = tuple(
            rule._replace(conditions=tuple(test._replace(attribute=rename(test.attribute)) for test in rule.conditions))
            for rule in self
        )
        return other

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self.rules[index]

    def predict(self, data: Any, *, n_jobs: int | None = None, progress: bool | None = None) -> Array:
        """The most probable class of each row."""
        return self._labels(self._vote(self._read(data, n_jobs), progress).best)

    def predict_proba(self, data: Any, *, n_jobs: int | None = None, progress: bool | None = None) -> Array:
        """Each row's share of the vote for each of `classes`."""
        return self._vote(self._read(data, n_jobs), progress, keeps_all=True).probabilities

    def decide(self, data: Any, label: Hashable = None) -> Array:
        """Under `Probabilistic` or `Losses`: "accept", "defer" or "reject" for each row, as to the class `label`.

        That is by default the `positive` of the losses.
        """
        return self._decide(self._read(data), label)

    def _decide(self, reading: Reading, label: Hashable) -> Array:
        if not isinstance(self.model, Probabilistic | Losses):
            raise ValueError("these rules have no thresholds; induce them with Probabilistic or Losses as the `model`")
        positive = self.model.positive if isinstance(self.model, Losses) else None
        label = positive if label is None else label
        allowed = self.classes if positive is None else (positive,)
        if label not in Lookup(allowed):
            raise ValueError(f"`label` is {quoted(label)}, but must be a class that has rules: {listed(allowed)}")
        code = self.classes.index(label)
        own = np.flatnonzero(self._codes == code).tolist()
        # Without smoothing, so that a rule that fires alone has its way.
        counts = np.column_stack([self._counts[own, code], self._counts[own].sum(axis=1)])
        pooled = reading.rows.pool(packed(self._coded.each[i] for i in own), counts.ravel())
        inside, matched = pooled.reshape(-1, 2).T
        fired, thresholds = matched > 0, (self.model.alpha, self.model.beta or 0.0)
        shares = inside / np.where(fired, matched, 1)
        if thresholds[0] > thresholds[1]:
            return np.where(fired, actions(shares, thresholds), "defer")
        if not fired.all():
            shares = np.where(fired, shares, self._vote(reading, None, keeps_all=True).probabilities[:, code])
        return actions(shares, thresholds)

    def _vote(
        self, reading: Reading, progress: bool | None, *, keeps_all: bool = False, order: Array | slice = slice(None)
    ) -> Votes:
        """`order` rearranges the classes."""
        supports = np.array([rule.support for rule in self], dtype=np.float64)
        counts = [counts[..., order].ravel() for counts in (self._counts, self._sizes, self._unmatched)]
        with Progress(progress) as show:
            probabilities, *rest = reading.rows.vote(self._coded.packed, [supports, *counts], keeps_all, show)
        return Votes(probabilities.reshape(-1, len(self.classes)), *rest)

    def _labels(self, codes: Array) -> Array:
        labels = objects(list(self.classes))
        if len({type(label) for label in labels}) == 1 and isinstance(labels[0], int | float | np.datetime64):
            typed = np.array(self.classes)
            labels = labels if typed.dtype.kind == "f" and isinstance(labels[0], int) else typed
        chosen: Array = labels[codes]
        return chosen

    def explain(self, data: Any) -> pd.DataFrame:
        """A line for each row and each rule that fired on it, by row label. A row with no rule gets one line too."""
        return self._explain(self._read(data))

    def _explain(self, reading: Reading) -> pd.DataFrame:
        import pandas as pd

        if (firings := reading.rows.firings(self._coded.packed, MAX_FIRINGS)) is None:
            raise ValueError(
                f"the explanation would have more than {MAX_FIRINGS:,} lines; explain fewer rows at a time"
            )
        (rows, rules), votes = firings.reshape(-1, 2).T.astype(np.intp), self._vote(reading, None)
        unmatched = np.flatnonzero(~votes.fired)
        places = np.searchsorted(rows, unmatched)
        rows, rules = np.insert(rows, places, unmatched), np.insert(rules, places, -1)
        columns = {
            "prediction": self._labels(votes.best[rows]),
            "probability": votes.top[rows],
            "rule": pd.arrays.IntegerArray(rules, rules < 0),
            "text": objects([*(rule._text(self.decision) for rule in self), "no rule matches"])[rules],
            "support": np.array([*(rule.support for rule in self), 0])[rules],
            "confidence": np.array([*(rule.confidence for rule in self), np.nan])[rules],
        }
        return pd.DataFrame(columns, index=reading.table.index[rows])

    def to_frame(self) -> pd.DataFrame:
        """A line for each rule, with its figures on the rows that it was made from."""
        return self._frame(None)

    def evaluate(self, data: Any, decision: Any = UNSET, *, weights: Any = None) -> pd.DataFrame:
        """`to_frame` with the figures on other rows. By default their `decision` is in the same column as before."""
        if isinstance(data, Table) and (decision is not UNSET or weights is not None):
            raise TypeError("the data is a Table already, with its decision and weights; pass it alone")
        if not isinstance(data, Table):
            data = self._schema.open(data)
            decision = self._schema.decision_in(data, self.decision) if decision is UNSET else decision
        if (data._parts is None) if isinstance(data, Table) else (decision is UNSET or decision is None):
            raise ValueError("the figures need the class of each row; pass a `decision`")
        table, rows = self._read(data, None, decision, weights)
        if len(self) * table._class_count > MAX_COUNTS:
            raise ValueError(
                f"{counted(len(self), 'rule')} by {table._class_count:,} classes make more than "
                f"{MAX_COUNTS:,} counts; check the `decision`, or merge rare classes"
            )
        # The last rule has no conditions, so it counts every row.
        counts = rows.count(packed([*self._coded.each, []]), table._decision).reshape(len(self) + 2, -1)[:-1]
        is_own = self._codes[:, None] == places_among(self.classes, table.classes)
        inside, sizes = (counts[:-1] * is_own).sum(axis=1), (counts[-1] * is_own).sum(axis=1)
        kinds = [rule.kind for rule in self]
        return self._frame(figures(inside, counts[:-1].sum(axis=1), sizes, counts[-1].sum(), kinds, self.model))

    def _frame(self, numbers: list[list[Any]] | None) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._columns(numbers)).rename_axis("rule")

    def _columns(self, numbers: list[list[Any]] | None = None) -> dict[str, list[Any]]:
        """`numbers` are figures to give in place of the rules' own."""
        numbers = numbers or [[getattr(rule, name) for rule in self] for name in _FIGURES]
        columns: dict[str, list[Any]] = {
            "conditions": [rule.premise for rule in self],
            "class": [rule.label for rule in self],
            "kind": [rule.kind for rule in self],
            "length": [len(rule.conditions) for rule in self],
            **dict(zip(_FIGURES, numbers, strict=True)),
        }
        if not isinstance(self.model, Losses):
            del columns["risk"]
        return columns

    def to_json(self) -> str:
        """The text that `save` writes."""
        return saving.to_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> RuleSet:
        """Reads what `to_json` gave."""
        return saving.from_json(cls, text, "the text")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes JSON. If that fails, a file that was there is left as it was."""
        saving.write_atomically(path, self.to_json())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> RuleSet:
        """Reads a file that `save` wrote, in this release or an earlier one."""
        with open(os.path.expanduser(path), "rb") as file:
            return saving.from_json(cls, file.read(), repr(os.fspath(path)))

    def _lines(self, most: int | None = None) -> Iterator[str]:
        size = self._sizes.sum()
        share = 1 - self._unmatched.sum() / size
        yield f"{counted(len(self), 'rule')} from {counted(round(size), 'row')}, matching {share:.1%} of them"
        for rule in self.rules[:most]:
            risk = "" if rule.risk is None else f", risk {rule.risk:.3g}"
            numbers = f"support {round(rule.support, 2):,}, confidence {rule.confidence:.3g}{risk}"
            yield f"{rule._text(self.decision)}  [{numbers}]"
        if most is not None and len(self) > most:
            yield f"... and {len(self) - most:,} more, which print() shows"

    def _account(self, most: int | None) -> str:
        return "\n".join([*self._lines(most), *(f"Note: {printable(note)}" for note in self.notes)])

    def __str__(self) -> str:
        return self._account(None)

    def __repr__(self) -> str:
        return self._account(_SHOWN)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"
