"""Parquet, through pyarrow."""

from collections.abc import Sequence

import numpy as np

from roughrs._extras import require
from roughrs._files.source import FileSource, damaged
from roughrs._table.cells import Labels, objects
from roughrs._table.limits import check_shape
from roughrs._table.sources import ArrowSource
from roughrs._words import listed


class ParquetSource(FileSource):
    is_typed = True

    def __init__(self, content: bytes, notes: list[str]) -> None:
        arrow, parquet = (require(module, "parquet", "Reading Parquet") for module in ("pyarrow", "pyarrow.parquet"))
        with damaged("a Parquet file"):
            file = parquet.ParquetFile(arrow.BufferReader(content))
            check_shape(file.metadata.num_rows, file.metadata.num_columns)
            data = file.read()
            data.validate(full=True)
            index = (data.schema.pandas_metadata or {}).get("index_columns", [])
        # pandas saves its index last, where it would pass for the decision.
        order = sorted(range(data.num_columns), key=lambda i: data.schema.field(i).name not in index)
        self.arrow = data.select(order)
        source = ArrowSource(self.arrow)
        nested = dict.fromkeys(field.name for field in self.arrow.schema if field.type.num_fields)
        nothing = Labels(np.full(source.rows, -1, np.int8), objects([]))
        columns = [nothing if name in nested else source.column(i) for i, name in enumerate(source.names)]
        super().__init__(source.names, columns, np.arange(1, source.rows + 1), notes)
        if nested:
            notes.append(f"Read {listed(nested)} as empty: lists and records are no attributes.")

    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        return [Labels(np.arange(self.rows), objects(self.arrow.column(i).to_pylist())) for i in positions]
