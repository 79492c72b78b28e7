"""The library's second path to its algorithms."""

from roughrs.compat import explain_missing
from roughrs.compat.frlearn._common import alias

alias(__name__, "classifiers", "feature_preprocessors", "instance_preprocessors", "neighbour_search_methods")
explain_missing(__name__)
