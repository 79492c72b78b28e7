"""From users' data to an encoded `Table`."""

from roughrs._table.table import UNSET, Table, as_table

__all__ = ["UNSET", "Table", "as_table"]
