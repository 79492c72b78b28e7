"""Rough-set definitions in slow, plain Python, to judge the package by.

Only the standard library is used, and no code is shared with roughrs.
"""

from .measures import MEASURES, loss_of, value_of
from .models import Classical, Losses, MaxDecision, Probabilistic, bayes_decision
from .relations import Equivalence, Fuzzy, Neighborhood
from .search import Problem
from .space import Space
from .table import Table

__all__ = [
    "MEASURES",
    "Classical",
    "Equivalence",
    "Fuzzy",
    "Losses",
    "MaxDecision",
    "Neighborhood",
    "Probabilistic",
    "Problem",
    "Space",
    "Table",
    "bayes_decision",
    "loss_of",
    "value_of",
]
