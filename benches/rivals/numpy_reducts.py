"""All reducts by dependency in plain NumPy, the textbook way. A set of up to 64 attributes is one integer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

ROWS_AT_ONCE = 64
"""Of the matrix, so that its temporaries stay in cache."""


def all_reducts(x: NDArray[Any], y: NDArray[Any]) -> list[tuple[int, ...]]:
    """`x` and `y` hold small codes from 0."""
    bits = np.uint64(1) << np.arange(x.shape[1], dtype=np.uint64)
    clauses = _absorb(np.unique(_matrix(*_distinct_rows(x, y))))
    reducts = [tuple(np.flatnonzero(reduct & bits).tolist()) for reduct in _multiply_out(clauses, bits)]
    return sorted(reducts, key=lambda reduct: (len(reduct), reduct))


def _distinct_rows(x: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each with its class, or -1 if it has several."""
    whole_rows = np.ascontiguousarray(x).view(f"V{x.shape[1] * x.itemsize}").ravel()
    _, first, block = np.unique(whole_rows, return_index=True, return_inverse=True)
    labels = y[first].astype(np.int64)
    labels[block[y != labels[block]]] = -1
    return x[first], labels


def _matrix(x: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """The attributes that differ, for each pair of rows with different labels."""
    padded = np.zeros((len(x), 32 if x.shape[1] <= 32 else 64), x.dtype)
    padded[:, : x.shape[1]] = x
    cells = []
    for label in np.unique(labels)[:-1]:
        own, later = padded[labels == label], padded[labels > label]
        for start in range(0, len(own), ROWS_AT_ONCE):
            differs = own[start : start + ROWS_AT_ONCE, None] != later
            cells.append(np.packbits(differs, bitorder="little").view(f"<u{padded.shape[1] // 8}"))
    return np.concatenate(cells)


def _absorb(sets: NDArray[Any]) -> list[Any]:
    """The sets that hold no other. In ascending order, subsets come first."""
    minimal = []
    while len(sets):
        minimal.append(np.uint64(sets[0]))
        sets = sets[sets & sets[0] != sets[0]]
    return minimal


def _multiply_out(clauses: list[Any], bits: NDArray[Any]) -> NDArray[Any]:
    """Berge's method: the minimal sets that meet every clause, one clause at a time."""
    reducts = np.zeros(1, np.uint64)
    for clause in sorted(clauses, key=lambda clause: int(clause).bit_count()):
        meets = reducts & clause != 0
        kept, short = reducts[meets], reducts[~meets]
        parts = [kept]
        for bit in bits[bits & clause != 0]:
            grown, smaller = short | bit, kept[kept & clause == bit]
            parts.append(grown[(smaller & ~grown[:, None]).all(axis=1)])
        reducts = np.concatenate(parts)
    return reducts
