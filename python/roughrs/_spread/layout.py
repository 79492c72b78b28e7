"""Where the rows lie as the search goes on, and so how the sums of a subset are come by.

A measure's sums add up exactly over blocks. The rows of a large block stay where they were read, and only
their counts travel. Once an attribute makes a block small, its rows move, that one time, to a shard that then
holds it whole and scores it alone. However skewed the blocks, no shard grows large.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from roughrs._spread import shards
from roughrs._spread.shards import BLOCK, Scoring
from roughrs._spread.tasks import Runner, Task, task
from roughrs._table.cells import Array

SHARD_CELLS = 48_000_000
ROW_CELLS = 24
"""What scoring takes for a row besides its codes."""
LEAST_SHARDS = 4
FEW_CELLS = 10_000_000
"""Up to here, fetching the codes once is quicker than a trip through Dask's scheduler in every round."""


def sums_over(
    runner: Runner, origin: list[Task], rows: int, widths: list[int], scoring: Scoring
) -> Callable[[list[int], list[int]], Array]:
    """What gives the sums of a subset with each of some candidates."""
    if rows * len(widths) > FEW_CELLS:
        return Layout(runner, origin, rows, widths, scoring).sums
    whole = shards.join(runner.fetch(origin))

    def sums(subset: list[int], candidates: list[int]) -> Array:
        found = shards.sums(whole, scoring=scoring, subset=subset, candidates=candidates)
        assert found is not None, "a table has rows"
        return found

    return sums


class Layout:
    def __init__(self, runner: Runner, origin: list[Task], rows: int, widths: list[int], scoring: Scoring) -> None:
        self._runner, self._origin, self._rows, self._scoring = runner, origin, rows, scoring
        self._widths = dict(enumerate(widths)) | {BLOCK: 1}
        self._shard_rows = max(1, min(SHARD_CELLS // (len(widths) + ROW_CELLS), -(-rows // LEAST_SHARDS)))
        self._keys: list[int] = []
        """The attributes whose blocks are either large, or whole in one of `_whole`."""
        self._whole: list[Task] = []
        self._large, self._large_rows = [task(shards.as_one_block, shard) for shard in origin], rows

    def sums(self, subset: list[int], candidates: list[int]) -> Array:
        """Of `subset` with each of `candidates`, end to end, or alone."""
        if candidates:
            for attribute in subset:
                if self._large_rows and attribute not in self._keys:
                    self._split_by(attribute)
        if set(self._keys) <= set(subset):
            parts = [
                task(shards.sums, shard, scoring=self._scoring, subset=subset, candidates=candidates)
                for shard in self._whole
            ]
            rest = [BLOCK, *(i for i in subset if i not in self._keys)]
            parts += self._counted(self._large, self._large_rows, [[*rest, i] for i in candidates] or [rest])
        else:
            # Without one of the keys, blocks cross shards again. The search asks this of single subsets only.
            parts = self._counted(self._origin, self._rows, [subset])
        total: Array = np.sum([part for part in self._runner.fetch(parts) if part is not None], axis=0)
        return total

    def _counted(self, sources: Sequence[Task], rows: int, subsets: list[list[int]]) -> list[Task]:
        """The sums of blocks that lie anywhere in `sources`."""
        if not rows:
            return []
        cells, possible = 0, len(sources) * len(self._scoring.class_masses)
        for subset in subsets:
            cells += min(rows, possible * math.prod(self._widths[i] for i in subset)) * (len(subset) + ROW_CELLS)
        hands = -(-cells // SHARD_CELLS)
        if max(map(len, subsets)) > 2:
            hands = max(hands, LEAST_SHARDS)
        threads = self._runner.threads
        dealt = [task(shards.merge_and_deal, each, subsets=subsets, hands=hands, threads=threads) for each in sources]
        return [task(shards.sums_of_hand, [each[i] for each in dealt], scoring=self._scoring) for i in range(hands)]

    def _split_by(self, attribute: int) -> None:
        runner, enough = self._runner, max(2, self._shard_rows // 4)
        # What is too rare to report adds up to under `enough`, so a small block has under twice that.
        least = enough // len(self._large)
        found = runner.fetch([task(shards.common_keys, each, attribute=attribute, least=least) for each in self._large])
        keys, place = np.unique(np.concatenate([keys for keys, _ in found]), return_inverse=True)
        sizes = np.bincount(place, np.concatenate([counts for _, counts in found]), len(keys))
        large = keys[sizes >= enough]
        # Rows that went unreported may stay too, so no more than this many move.
        hands = -(-(self._large_rows - int(sizes[sizes >= enough].sum())) // self._shard_rows)
        sifted = [task(shards.sift, each, attribute=attribute, large=large, hands=hands) for each in self._large]
        whole = [task(shards.join, [each[i] for each in sifted]) for i in range(hands)]
        kept = runner.keep([*whole, *(each[hands] for each in sifted if len(large))])
        self._whole += kept[:hands]
        self._large, self._widths[BLOCK] = kept[hands:], len(large)
        self._large_rows = sum(runner.fetch([task(len, each) for each in self._large]))
        self._keys.append(attribute)
