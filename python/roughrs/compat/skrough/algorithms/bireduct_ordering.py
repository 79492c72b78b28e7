"""A bireduct from an order of the rows and attributes."""

import numpy as np

from roughrs import _core
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, matrix, positions
from roughrs.compat.skrough._dependency import decides, encode_raw
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset


def get_bireduct_ordering_heuristic(x: Array, y: Array, permutation: Positions) -> ObjsAttrsSubset:
    """Adds each row, or drops each attribute, if the class stays decided. Attributes are numbered after the rows."""
    (columns, classes), order = encode_raw(matrix(x), y), positions(permutation)
    rows, attrs, objs = len(classes), list(range(len(columns))), order[:0]
    if not np.array_equal(np.sort(order), np.arange(rows + len(attrs))):
        raise ValueError(
            f"`permutation` must hold each position of the {rows:,} rows and {len(attrs):,} attributes once"
        )
    start = 0
    # The rows between two attributes meet the same groups, so they are settled together.
    for end in [*(order >= rows).nonzero()[0].tolist(), len(order)]:
        if start < end:
            objs = np.concatenate([objs, order[start:end]])
            numbers, firsts = _core.group_rows(_part(columns, objs, attrs), len(objs))
            objs = objs[classes[objs] == classes[objs[firsts]][numbers]]
        if end < len(order):
            rest = [attr for attr in attrs if attr != order[end] - rows]
            if decides(_part(columns, objs, rest), classes[objs]):
                attrs = rest
        start = end + 1
    return ObjsAttrsSubset(np.sort(objs).tolist(), attrs)


def _part(columns: _core.Columns, objs: Array, attrs: list[int]) -> _core.Columns:
    return columns.take(attrs).select_rows(objs.astype(np.uint32), 0)


explain_missing(__name__)
