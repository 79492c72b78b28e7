"""The action of least risk, for any actions and states."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array, objects
from roughrs._table.sources import is_instance
from roughrs._words import counted, listed, quoted


class BayesDecision(NamedTuple):
    """What `bayes_decision` chose, and the risks that it chose by."""

    action: Any
    """The action of least risk, the first of them on a tie. For many rows, a Series."""
    risks: Any
    """A dict of each action's expected loss. For many rows, a DataFrame."""


def bayes_decision(probabilities: Any, losses: Mapping[Hashable, Any]) -> BayesDecision:
    """Chooses the action whose expected loss is least.

    Args:
        probabilities: The probability of each state, or a table with a row of them for each case,
            such as `Space.probabilities` gives.
        losses: For each action, its loss in each state: in the same order, or by the states' names.
    """
    states = list(probabilities.keys()) if hasattr(probabilities, "keys") else None
    chances = _numbers(
        "`probabilities`", list(probabilities.values()) if isinstance(probabilities, Mapping) else probabilities
    )
    if chances.ndim not in (1, 2) or not chances.shape[-1]:
        raise ValueError("`probabilities` must hold a number for each state, or a row of them for each case")
    totals = np.atleast_1d(chances @ np.ones(chances.shape[-1]))
    if (chances < 0).any() or (np.abs(totals - 1) > 1e-6).any():
        found = (
            "some are negative" if (chances < 0).any() else f"they add up to {totals[np.abs(totals - 1).argmax()]:g}"
        )
        raise ValueError(f"`probabilities` must be 0 or more and add up to 1, but {found}")
    if not isinstance(losses, Mapping) or not losses:
        raise TypeError('`losses` must map each action to its loss in each state, such as {"meter": [2, 12]}')

    matrix = np.array([_losses_of(action, row, states, chances.shape[-1]) for action, row in losses.items()])
    # An action to a row, since NumPy is slow along a short last axis.
    risks, rounding = matrix @ chances.T, _core.ROUNDING * (np.abs(matrix) @ chances.T)
    best = np.zeros(risks.shape[1:], np.intp)
    for place, is_least in reversed(list(enumerate(risks - rounding <= risks.min(axis=0)))):
        best = np.where(is_least, place, best)
    actions = objects(list(losses))
    if chances.ndim == 1:
        return BayesDecision(actions[int(best)], dict(zip(losses, risks.tolist(), strict=True)))
    import pandas as pd

    index = probabilities.index if is_instance(probabilities, "pandas", "DataFrame") else None
    columns = pd.Index(list(losses), tupleize_cols=False)
    return BayesDecision(
        pd.Series(pd.Series(actions).array.take(best), index, name="action"),
        pd.DataFrame(risks.T, index, columns, copy=False),
    )


def _losses_of(action: Hashable, row: Any, states: list[Hashable] | None, count: int) -> Array:
    called = f"the `losses` of {quoted(action)}"
    if hasattr(row, "keys"):
        if states is None or set(row.keys()) != set(states):
            theirs = "have no names" if states is None else f"are of {listed(states)}"
            raise ValueError(f"{called} are for {listed(list(row.keys()))}, but the `probabilities` {theirs}")
        row = [row[state] for state in states]
    losses = _numbers(called, row)
    if losses.shape != (count,):
        raise ValueError(
            f"{called} hold {counted(losses.size, 'number')}; give one for each of {counted(count, 'state')}"
        )
    return losses


def _numbers(called: str, values: Any) -> Array:
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{called} must be numbers, in rows of one length") from error
    if not np.isfinite(numbers).all():
        raise ValueError(f"{called} must be finite numbers, with none missing")
    return numbers
