"""The library's second path to its normalisers."""

from roughrs.compat import explain_missing
from roughrs.compat.frlearn._common import alias

alias(__name__, "feature_preprocessors")
explain_missing(__name__)
