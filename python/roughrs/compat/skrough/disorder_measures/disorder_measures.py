"""The three measures that searches run wholly in the core."""

from roughrs._core import conflicts_count, entropy, gini_impurity
from roughrs.compat import explain_missing

__all__ = ["conflicts_count", "entropy", "gini_impurity"]

explain_missing(__name__)
