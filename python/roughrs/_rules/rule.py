"""One rule, its figures, and its words."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughrs._cuts import spelled
from roughrs._models import Losses, Model
from roughrs._table.cells import Array
from roughrs._words import printable

KINDS = ("certain", "possible", "accept", "defer", "reject")
_PLAIN = re.compile(r"(?!.*\b(and|then)\b)(?!not\b)\S(.*\S)?")


def shown(value: Any) -> str:
    """In quotes only if it could be taken for a part of the rule."""
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    return repr(value) if isinstance(value, str) and not _PLAIN.fullmatch(value) else printable(spelled(value))


class Condition(NamedTuple):
    """`operator` is "=", "<=", ">", "between", "missing" or "present".

    The `value` of "between" is a pair, of which only the second is included.
    """

    attribute: Hashable
    """The name of the column."""
    operator: str
    """How a cell is compared with `value`."""
    value: Any = None
    """None for "missing" and "present"."""

    def __str__(self) -> str:
        name = f"column {self.attribute!r}" if isinstance(self.attribute, int) else shown(self.attribute)
        if self.operator == "between":
            return f"{shown(self.value[0])} < {name} <= {shown(self.value[1])}"
        if self.operator in ("missing", "present"):
            return f"{name} is {self.operator}"
        return f"{name} {self.operator} {shown(self.value)}"

    @property
    def _cuts(self) -> tuple[Any, ...]:
        return self.value if self.operator == "between" else (self.value,) if self.operator in ("<=", ">") else ()


class Rule(NamedTuple):
    """If all `conditions` hold, a row is in the class `label`; under the `kind` "reject", it is not."""

    conditions: tuple[Condition, ...]
    label: Hashable
    kind: str
    support: float
    """The rows that match and bear it out."""
    confidence: float
    """Their share of the rows that match."""
    coverage: float
    """Their share of the rows that would bear it out."""
    lift: float
    """The confidence, over that of a rule with no conditions."""
    risk: float | None
    """Under `Losses`, the mean loss of its action on the rows that match."""

    @property
    def premise(self) -> str:
        """The conditions in words, or "true" if there are none."""
        return " and ".join(map(str, self.conditions)) or "true"

    def _text(self, decision: Hashable) -> str:
        action = "" if self.kind == "certain" else "possibly " if self.kind == "possible" else f"{self.kind} "
        subject = "class" if decision is None else f"column {decision!r}" if isinstance(decision, int) else None
        return f"if {self.premise} then {action}{subject or shown(decision)} = {shown(self.label)}"

    def __str__(self) -> str:
        return self._text(None)


def figures(
    inside: Array, matched: Array, class_sizes: Array, total: float, kinds: Sequence[str], model: Model | None
) -> list[list[Any]]:
    """The five figures of `Rule`, a list each. `inside` is the part of `matched` that is in each rule's class."""
    denies = np.array([kind == "reject" for kind in kinds], dtype=bool)
    support = np.where(denies, matched - inside, inside)
    concept = np.where(denies, total - class_sizes, class_sizes)
    risk: list[float | None] = [None] * len(kinds)
    with np.errstate(invalid="ignore", divide="ignore"):
        confidence = support / matched
        if isinstance(model, Losses):
            of_action = {
                "accept": (model.true_accept, model.false_accept),
                "defer": model._deferring,
                "reject": (model.false_reject, model.true_reject),
            }
            if_inside, if_outside = np.array([of_action[kind] for kind in kinds]).reshape(-1, 2).T
            risk = ((if_inside * inside + if_outside * (matched - inside)) / matched).tolist()
        coverage, lift = support / concept, confidence * total / concept
    counts = support.astype(np.int64) if total < 2**53 and not (support % 1).any() else support
    return [counts.tolist(), confidence.tolist(), coverage.tolist(), lift.tolist(), risk]
