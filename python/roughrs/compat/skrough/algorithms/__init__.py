"""Searches for reducts and bireducts."""

from roughrs.compat import explain_missing

explain_missing(__name__)
