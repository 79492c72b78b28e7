"""Regions and approximations, as sorted lists of row positions."""

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array, Positions, are_mixed, group, positions


def get_positive_region(x: Array, x_counts: Array, y: Array, y_count: int, attrs: Positions) -> list[int]:
    return _rows(_are_decided(x, y, attrs))


def get_gamma_value(x: Array, x_counts: Array, y: Array, y_count: int, attrs: Positions) -> float:
    """The share of rows in the positive region."""
    return int(np.count_nonzero(_are_decided(x, y, attrs))) / len(x) if len(x) else 1


def get_approximations(x: Array, x_counts: Array, objs: Positions, attrs: Positions) -> tuple[list[int], list[int]]:
    """The lower and upper approximations of the rows `objs`."""
    (numbers, firsts), inside, rows = group(x, attrs), np.zeros(len(x), bool), positions(objs)
    inside[rows[(rows >= 0) & (rows < len(x))]] = True
    boundary = are_mixed(numbers, firsts, inside)[numbers]
    return _rows(inside & ~boundary), _rows(inside | boundary)


def _are_decided(x: Array, y: Array, attrs: Positions) -> Array:
    numbers, firsts = group(x, attrs)
    return ~are_mixed(numbers, firsts, y)[numbers]


def _rows(mask: Array) -> list[int]:
    rows: list[int] = mask.nonzero()[0].tolist()
    return rows


explain_missing(__name__)
