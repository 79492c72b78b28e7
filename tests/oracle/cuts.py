"""Ways to cut numeric columns. A cut is given as the greatest value below it, and None is a missing cell."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise


def _entropy(counts):
    size = counts.total()
    return -sum(count / size * math.log2(count / size) for count in counts.values() if count)


def mdl(column, classes):
    """Fayyad and Irani 1993."""
    return _mdl(sorted((value, label) for value, label in zip(column, classes, strict=True) if value is not None))


def _mdl(cells):
    size, whole, below, best = len(cells), Counter(label for _, label in cells), Counter(), None
    for place in range(1, size):
        below[cells[place - 1][1]] += 1
        if cells[place - 1][0] != cells[place][0]:
            above = whole - below
            entropy = (place * _entropy(below) + (size - place) * _entropy(above)) / size
            if best is None or entropy < best[0] - 1e-9:
                best = (entropy, place, below.copy(), above)
    if best is None:
        return []
    entropy, place, below, above = best
    delta = math.log2(3 ** len(whole) - 2) - len(whole) * _entropy(whole)
    delta += len(below) * _entropy(below) + len(above) * _entropy(above)
    if _entropy(whole) - entropy <= (math.log2(size - 1) + delta) / size + 1e-9:
        return []
    return [*_mdl(cells[:place]), cells[place - 1][0], *_mdl(cells[place:])]


def discernibility(columns, classes, local):
    """Nguyen and Skowron's greedy choice. Rows that are missing in different columns are apart from the start."""
    values = [sorted(set(column) - {None}) for column in columns]
    cuts = [set() for _ in columns]

    def settle(pairs):
        rows, best, most = {row for pair in pairs for row in pair}, None, 0
        for attribute, (column, known) in enumerate(zip(columns, values, strict=True)):
            for low, high in pairwise(sorted({column[row] for row in rows} - {None})):
                cut = known[(known.index(low) + known.index(high) - 1) // 2]
                parted = {(a, b) for a, b in pairs if column[a] is not None and (column[a] > cut) != (column[b] > cut)}
                if len(parted) > most:
                    best, most = (attribute, cut, parted), len(parted)
        if best:
            attribute, cut, parted = best
            cuts[attribute].add(cut)
            column = columns[attribute]
            settle_each(pairs - parted, lambda row: column[row] is not None and column[row] > cut)

    def settle_each(pairs, side):
        sides = {side(a) for a, _ in pairs}
        for group in [{pair for pair in pairs if side(pair[0]) == one} for one in sides] if local else [pairs]:
            settle(group)

    def gaps(row):
        return tuple(column[row] is None for column in columns)

    pairs = combinations(range(len(classes)), 2)
    settle_each({(a, b) for a, b in pairs if classes[a] != classes[b] and gaps(a) == gaps(b)}, gaps)
    return [sorted(found) for found in cuts]


def quantiles(column, bins):
    cells = [value for value in column if value is not None]
    shares = {cut: Fraction(sum(cell <= cut for cell in cells), len(cells)) for cut in sorted(set(cells))[:-1]}
    targets = [Fraction(i, bins) for i in range(1, bins)] if shares else []
    return sorted({min(shares, key=lambda cut: abs(shares[cut] - target)) for target in targets})
