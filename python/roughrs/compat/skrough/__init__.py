"""Stands in for scikit-rough 0.1.3. The core counts values itself, so `x_counts` is accepted and not read."""

from roughrs.compat import explain_missing
from roughrs.compat.skrough import (
    checks,
    dataprep,
    disorder_measures,
    disorder_score,
    feature_importance,
    homogeneity,
    instances,
    rough,
    structs,
)

__all__ = [
    "checks",
    "dataprep",
    "disorder_measures",
    "disorder_score",
    "feature_importance",
    "homogeneity",
    "instances",
    "rough",
    "structs",
]


explain_missing(__name__)
