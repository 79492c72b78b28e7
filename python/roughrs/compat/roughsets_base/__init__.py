"""Stands in for roughsets-base 1.0.1.2."""

from roughrs.compat import explain_missing
from roughrs.compat.roughsets_base.roughset_dt import RoughSetDT
from roughrs.compat.roughsets_base.roughset_si import RoughSetSI

__all__ = ["RoughSetDT", "RoughSetSI"]


explain_missing(__name__)
