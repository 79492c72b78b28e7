"""A space's regions and its relation."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs import _options
from roughrs._relations import Fuzzy
from roughrs._space import Space
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._table.kinds import CONTINUOUS, NOMINAL
from roughrs._words import counted
from roughrs.plot import _canvas
from roughrs.plot._canvas import BLUE, GREY, INK, ORANGE
from roughrs.plot._text import column_label, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_MATRIX_ROWS = 3_000
REGION_COLOURS = {"positive": BLUE, "boundary": ORANGE, "negative": GREY}
_MARKERS = "o^sDvPX*"
_MOST_TICKS = 30


def regions(
    space: Space,
    concept: Any = None,
    ax: Axes | None = None,
    *,
    x: Hashable = None,
    y: Hashable = None,
    alpha: float | None = None,
    beta: float | None = None,
    most: int = 5_000,
) -> Axes:
    """Each row as a point, with a colour for its region and a shape for its class.

    Args:
        concept, alpha, beta: As in `Space.regions`.
        x, y: Attributes of the table. By default the first two of the space.
        most: Past this many rows, a sample is drawn. Their regions are still those in the whole table.
    """
    _canvas.check_kind(space, Space, "a `Space`")
    table, most = space.table, _options.whole_number("most", most, 1)
    spare = (name for name in space.attributes if name not in (x, y))
    x, y = (next(spare, None) if name is None else name for name in (x, y))
    if x is None or y is None:
        raise ValueError(f"the space has {counted(len(space.attributes), 'attribute')}; name two as `x` and `y`")
    across, up = table._lookup.position("x", x), table._lookup.position("y", y)
    random = np.random.default_rng(0)
    rows = np.sort(random.choice(len(table), min(most, len(table)), replace=False))
    found = space.regions(concept, alpha, beta).iloc[rows].to_numpy()
    ax = _canvas.axes(ax)
    from matplotlib.lines import Line2D

    xs, ys = _places(table, across, rows, ax.xaxis, random), _places(table, up, rows, ax.yaxis, random)
    is_known = ~(np.isnan(xs) | np.isnan(ys))
    has_shapes = table._parts is not None and table._class_count <= len(_MARKERS)
    classes = table._classes.columns.codes(0)[rows] if has_shapes else np.zeros(len(rows), int)
    style: dict[str, Any] = {"s": 36 if len(rows) <= 500 else 10, "alpha": 0.85, "linewidths": 0}
    entries = []
    for region, colour in REGION_COLOURS.items():
        inside = is_known & (found == region)
        for code in np.unique(classes[inside]):
            these = inside & (classes == code)
            ax.scatter(xs[these], ys[these], c=colour, marker=_MARKERS[code], label=region, **style)
        if inside.any():
            entries.append((Line2D([], [], color=colour, linewidth=6, solid_capstyle="butt"), region))
    for marker, name in zip(_MARKERS, table.classes if has_shapes else (), strict=False):
        entries.append((Line2D([], [], color=INK, marker=marker, linestyle="", fillstyle="none"), label(name, 20)))
    _canvas.legend(ax, entries, beside=True)
    if (drawn := int(is_known.sum())) < len(table):
        ax.set_title(f"{drawn:,} of {counted(len(table), 'row')} drawn", loc="right", fontsize="small")
    return ax


def _places(table: Table, position: int, rows: Array, axis: Any, random: np.random.Generator) -> Array:
    """Names the axis too. Equal values are spread out a little, or one point would hide the rest."""
    from matplotlib.ticker import MaxNLocator

    attributes = table._attributes
    codes, levels = attributes.encoded.columns.codes(position)[rows], attributes.encoded.levels(position)
    _canvas.name_axis(axis, column_label(attributes.names[position]))
    if attributes.kinds[position] == NOMINAL:
        seen, places = np.unique(codes, return_inverse=True)
        named = seen.tolist() if len(seen) <= _MOST_TICKS else []
        texts = [label(levels[code], 20) if code < len(levels) else "(missing)" for code in named]
        is_crowded = axis is axis.axes.xaxis and len(texts) * max(map(len, texts), default=0) > 48
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        _canvas.name_ticks(axis, texts, **slant)
        return places + random.uniform(-0.22, 0.22, len(rows))
    if levels.dtype.kind == "M":
        axis.update_units(levels)
        levels = axis.convert_units(levels)
        axis.set_tick_params(labelrotation=30 if axis is axis.axes.xaxis else 0)
    else:
        levels = levels / np.timedelta64(1, "s") if levels.dtype.kind == "m" else levels
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    numbers = levels.astype(float)
    gap = 0 if attributes.kinds[position] == CONTINUOUS or len(numbers) < 2 else np.diff(numbers).min()
    values: Array = np.append(numbers, np.nan)[codes] + gap * random.uniform(-0.22, 0.22, len(rows))
    return values


def matrix(space: Space, ax: Axes | None = None) -> Axes:
    """The relation matrix, with the rows sorted by their values, so that a granule makes a block or a band."""
    _canvas.check_kind(space, Space, "a `Space`")
    table, attributes = space.table, space._problem.attributes
    if len(table) > MAX_MATRIX_ROWS:
        raise ValueError(
            f"a picture of the relation takes up to {MAX_MATRIX_ROWS:,} rows, and the table has {len(table):,}; "
            "make the space from a sample"
        )
    # Attributes that must agree come first, since no granule crosses their values.
    first_to_last = np.argsort(attributes.kinds, kind="stable").tolist()
    keys = [attributes.encoded.columns.codes(i) for i in reversed(first_to_last)]
    order = np.lexsort([np.arange(len(table)), *keys])
    cells = space.matrix().to_numpy(np.float32)[np.ix_(order, order)]
    ax = _canvas.axes(ax, 5.2)
    from matplotlib.colors import LinearSegmentedColormap

    image = ax.imshow(cells, LinearSegmentedColormap.from_list("alike", ["white", BLUE]), vmin=0, vmax=1)
    ax.spines[:].set_visible(True)
    texts = [label(name, 16) for name in table.index[order].tolist()] if len(table) <= _MOST_TICKS else []
    _canvas.name_ticks(ax.xaxis, texts, fontsize="small", rotation=90 if any(len(text) > 2 for text in texts) else 0)
    _canvas.name_ticks(ax.yaxis, texts, fontsize="small")
    ax.set_xlabel(f"{counted(len(table), 'row')}, ordered by granule")
    if isinstance(space.relation, Fuzzy):
        ax.figure.colorbar(image, ax=ax, label="similarity", shrink=0.8)
    return ax
