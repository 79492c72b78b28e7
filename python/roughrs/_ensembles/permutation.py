"""The test by which DAAR decides when to stop."""

import math
from dataclasses import dataclass

from roughrs import _core, _options

MAX_COUNT = 1_000_000
"""Of runs, probes, tries and rounds."""


def count(option: str, value: object, least: int = 1) -> int:
    if (whole := _options.whole_number(option, value, least)) > MAX_COUNT:
        raise ValueError(f"`{option}` must be at most {MAX_COUNT:,}, not {whole:,}")
    return whole


@dataclass(frozen=True, kw_only=True)
class PermutationTest:
    """Takes a candidate only if it does better than shuffles of itself (Janusz and Ślęzak 2014).

    It passes if (wins + smoothing) / (probes + 2 * smoothing) is at least 1 - randomness.

    Args:
        probes: How many shuffles. By default as many as there are attributes, and at least 100.
        randomness: From 0 to 1. By default 1 over the number of attributes.
        smoothing: From 0 up.
        patience: A run ends after this many rounds in a row that take nothing. By default, enough rounds
            to draw as many candidates as there are attributes.
        tries: How many of a round's best candidates are tested.
    """

    probes: int | None = None
    randomness: float | None = None
    smoothing: float = 1.0
    patience: int | None = None
    tries: int = 1

    def __post_init__(self) -> None:
        _options.number("smoothing", self.smoothing, 0, MAX_COUNT)
        count("tries", self.tries)
        if self.randomness is not None:
            _options.number("randomness", self.randomness, 0, 1)
        for option in ("probes", "patience"):
            if (value := getattr(self, option)) is not None:
                count(option, value)

    def _for_core(self, attributes: int, candidates: int) -> tuple[int, int, int, int]:
        """The probes, the wins needed, the tries and the patience."""
        attributes = max(attributes, 1)
        probes = self.probes or max(attributes, 100)
        randomness = 1 / attributes if self.randomness is None else self.randomness
        needed = (1 - randomness) * (probes + 2 * self.smoothing) - self.smoothing
        wins = max(0, math.ceil(needed - _core.ROUNDING * abs(needed)))
        return probes, wins, self.tries, self.patience or math.ceil(attributes / candidates)
