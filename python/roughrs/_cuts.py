"""Cuts that turn numbers and dates into intervals. A value equal to a cut lies below it."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from roughrs import _core, _options
from roughrs._options import Names
from roughrs._progress import Progress
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.kinds import NOMINAL
from roughrs._words import listed

METHODS = ("mdl", "local", "global", "quantile", "uniform")
MAX_BINS, MAX_UNIFORM_CUTS = 100_000, 5_000_000


def find_cuts(
    table: Table,
    method: str = "mdl",
    *,
    bins: int = 5,
    attributes: Names = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> dict[Hashable, list[Any]]:
    """The ascending cuts of each of `attributes`, by default all that are not nominal.

    Args:
        method: "mdl" (Fayyad and Irani), "local" or "global" (discernibility) use the decision. "quantile" and
            "uniform" give at most `bins` intervals, of about equal weight or of equal width.
    """
    _options.choice("method", method, METHODS)
    if _options.whole_number("bins", bins, 2) > MAX_BINS:
        raise ValueError(f"`bins` must be at most {MAX_BINS:,}, not {bins:,}")
    if table._parts is None and method in ("mdl", "local", "global"):
        raise ValueError(f'`method` "{method}" needs a `decision`; give one, or choose "quantile" or "uniform"')
    is_nominal = table._attributes.kinds == NOMINAL
    positions = np.flatnonzero(~is_nominal).tolist()
    if attributes is not None:
        positions = sorted(table._lookup.positions("attributes", attributes))
    if nominal := [table.attributes[i] for i in positions if is_nominal[i]]:
        raise ValueError(f"column {listed(nominal)} is nominal, so has no cuts; name it in `numeric`, or leave it out")
    chosen = table._attributes.take(positions)
    levels = map(chosen.encoded.levels, range(len(positions)))
    if method == "uniform":
        if (int(bins) - 1) * len(positions) > MAX_UNIFORM_CUTS:
            raise ValueError(
                f"{bins:,} `bins` in each of {len(positions):,} columns take more than {MAX_UNIFORM_CUTS:,} cuts; "
                "ask for fewer"
            )
        return {name: _evenly(values, int(bins)) for name, values in zip(chosen.names, levels, strict=True)}
    with Progress(progress) as show:
        codes = _core.find_cuts(chosen.encoded.columns, table._decision, method, bins, _options.threads(n_jobs), show)
    columns = zip(chosen.names, levels, codes, strict=True)
    return {name: [cut_after(values, code) for code in found.tolist()] for name, values, found in columns}


def cut_after(levels: Array, code: int) -> Any:
    """A round value about halfway from one level to the next."""
    if levels.dtype.kind in "mM":
        first, second = levels[code : code + 2].view(np.int64).tolist()
        middle = np.array((first + second) // 2).view(levels.dtype)[()]
        coarse = (np.dtype(f"{levels.dtype.kind}8[{unit}]") for unit in ("D", "h", "m", "s", "ms", "us"))
        rounded = (middle.astype(dtype) for dtype in coarse if np.can_cast(dtype, levels.dtype))
        return next((cut for cut in rounded if cut >= levels[code]), middle)
    low, high = levels[code : code + 2].tolist()
    if isinstance(low, int) and max(-low, high) >= 2**52:
        return (low + high) // 2
    middle, leeway = low / 2 + high / 2, high / 4 - low / 4
    decimals = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((cut for cut in decimals if abs(cut - middle) <= leeway and low <= cut < high), low)


def _evenly(levels: Array, bins: int) -> list[Any]:
    if len(levels) < 2:
        return []
    is_time = levels.dtype.kind in "mM"
    low, high = (levels.view(np.int64) if is_time else levels)[[0, -1]].tolist()
    (first, first_unit), (last, last_unit) = low.as_integer_ratio(), high.as_integer_ratio()
    # Each cut is exactly its part over `whole`.
    parts = [first * last_unit * (bins - i) + last * first_unit * i for i in range(1, bins)]
    whole = first_unit * last_unit * bins
    if is_time:
        return list(np.unique([part // whole for part in parts]).view(levels.dtype))
    if levels.dtype.kind in "iu" and max(-low, high) >= 2**52:
        return sorted({part // whole for part in parts})
    # As typed, a third of the way from 0 to 0.3 is 0.1.
    return sorted(cut for cut in {float(f"{part / whole:.15g}") for part in parts} if low <= cut < high)


def intervals_of(values: Array, cuts: Sequence[Any]) -> Array:
    """How many of the ascending cuts lie below each value. Exact for large integers and across units of time."""
    if not len(cuts) or not len(values):
        return np.zeros(len(values), np.intp)
    if values.dtype.kind == "f":
        return np.searchsorted(np.array(cuts, dtype=np.float64), values)
    if values.dtype.kind in "mM":
        values = values.astype(np.promote_types(values.dtype, f"{values.dtype.kind}8[D]"))
        tick = _nanoseconds(np.array(1).view(values.dtype)[()])
        values, whole = values.view(np.int64), [_nanoseconds(cut) // tick for cut in cuts]
    else:
        whole = [math.floor(cut) for cut in cuts]
    limits = np.iinfo(values.dtype)
    within = np.array([min(cut, limits.max) for cut in whole if cut >= limits.min], dtype=values.dtype)
    return np.searchsorted(within, values) + (len(whole) - len(within))


def _nanoseconds(time: Any) -> Fraction:
    time = time.astype(np.promote_types(time.dtype, f"{time.dtype.kind}8[D]"))
    tick = np.array(1, np.int64).view(time.dtype.str.replace("M", "m"))
    return int(time.view(np.int64)) * Fraction(float(tick / np.timedelta64(1, "ns")))


def spelled(value: Any) -> str:
    """A cut, or any other value, as people write it."""
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
