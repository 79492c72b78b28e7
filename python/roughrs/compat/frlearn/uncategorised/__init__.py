"""Quantifiers, and the library's second path to some other modules."""

from roughrs.compat import explain_missing
from roughrs.compat.frlearn._common import alias

alias(__name__, "parametrisations", "t_norms", "vector_size_measures", "weights")
explain_missing(__name__)
