"""A reduct from an order of the attributes."""

from collections.abc import Sequence

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, matrix
from roughrs.compat.skrough._dependency import decides, encode_raw
from roughrs.compat.skrough.structs.attrs_subset import AttrsSubset


def get_reduct_ordering_heuristic(x: Array, y: Array, permutation: Sequence[int]) -> AttrsSubset:
    """Drops each attribute in turn if the rest still decide the class."""
    columns, classes = encode_raw(matrix(x), y)
    kept = list(range(len(columns)))
    if sorted(permutation) != kept:
        raise ValueError(f"`permutation` must hold each of the {len(kept):,} attributes' positions once")
    for attr in permutation:
        rest = [other for other in kept if other != attr]
        if decides(columns.take(rest), classes):
            kept = rest
    return AttrsSubset(kept)


explain_missing(__name__)
