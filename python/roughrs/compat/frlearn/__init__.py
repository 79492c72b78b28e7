"""Stands in for fuzzy-rough-learn 0.2.2."""

from roughrs.compat import explain_missing

__version__ = "0.2.2"

explain_missing(__name__)
