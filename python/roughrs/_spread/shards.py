"""Some rows of a table, in codes that mean the same everywhere, and the tasks that work on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from roughrs import _core
from roughrs._models import ModelForCore
from roughrs._table.cells import Array

BLOCK = -1
"""The column that numbers the large blocks."""


@dataclass(frozen=True)
class Shard:
    columns: dict[int, Array]
    classes: Array
    masses: Array | None

    def __len__(self) -> int:
        return len(self.classes)

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in (*self.columns.values(), self.classes, self.masses) if array is not None)

    def only(self, attributes: Iterable[int]) -> Shard:
        return Shard({i: self.columns[i] for i in attributes}, self.classes, self.masses)

    def take(self, rows: Array) -> Shard:
        columns = {i: codes.take(rows) for i, codes in self.columns.items()}
        return Shard(columns, self.classes.take(rows), None if self.masses is None else self.masses.take(rows))

    def deal(self, rows: Array, keys: Sequence[int], hands: int) -> list[Shard]:
        """Shares `rows` out. Those that agree on `keys` go to the same hand, from whichever shard."""
        mixed = np.zeros(len(self), np.uint64)
        for key in keys:
            mixed += self.columns[key]
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        hand_of = ((mixed[rows] >> np.uint64(32)) % np.uint64(hands)).astype(np.min_scalar_type(hands))
        ends = np.cumsum(np.bincount(hand_of, minlength=hands))
        return [self.take(own) for own in np.split(rows[np.argsort(hand_of, kind="stable")], ends[:-1])]


def join(shards: Sequence[Shard]) -> Shard:
    columns = {i: np.concatenate([shard.columns[i] for shard in shards]) for i in shards[0].columns}
    masses = [shard.masses for shard in shards if shard.masses is not None]
    classes = np.concatenate([shard.classes for shard in shards])
    return Shard(columns, classes, np.concatenate(masses) if masses else None)


def class_masses(shard: Shard, *, classes: int) -> Array:
    masses = np.zeros(classes, np.int64)
    np.add.at(masses, shard.classes, 1 if shard.masses is None else shard.masses)
    return masses


def _for_core(columns: Iterable[Array], threads: int) -> _core.Columns:
    return _core.Columns([(codes[:, None], ()) for codes in columns], threads)


@dataclass(frozen=True)
class Scoring:
    """A measure on the classes of the whole table."""

    class_masses: Array
    measure: str
    model: ModelForCore
    threads: int

    def core(self) -> _core.Spread:
        return _core.Spread(self.class_masses, self.measure, self.model)


def sums(shard: Shard, *, scoring: Scoring, subset: Sequence[int], candidates: Sequence[int] = ()) -> Array | None:
    """Of `subset` with each of `candidates`, or alone. No block of `subset` may have rows in another shard."""
    if not len(shard):
        return None
    columns = _for_core((shard.columns[i] for i in (*subset, *candidates)), scoring.threads)
    masses = None if shard.masses is None else shard.masses.astype(np.int64, copy=False)
    return scoring.core().sums(columns, shard.classes.astype(np.uint32), masses, len(candidates), scoring.threads)


def merge_and_deal(shard: Shard, *, subsets: Sequence[Sequence[int]], hands: int, threads: int) -> list[list[Shard]]:
    """By hand and subset: the rows cut down to the subset, identical ones merged, so that no block is large."""
    used = {i: place for place, i in enumerate(set().union(*subsets), 1)}
    columns = _for_core([shard.classes, *(shard.columns[i] for i in used)], threads) if len(shard) else None
    dealt = []
    for subset in subsets:
        leaders, masses = np.empty(0, np.uint32), np.empty(0, np.int64)
        if columns is not None:
            leaders, masses = _core.distinct_rows(columns.take([*(used[i] for i in subset), 0]), shard.masses, threads)
        kept = shard.only(subset).take(leaders)
        # Signed, since unsigned 64 bits would join other integers as floats.
        merged = Shard(kept.columns, kept.classes, masses.astype(np.min_scalar_type(-int(masses.max(initial=0)) - 1)))
        dealt.append([merged] if hands == 1 else merged.deal(np.arange(len(merged)), subset, hands))
    return [list(hand) for hand in zip(*dealt, strict=True)]


def sums_of_hand(dealt: Sequence[Sequence[Shard]], *, scoring: Scoring) -> Array | None:
    """Of each subset in turn, from what every shard dealt to one hand."""
    found = [sums(each, scoring=scoring, subset=list(each.columns)) for each in map(join, zip(*dealt, strict=True))]
    some = next((each for each in found if each is not None), None)
    return None if some is None else np.concatenate([np.zeros_like(some) if each is None else each for each in found])


def _keys(shard: Shard, attribute: int) -> Array:
    """One number for each block that `attribute` cuts the large ones into."""
    keys: Array = shard.columns[BLOCK].astype(np.int64) << 32 | shard.columns[attribute]
    return keys


def as_one_block(shard: Shard) -> Shard:
    return Shard({**shard.columns, BLOCK: np.zeros(len(shard), np.uint8)}, shard.classes, shard.masses)


def common_keys(shard: Shard, *, attribute: int, least: int) -> tuple[Array, Array]:
    """Those of at least `least` rows here, and their rows."""
    keys, counts = np.unique(_keys(shard, attribute), return_counts=True)
    return keys[counts >= least], counts[counts >= least]


def sift(shard: Shard, *, attribute: int, large: Array, hands: int) -> list[Shard]:
    """The rows of small blocks, dealt out; and last those whose keys are in `large`, with their new blocks."""
    keys = _keys(shard, attribute)
    blocks = np.searchsorted(large, keys)
    stays = np.append(large, -1)[blocks] == keys
    dealt = shard.deal(np.flatnonzero(~stays), (BLOCK, attribute), hands) if hands else []
    columns = {**shard.columns, BLOCK: blocks.astype(np.min_scalar_type(len(large)))}
    rest = Shard(columns, shard.classes, shard.masses)
    return [*dealt, rest if stays.all() else rest.take(np.flatnonzero(stays))]
