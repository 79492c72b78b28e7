"""Columns in the core's own form, and the way back to users' values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from roughrs import _core
from roughrs._table.cells import Array, Form, Numbers, looked_up, objects, places_in
from roughrs._table.sources import BATCH_CELLS

_PLAIN = Form()


class Summary(NamedTuple):
    """An array each, with an entry for each column. Missing cells count only in `missing`."""

    distinct: Array
    missing: Array
    whole: Array
    least: Array
    greatest: Array
    span: Array


@dataclass(frozen=True)
class Encoded:
    columns: _core.Columns
    forms: dict[int, Form]

    @staticmethod
    def of(blocks: Iterable[tuple[Sequence[int], Numbers]], threads: int) -> Encoded:
        """Encodes blocks of columns, and puts the columns in the order of the positions that come with them."""
        parts: list[_core.Columns] = []
        batch: list[tuple[Array, tuple[Any, ...]]] = []
        runs: list[Sequence[int]] = []
        forms: dict[int, Form] = {}
        columns = cells = 0
        for positions, block in blocks:
            if block.form is not None:
                forms.update(dict.fromkeys(range(columns, columns + len(positions)), block.form))
            runs.append(positions)
            columns, cells = columns + len(positions), cells + block.cells.size
            if block.rows is not None and block.cells.nbytes > max(BATCH_CELLS, block.cells.size):
                # The codes take less memory than a copy of these rows would.
                whole = Encoded(_core.Columns([(block.cells, block.missing)], threads), {})
                parts += _core.Columns(batch, threads), whole.select_rows(block.rows, threads).columns
                batch, cells = [], 0
                continue
            batch.append((block.cells if block.rows is None else block.cells[block.rows], block.missing))
            if cells >= BATCH_CELLS:
                parts.append(_core.Columns(batch, threads))
                batch, cells = [], 0
        if batch:
            parts.append(_core.Columns(batch, threads))
        encoded = Encoded(parts[0] if len(parts) == 1 else _core.Columns.concat(parts), forms)
        if len(runs) < 2:
            return encoded
        arrived = [position for run in runs for position in run]
        order = sorted(range(len(arrived)), key=arrived.__getitem__)
        return encoded if order == list(range(len(order))) else encoded.take(order)

    @staticmethod
    def join(parts: Sequence[Encoded]) -> Encoded:
        """Side by side."""
        starts = accumulate((len(part.columns) for part in parts), initial=0)
        forms = {start + i: form for part, start in zip(parts, starts, strict=False) for i, form in part.forms.items()}
        return Encoded(_core.Columns.concat([part.columns for part in parts]), forms)

    def __reduce__(self) -> tuple[Any, ...]:
        columns = [(self.columns.codes(i), self.columns.levels(i)) for i in range(len(self.columns))]
        return _restore, (columns, self.forms)

    def summary(self, counts: Array | None = None) -> Summary:
        """`counts` are how many rows each of these stands for, if not one."""
        distinct, missing, whole, least, greatest, span = self.columns.summary().T
        if counts is not None:
            missing = np.array([counts[self.columns.codes(i) == distinct[i]].sum() for i in range(len(distinct))])
        return Summary(distinct, missing, whole > 0, least, greatest, span)

    def take(self, positions: Sequence[int]) -> Encoded:
        forms = {new: self.forms[old] for new, old in enumerate(positions) if old in self.forms} if self.forms else {}
        return Encoded(self.columns.take(positions), forms)

    @cached_property
    def in_label_order(self) -> Encoded:
        """The same columns, with codes that follow the spelling of their labels and not the order of the rows."""
        places, forms = list(range(len(self.columns))), dict[int, Form]()

        def blocks() -> Iterator[tuple[tuple[int], Numbers]]:
            for position, form in sorted(self.forms.items()):
                labels = objects([]) if form.labels is None else self.levels(position)
                spellings = list(map(repr, labels))
                order = sorted(range(len(labels)), key=spellings.__getitem__)
                if order != sorted(order):
                    places[position] = len(self.columns) + len(forms)
                    forms[position] = Form(labels[order], form.is_category)
                    codes = looked_up(places_in(order), self.columns.codes(position))
                    yield (position,), Numbers(codes[:, None], (-1,))

        new = Encoded.of(blocks(), 1).columns
        return Encoded(_core.Columns.concat([self.columns, new]).take(places), self.forms | forms)

    def select_rows(self, rows: Array, threads: int) -> Encoded:
        return Encoded(self.columns.select_rows(rows.astype(np.uint32), threads), self.forms)

    def form(self, position: int) -> Form:
        return self.forms.get(position, _PLAIN)

    def levels(self, position: int) -> Array:
        """The value of each code, but for the last one if cells are missing."""
        levels, form = self.columns.levels(position), self.form(position)
        if form.labels is not None:
            return form.labels.take(levels.astype(np.intp))
        if form.time is not None:
            return levels.view(form.time)
        # They ascend, so the last one tells.
        fits_signed = levels.dtype.kind == "u" and (not len(levels) or levels.item(-1) < 2**63)
        return levels.view(np.int64) if fits_signed else levels

    def labels(self, position: int) -> Array:
        """`levels` as Python objects."""
        levels = self.levels(position)
        return objects(list(levels)) if levels.dtype.kind in "mM" else levels.astype(object)

    def values(self, position: int) -> Any:
        """The column as a NumPy or pandas array."""
        import pandas as pd

        levels, codes = self.levels(position), self.columns.codes(position).astype(np.intp)
        codes[codes == len(levels)] = -1
        if self.form(position).is_category:
            return pd.Categorical.from_codes(codes, pd.Index(levels.tolist(), tupleize_cols=False))
        if levels.dtype.kind in "iu" and (codes < 0).any():
            return pd.array(levels).take(codes, allow_fill=True)
        if levels.dtype == object and set(map(type, levels.tolist())) == {str}:
            # pandas then converts each word once, and not each cell.
            return pd.Series(levels).array.take(codes, allow_fill=True)
        cells = pd.api.extensions.take(levels, codes, allow_fill=True) if (codes < 0).any() else levels.take(codes)
        if cells.dtype.kind in "iuf":
            return cells
        column = pd.Series(cells)
        typed = column.infer_objects()
        # As floats, large integers could merge.
        return (
            column if typed.dtype.kind == "f" != column.dtype.kind and typed.nunique() < column.nunique() else typed
        ).array


def _restore(columns: list[tuple[Array, Array]], forms: dict[int, Form]) -> Encoded:
    def missing(codes: Array, levels: Array) -> list[int]:
        return [len(levels)] if len(levels) < 256**codes.itemsize else []

    coded = _core.Columns([(codes[:, None], missing(codes, levels)) for codes, levels in columns], 0)
    return Encoded(coded.with_levels(_core.Columns([(levels[:, None], ()) for _, levels in columns], 0)), forms)
