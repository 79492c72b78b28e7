"""The ways to turn a granule's class counts into approximations. None is the classical model."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from roughrs import _core, _options
from roughrs._relations import Setting
from roughrs._table import Table
from roughrs._words import quoted


class ModelForCore(NamedTuple):
    thresholds: tuple[float, float] | None = None
    is_max_decision: bool = False
    losses: tuple[tuple[float, float], ...] | None = None
    positive: int | None = None


@dataclass(frozen=True, repr=False)
class Probabilistic(Setting):
    """A row is accepted into a set that holds at least `alpha` of its granule, and rejected at `beta` or less.

    `beta` defaults to 1 - `alpha`, which is Ziarko's variable precision model. (1, 0) is Pawlak's.
    """

    alpha: float
    beta: float | None = None

    def __post_init__(self) -> None:
        alpha = _options.number("alpha", self.alpha, 0, 1)
        beta = round(1 - alpha, 15) if self.beta is None else _options.number("beta", self.beta, 0, 1)
        if alpha == 0:
            raise ValueError("`alpha` must be above 0, or every row would be accepted into every class")
        if beta > alpha + _core.ROUNDING:
            given = " (by default 1 - `alpha`)" if self.beta is None else ""
            raise ValueError(f"`beta`{given} is {beta:g}, above `alpha` at {alpha:g}; pass a `beta` of at most `alpha`")
        object.__setattr__(self, "alpha", alpha)
        object.__setattr__(self, "beta", min(beta, alpha))

    def _for_core(self, table: Table) -> ModelForCore:
        return ModelForCore(thresholds=(self.alpha, self.beta or 0.0))


@dataclass(frozen=True, repr=False)
class MaxDecision(Setting):
    """A row is in the lower approximation of its class if no other is as large in its granule (Fan et al. 2018)."""

    def _for_core(self, table: Table) -> ModelForCore:
        return ModelForCore(is_max_decision=True)


@dataclass(frozen=True, repr=False)
class Losses(Setting):
    """The probabilistic model whose thresholds give the least risk (Yao 2010).

    Args:
        false_accept: The loss of accepting a row that is not in the concept.
        false_reject: The loss of rejecting one that is.
        defer: The loss of putting the decision off: one number, or a pair for a row in the concept and
            one not in it. With None, every row is accepted or rejected.
        true_accept: The loss of accepting rightly.
        true_reject: The loss of rejecting rightly.
        positive: The one class whose risk the measure `cost` counts. By default it sums over all classes.
    """

    false_accept: float
    false_reject: float
    defer: float | tuple[float, float] | None = None
    _: KW_ONLY
    true_accept: float = 0
    true_reject: float = 0
    positive: Hashable = None

    def __post_init__(self) -> None:
        for name in ("false_accept", "false_reject", "true_accept", "true_reject"):
            object.__setattr__(self, name, _loss(name, getattr(self, name)))
        if isinstance(self.defer, Iterable) and not isinstance(self.defer, str):
            object.__setattr__(self, "defer", pair := tuple(_loss("defer", loss) for loss in self.defer))
            if len(pair) != 2:
                raise ValueError("`defer` must be one loss, or a pair: for a row in the concept, and one not in it")
        elif self.defer is not None:
            object.__setattr__(self, "defer", _loss("defer", self.defer))
        for side, (right, wrong) in enumerate([("true_accept", "false_reject"), ("true_reject", "false_accept")]):
            least, most = getattr(self, right), getattr(self, wrong)
            if not least < most:
                raise ValueError(f"`{wrong}` is {most:g}, but a mistake must cost more than `{right}` at {least:g}")
            if self.defer is not None and not least <= self._deferring[side] < most:
                raise ValueError(
                    f"`defer` is {self._deferring[side]:g}, but must be from `{right}` at {least:g} to under "
                    f"`{wrong}` at {most:g}. Leave it out if deferring is not worth offering"
                )

    @property
    def _deferring(self) -> tuple[float, float]:
        if self.defer is None:
            return self.true_accept, self.false_accept
        return self.defer if isinstance(self.defer, tuple) else (self.defer, self.defer)

    @property
    def _thresholds(self) -> tuple[float, float]:
        if self.defer is not None:
            inside, outside = self._deferring
            alpha = _break_even(self.false_accept - outside, inside - self.true_accept)
            beta = _break_even(outside - self.true_reject, self.false_reject - inside)
            if alpha > beta:
                return alpha, beta
        return self.gamma, self.gamma

    @property
    def alpha(self) -> float:
        """From this probability up, accepting has the least risk."""
        return self._thresholds[0]

    @property
    def beta(self) -> float:
        """From this probability down, rejecting has the least risk."""
        return self._thresholds[1]

    @property
    def gamma(self) -> float:
        """The probability at which accepting and rejecting have the same risk."""
        return _break_even(self.false_accept - self.true_reject, self.false_reject - self.true_accept)

    @property
    def _are_symmetric(self) -> bool:
        defers_alike = self.alpha == self.beta or self._deferring[0] == self._deferring[1]
        return defers_alike and (self.false_accept, self.true_accept) == (self.false_reject, self.true_reject)

    def _for_core(self, table: Table) -> ModelForCore:
        losses = ((self.true_accept, self.false_accept), self._deferring, (self.false_reject, self.true_reject))
        positive = None if self.positive is None else table._class_code("positive", self.positive)
        return ModelForCore(thresholds=self._thresholds, losses=losses, positive=positive)


def _loss(name: str, value: object) -> float:
    loss = _options.number(name, value, -1e100, 1e100)
    return int(loss) if isinstance(value, int) else loss


def _break_even(if_outside: float, if_inside: float) -> float:
    return if_outside / (if_outside + if_inside)


Model = Probabilistic | Losses | MaxDecision


def check_model(model: Model | None) -> Model | None:
    if model is not None and not isinstance(model, Model):
        raise TypeError(
            f"`model` must be None, Probabilistic(alpha), Losses(...) or MaxDecision(), not {quoted(model)}"
        )
    return model
