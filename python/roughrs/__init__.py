"""Rough sets with a Rust core: find the few attributes that decide as well as all of them."""

from roughrs._core import VERSION as __version__
from roughrs._files import read_table
from roughrs._reduction import core, evaluate, is_reduct, reduce, significance
from roughrs._relations import Equivalence, Neighborhood
from roughrs._result import Reduct, Step
from roughrs._table import Table

__all__ = [
    "Equivalence",
    "Neighborhood",
    "Reduct",
    "Step",
    "Table",
    "__version__",
    "core",
    "evaluate",
    "is_reduct",
    "read_table",
    "reduce",
    "significance",
]
