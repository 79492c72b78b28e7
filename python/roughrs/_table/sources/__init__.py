"""One face for every kind of table that users pass."""

from roughrs._table.sources.arrow import ArrowSource
from roughrs._table.sources.base import (
    BATCH_CELLS,
    WORTH_COPYING,
    Source,
    are_default,
    describe_row,
    is_instance,
    is_reordered,
    unique_names,
)
from roughrs._table.sources.dataframes import PandasSource
from roughrs._table.sources.opening import open_columns, open_source

__all__ = [
    "BATCH_CELLS",
    "WORTH_COPYING",
    "ArrowSource",
    "PandasSource",
    "Source",
    "are_default",
    "describe_row",
    "is_instance",
    "is_reordered",
    "open_columns",
    "open_source",
    "unique_names",
]
