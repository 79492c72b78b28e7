"""Many tables under one setting, and one table under many."""

from roughrs._batch.many import reduce_many
from roughrs._batch.sweep import sweep

__all__ = ["reduce_many", "sweep"]
