"""Measures of a matrix of counts with a row for each group and a column for each class."""

from roughrs.compat import explain_missing
from roughrs.compat.skrough.disorder_measures.disorder_measures import conflicts_count, entropy, gini_impurity

__all__ = ["conflicts_count", "entropy", "gini_impurity"]


explain_missing(__name__)
