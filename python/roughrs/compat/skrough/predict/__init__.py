"""Prediction by the reference rows that match exactly on a model's attributes."""

from roughrs.compat import explain_missing

explain_missing(__name__)
