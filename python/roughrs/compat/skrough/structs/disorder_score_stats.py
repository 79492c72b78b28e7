"""The result of `get_disorder_score_stats`."""

from dataclasses import dataclass

from roughrs.compat import explain_missing


@dataclass(slots=True)
class DisorderScoreStats:
    base: float
    total: float
    for_increment_attrs: list[float] | None = None
    approx_threshold: float | None = None


explain_missing(__name__)
