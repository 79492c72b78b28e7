"""Rules as the core takes them: each condition is a column's place, with the lowest and highest code that meet it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from roughrs._rules.rule import Condition, Rule
from roughrs._table.cells import Array

CodedRule = Sequence[tuple[int, int, int]]


def packed(rules: Iterable[CodedRule]) -> Array:
    numbers: list[int] = []
    for rule in rules:
        numbers.append(len(rule))
        numbers.extend(chain.from_iterable(rule))
    return np.array(numbers, dtype=np.uint32)


def unpacked(rules: Array) -> Iterator[CodedRule]:
    numbers = iter(rules.tolist())
    for length in numbers:
        yield [(next(numbers), next(numbers), next(numbers)) for _ in range(length)]


class Scale(NamedTuple):
    """What the rules ask of one column. A cell's code is its place among `values`, or one past those if missing."""

    values: list[Any]
    are_cuts: bool

    @property
    def missing(self) -> int:
        return len(self.values) + 1


class CodedRules:
    """Rules on codes that hold for any table, so that they are worked out once."""

    def __init__(self, rules: Sequence[Rule], names: Sequence[Hashable]) -> None:
        used: dict[Hashable, list[Condition]] = {name: [] for name in names}
        for condition in dict.fromkeys(chain.from_iterable(rule.conditions for rule in rules)):
            used[condition.attribute].append(condition)
        self.scales = [_scale(conditions) for conditions in used.values()]
        coded = {}
        for column, (conditions, scale) in enumerate(zip(used.values(), self.scales, strict=True)):
            place = {value: i for i, value in enumerate(scale.values)}
            coded.update({condition: (column, *_codes(condition, place, scale)) for condition in conditions})
        self.each = [[coded[condition] for condition in rule.conditions] for rule in rules]
        self.packed = packed(self.each)


def _scale(conditions: list[Condition]) -> Scale:
    if cuts := sorted({cut for condition in conditions for cut in condition._cuts}):
        return Scale(cuts, True)
    return Scale(list(dict.fromkeys(condition.value for condition in conditions if condition.operator == "=")), False)


def _codes(condition: Condition, place: dict[Any, int], scale: Scale) -> tuple[int, int]:
    match condition.operator:
        case "=":
            return place[condition.value], place[condition.value]
        case "<=":
            return 0, place[condition.value]
        case ">":
            return place[condition.value] + 1, scale.missing - 1
        case "between":
            return place[condition.value[0]] + 1, place[condition.value[1]]
        case "present":
            return 0, scale.missing - 1
    return scale.missing, scale.missing
