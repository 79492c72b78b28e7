"""A reduct that is kept true while its table changes."""

from roughrs._incremental.reducer import IncrementalReducer

__all__ = ["IncrementalReducer"]
