"""LEM2 (Grzymala-Busse 1992) and MODLEM's conditions (Stefanowski 1998), on sets of row numbers.

A column is a list with None for a missing cell. A condition is (attribute, frozenset of the values that meet it).
"""

import math
from collections import defaultdict
from itertools import pairwise


def approximations(columns, classes, label):
    blocks = defaultdict(set)
    for row in range(len(classes)):
        blocks[tuple(column[row] for column in columns)].add(row)
    concept = {row for row, own in enumerate(classes) if own == label}
    lower = {row for block in blocks.values() if block <= concept for row in block}
    return lower, {row for block in blocks.values() if block & concept for row in block}


class Covering:
    """`ordered` are the attributes that take cuts. With `by_gain` all compete by gain, else as in LEM2."""

    def __init__(self, columns, rows, ordered=(), by_gain=False):
        self.columns, self.everything, self.ordered, self.by_gain = columns, set(range(rows)), ordered, by_gain
        self.values = [sorted(set(column) - {None}) for column in columns]
        self._blocks = {}

    def block(self, condition):
        if condition not in self._blocks:
            attribute, values = condition
            self._blocks[condition] = {row for row, cell in enumerate(self.columns[attribute]) if cell in values}
        return self._blocks[condition]

    def matched(self, rule):
        return set.intersection(*map(self.block, rule)) if rule else self.everything

    def rules(self, concept):
        """A local covering of a set that the attributes can describe. Each rule maps attributes to values."""
        rules, uncovered = [], set(concept)
        while uncovered:
            rules.append(self.grow(uncovered, concept))
            uncovered = uncovered - self.matched(rules[-1])
        return self.needed(rules, concept)

    def grow(self, goal, concept):
        rule = []
        while (outside := self.matched(rule) - concept) and (condition := self._choose(rule, goal, outside)):
            rule.append(condition)
            goal = goal & self.block(condition)
        for condition in list(rule):
            if self.matched([other for other in rule if other != condition]) - concept == outside:
                rule.remove(condition)
        return rule

    def needed(self, rules, concept):
        covers = {place: self.matched(rule) & concept for place, rule in enumerate(rules)}
        for place in list(covers):
            if covers[place] <= set().union(*(rows for other, rows in covers.items() if other != place)):
                del covers[place]
        return [_merged(rules[place]) for place in covers]

    def _choose(self, rule, goal, outside):
        offers = []
        for attribute, values in enumerate(self.values):
            if attribute in self.ordered:
                offers += self._most_gain(self._intervals(attribute, goal, outside), goal, outside)
            else:
                pairs = [(attribute, frozenset([value])) for value in [*values, None]]
                offers += self._most_gain(pairs, goal, outside) if self.by_gain else pairs
        if self.by_gain:
            return next(iter(self._most_gain(offers, goal, outside)), None)
        offers = [offer for offer in offers if offer not in rule]
        return max(offers, key=lambda offer: (len(self.block(offer) & goal), -len(self.block(offer))))

    def _intervals(self, attribute, goal, outside):
        """Cuts between a value in the goal and the next one outside, halfway by rank."""
        column, values = self.columns[attribute], self.values[attribute]
        wanted, unwanted = ({column[row] for row in rows} - {None} for rows in (goal, outside))
        sides = []
        for low, high in pairwise(sorted(wanted | unwanted)):
            cut = (values.index(low) + values.index(high) + 1) // 2
            if low in wanted and high in unwanted:
                sides.append(values[:cut])
            if low in unwanted and high in wanted:
                sides.append(values[cut:])
        return [(attribute, frozenset(side)) for side in [*sides, values, [None]]]

    def _most_gain(self, conditions, goal, outside):
        best, most = [], None
        for condition in conditions:
            right, wrong = len(self.block(condition) & goal), len(self.block(condition) & outside)
            if right and wrong < len(outside):
                gain = right * math.log(right * (len(goal) + len(outside)) / ((right + wrong) * len(goal)))
                if most is None or gain > most + 1e-9 * abs(most):
                    best, most = [condition], gain
        return best


def _merged(rule):
    merged = {}
    for attribute, values in rule:
        merged[attribute] = merged.get(attribute, values) & values
    return merged


def certain_rules(columns, classes, **options):
    """Pairs of a class and a rule."""
    covering = Covering(columns, len(classes), **options)
    labels = sorted(set(classes))
    return [(label, rule) for label in labels for rule in covering.rules(approximations(columns, classes, label)[0])]


def pruned_rules(covering, concept):
    """The default limits, on a table with no weights."""
    rows, outside = len(covering.everything), covering.everything - concept
    rules, goal, failures = [], set(concept), 0

    def quality(rule):
        new, wrong = (len(covering.matched(rule) & part) for part in (goal, outside))
        return (new + 4 * (len(goal) / (len(goal) + len(outside)))) / (new + wrong + 4 + len(rule))

    def is_worthy(rule):
        new, wrong, right = (len(covering.matched(rule) & part) for part in (goal, outside, concept))
        prior, kept_out = len(goal) / (len(goal) + len(outside)), len(outside) - wrong
        gain = new * math.log(new / (new + wrong) / prior)
        if prior > 0.5 and kept_out:
            gain = max(gain, kept_out * math.log(kept_out / (kept_out + len(goal) - new) / (1 - prior)))
        is_supported = right >= min(len(concept), max(2, len(concept) / 200))
        return gain >= math.log(rows) / 2 * len(rule) and is_supported and new > wrong and bool(rule or not wrong)

    while goal and failures < 8:
        stages = [covering.grow(goal, concept)]
        while rule := stages[-1]:
            stages.append(max((rule[:i] + rule[i + 1 :] for i in reversed(range(len(rule)))), key=quality))
        worthy = list(filter(is_worthy, reversed(stages)))
        rules += [max(worthy, key=quality)] if worthy else []
        failures += not worthy
        goal = goal - covering.matched(rules[-1] if worthy else stages[0])
    return covering.needed(rules, concept)


def probabilities(rules, held, sizes, unmatched):
    """Of one row. Each rule is its support and class counts, and `held` is the share of its conditions that hold."""
    prior, fired = [size / sum(sizes) for size in sizes], 1 in held
    votes = [0] * len(sizes)
    for (support, counts), share in zip(rules, held, strict=True):
        strength = math.sqrt(support / (sum(counts) - support + 1)) * (share == 1 if fired else share**8)
        for code, count in enumerate(counts):
            votes[code] += strength * (count + prior[code] / 2) / (sum(counts) + 0.5)
    if not fired:
        votes = votes if any(votes) else prior
        votes = [0.02 * vote / sum(votes) + count / sum(sizes) for vote, count in zip(votes, unmatched, strict=True)]
    return [vote / sum(votes) for vote in votes]
