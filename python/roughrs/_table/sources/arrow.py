"""Arrow tables. Null and NaN are both missing, as in pandas."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array, Cells, Labels, objects, of_labelled, of_numpy, of_objects, with_gaps
from roughrs._table.sources.base import Source, is_instance, unique_names


class ArrowSource(Source):
    def __init__(self, data: Any) -> None:
        self.data, self.rows, self.names = data, data.num_rows, unique_names(data.schema.names)
        # Not `pyarrow.table(data)`, which crashes on some string views in pyarrow 20.
        is_batch = is_instance(data, "pyarrow", "RecordBatch")
        self.columns = (sys.modules["pyarrow"].Table.from_batches([data]) if is_batch else data).columns

    def _column(self, position: int) -> Cells:
        return of_arrow(self.columns[position])

    def _stacking_type(self, position: int) -> Hashable:
        column, types = self.columns[position], sys.modules["pyarrow"].types
        kind = column.type
        if types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind) or _is_text(kind):
            return int(kind.id)
        if types.is_dictionary(kind) and column.num_chunks == 1 and _is_text(kind.value_type):
            return str(kind), *column.chunk(0).dictionary.to_pylist()
        return None

    def _stacked(self, positions: list[int]) -> Cells:
        chunks = [chunk for position in positions for chunk in self.columns[position].chunks]
        return of_arrow(sys.modules["pyarrow"].chunked_array(chunks))

    def select(self, positions: Sequence[int]) -> Any:
        return self.data.select(list(positions))


def _is_text(kind: Any) -> bool:
    return str(kind) in ("string", "large_string", "string_view")


def of_arrow(column: Any) -> Cells:
    """A chunked array."""
    pa = sys.modules["pyarrow"]
    kind, types = column.type, pa.types
    if _is_text(kind):
        return _of_text(column.cast("large_string") if str(kind) == "string_view" else column)
    if types.is_floating(kind) or types.is_timestamp(kind) or types.is_date(kind) or types.is_duration(kind):
        return of_numpy(column.to_numpy())
    if types.is_integer(kind) or types.is_boolean(kind):
        if not column.null_count:
            return of_numpy(column.to_numpy())
        # With a null, `to_numpy` makes floats, which merge large integers.
        return with_gaps(column.fill_null(pa.scalar(0).cast(kind)).to_numpy(), column.is_null().to_numpy())
    if types.is_dictionary(kind):
        return replace(_of_dictionary(column), is_category=True)
    return of_objects(objects(column.to_pylist()))


def _of_text(column: Any) -> Labels:
    offset = np.dtype(np.int32 if str(column.type) == "string" else np.int64)

    def layout(chunk: Any) -> tuple[Array, Array, Array | None, int]:
        bits, offsets, text = chunk.buffers()
        starts = np.frombuffer(offsets, offset, len(chunk) + 1, chunk.offset * offset.itemsize)
        return (
            starts if starts.flags.aligned else starts.copy(),
            np.frombuffer(text or b"", np.uint8),
            np.frombuffer(bits, np.uint8) if chunk.null_count else None,
            chunk.offset,
        )

    # Joining short chunks costs less than handing each one over.
    chunks = column.chunks
    if len(chunks) > max(1, len(column) // 1000) and (offset == np.int64 or column.nbytes < 2**31 - 1):
        chunks = [sys.modules["pyarrow"].concat_arrays(chunks)]
    return of_labelled(_core.label_texts([layout(chunk) for chunk in chunks if len(chunk)]))


def _of_dictionary(column: Any) -> Labels:
    try:
        whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    except (ValueError, NotImplementedError):  # Arrow cannot merge all dictionaries, such as those with a null.
        return of_objects(objects(column.to_pylist()))
    codes = whole.indices
    if codes.null_count or codes.type == "uint64":
        codes = codes.cast("int32").fill_null(-1)
    return Labels(codes.to_numpy(), objects(whole.dictionary.to_pylist()))
