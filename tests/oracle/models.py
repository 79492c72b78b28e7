"""Models: which rows are surely, and which possibly, in a concept."""

from collections import defaultdict
from dataclasses import dataclass
from math import fsum

from .relations import IMPLICATORS, ROUNDING, TNORMS


@dataclass(frozen=True)
class Classical:
    """On crisp relations and concepts, every implicator gives inclusion and every t-norm gives overlap."""

    def lower(self, space, concept):
        implies = IMPLICATORS[space.relation.implicator]
        return [min(map(implies, degrees, concept)) for degrees in space.matrix]

    def upper(self, space, concept):
        both = TNORMS[space.relation.tnorm]
        return [max(map(both, degrees, concept)) for degrees in space.matrix]


@dataclass(frozen=True)
class MaxDecision(Classical):
    def lower(self, space, concept):
        """A crisp concept competes as a class against what it leaves of each class."""
        return [
            int(bool(inside) and _leads(space.table, concept, degrees))
            for inside, degrees in zip(concept, space.matrix, strict=True)
        ]


def _leads(table, concept, degrees):
    own, rivals = [], defaultdict(list)
    for inside, degree, label, weight in zip(concept, degrees, table.decision, table.weights, strict=True):
        (own if inside else rivals[label]).append(degree * weight)
    return fsum(own) > max(map(fsum, rivals.values()), default=0) * (1 + ROUNDING)


class Thresholds:
    def __repr__(self):
        return f"{type(self).__name__}(**{self.arguments})"

    def lower(self, space, concept):
        return [int(self._accepts(chance)) for chance in space.probability(concept)]

    def upper(self, space, concept):
        # Rounding makes nothing out of 0, so a threshold of 0 needs no room for it.
        least = self.beta + ROUNDING if self.beta else 0
        return [int(self._accepts(chance) or chance > least) for chance in space.probability(concept)]

    def _accepts(self, chance):
        return chance >= self.alpha - ROUNDING


class Probabilistic(Thresholds):
    def __init__(self, alpha, beta=None):
        self.alpha = alpha
        self.beta = 1 - alpha if beta is None else beta
        self.arguments = {"alpha": alpha, "beta": beta}


class Losses(Thresholds):
    def __init__(self, false_accept, false_reject, defer=None, *, true_accept=0, true_reject=0, positive=None):
        self.positive = positive
        self.arguments = {
            "false_accept": false_accept,
            "false_reject": false_reject,
            "defer": defer,
            "true_accept": true_accept,
            "true_reject": true_reject,
            "positive": positive,
        }
        # Each action's loss for a row in the concept, and for one outside it.
        self.actions = {"accept": (true_accept, false_accept), "reject": (false_reject, true_reject)}
        self.gamma = self._break_even("accept", "reject")
        self.alpha = self.beta = self.gamma
        if defer is not None:
            self.actions["defer"] = tuple(defer) if isinstance(defer, tuple | list) else (defer, defer)
            alpha, beta = self._break_even("accept", "defer"), self._break_even("defer", "reject")
            if alpha > beta:
                self.alpha, self.beta = alpha, beta

    def _break_even(self, bolder, shyer):
        """The probability at which two actions are equally risky."""
        (bold_in, bold_out), (shy_in, shy_out) = self.actions[bolder], self.actions[shyer]
        return (bold_out - shy_out) / ((bold_out - shy_out) + (shy_in - bold_in))

    def unit(self):
        """The size that a least risk can have."""
        safest = min(map(max, self.actions.values()))
        return max(map(abs, [safest, self.actions["accept"][0], self.actions["reject"][1]]))

    def least_risk(self, chance):
        return min(bayes_decision([chance, 1 - chance], self.actions)[1].values())


def bayes_decision(probabilities, losses):
    """The action of least risk, and the risk of each action."""
    risks = {
        action: fsum(loss * chance for loss, chance in zip(by_state, probabilities, strict=True))
        for action, by_state in losses.items()
    }
    return min(risks, key=risks.get), risks
