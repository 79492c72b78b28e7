"""The folds of one table, on which methods and their baselines are tried."""

import math
import time
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.feature_selection import mutual_info_classif
from sklearn.utils.parallel import Parallel, delayed

from roughrs import _options
from roughrs._compare.classifiers import Score, score
from roughrs._compare.features import features
from roughrs._compare.folds import Fold, take_rows
from roughrs._compare.methods import Method
from roughrs._progress import Progress
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.kinds import CONTINUOUS

Subsets = list[tuple[int, ...]]
"""The attributes for each fold."""


@dataclass
class Trial:
    table: Table
    folds: list[Fold]
    classifiers: dict[Hashable, Any]
    baselines: Collection[str]
    seed: int
    n_jobs: int | None
    _scores: dict[tuple[Hashable, int, tuple[int, ...]], Score] = field(default_factory=dict)
    """By classifier, fold and attributes, so that nothing is trained twice."""

    def run(self, method: Method, show: Progress) -> list[dict[str, Any]]:
        """A row for each classifier."""
        chosen, seconds, shuffled = zip(*self._choose(method, show), strict=True)
        sizes, width = list(map(len, chosen)), len(self.table.attributes)
        subsets = {"accuracy": list(chosen)}
        if "all" in self.baselines:
            subsets["all_accuracy"] = [tuple(range(width))] * len(sizes)
        if "random" in self.baselines:
            orders = [self._random(fold).permutation(width) for fold in range(len(sizes))]
            subsets["random_accuracy"] = _firsts(orders, sizes)
        if "mutual_information" in self.baselines:
            subsets["mutual_information_accuracy"] = _firsts(self._by_mutual_information, sizes)
        self._score(subsets.values(), show)

        rows = []
        for name in self.classifiers:
            scores = {key: np.array([self._scores[name, *one] for one in enumerate(of)]) for key, of in subsets.items()}
            accuracies, rules = scores.pop("accuracy").T
            row = {
                "classifier": name,
                "size": np.mean(sizes),
                "seconds": np.mean(seconds),
                "accuracy": accuracies.mean(),
                "accuracy_sd": accuracies.std(ddof=1) if len(sizes) > 1 else math.nan,
                "stability": stability(list(chosen)),
                "rules": rules.mean(),
                "all_size": width,
            }
            row |= {key: found[:, 0].mean() for key, found in scores.items()}
            rows.append(row | ({"shuffled_size": np.mean(shuffled)} if "shuffled" in self.baselines else {}))
        return rows

    def _random(self, fold: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, fold, 1])

    def _choose(self, method: Method, show: Progress) -> Iterator[tuple[tuple[int, ...], float, float]]:
        """For each fold: the attributes, the time that they took, and how many shuffled classes take."""
        threads = _options.threads(self.n_jobs)
        for fold, (train, _) in enumerate(self.folds):
            show("choosing attributes", fold, len(self.folds))
            part, started = take_rows(self.table, train, threads), time.perf_counter()
            chosen = tuple(method(part))
            seconds, shuffled = time.perf_counter() - started, math.nan
            if "shuffled" in self.baselines:
                noise = take_rows(self.table, train, threads, self._random(fold).permutation(train))
                # Under a model, `reduce` may refuse classes that no attribute helps with.
                with suppress(ValueError):
                    shuffled = len(method(noise))
            yield chosen, seconds, shuffled

    @cached_property
    def _by_mutual_information(self) -> list[Array]:
        """For each fold the attributes, best first."""
        table, orders = self.table, []
        classes, is_discrete = table._classes.columns.codes(0), table._attributes.kinds != CONTINUOUS
        for train, _ in self.folds:
            numbers = features(table, range(len(is_discrete)), train, one_each=True)[train]
            for attribute in np.flatnonzero(is_discrete).tolist():
                numbers[:, attribute] = table._attributes.encoded.columns.codes(attribute)[train]
            cells = numbers.astype(np.intp) if is_discrete.all() else numbers
            worth = mutual_info_classif(cells, classes[train], discrete_features=is_discrete, random_state=self.seed)
            orders.append(np.argsort(-worth, kind="stable"))
        return orders

    def _score(self, subsets: Collection[Subsets], show: Progress) -> None:
        keys = dict.fromkeys((name, *one) for name in self.classifiers for of in subsets for one in enumerate(of))
        new = [key for key in keys if key not in self._scores]
        jobs = (delayed(score)(self.classifiers[name], self.table, self.folds[i], subset) for name, i, subset in new)
        scores = Parallel(_options.threads(self.n_jobs) or -1, prefer="threads", return_as="generator")(jobs)
        for done, (key, found) in enumerate(zip(new, scores, strict=True), 1):
            self._scores[key] = found
            show("training classifiers", done, len(new))


def _firsts(orders: list[Array], sizes: list[int]) -> Subsets:
    return [tuple(sorted(order[:size].tolist())) for order, size in zip(orders, sizes, strict=True)]


def stability(subsets: Subsets) -> float:
    """The mean Jaccard index over pairs of folds."""
    counts, pairs = Counter(map(frozenset, subsets)), math.comb(len(subsets), 2)
    alike = sum(math.comb(count, 2) for count in counts.values())
    shares = sum(counts[a] * counts[b] * len(a & b) / len(a | b) for a, b in combinations(counts, 2))
    return (alike + shares) / pairs if pairs else math.nan
