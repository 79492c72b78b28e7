"""What the pictures share: axes, colours, ticks, legends and bars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from roughrs._extras import require
from roughrs._table.sources import is_instance
from roughrs._words import quoted
from roughrs.plot._text import literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's, which colour-blind readers can tell apart.
BLUE, ORANGE, GREY, INK = "#0072b2", "#e69f00", "#a6adb4", "#333333"
WIDTH = 6.4


def axes(ax: Axes | None, height: float = 4.0) -> Axes:
    if ax is None:
        pyplot = require("matplotlib.pyplot", "plot", "roughrs.plot")
        made: Axes = pyplot.subplots(figsize=(WIDTH, height), layout="constrained")[1]
        made.spines[["top", "right"]].set_visible(False)
        return made
    if not is_instance(ax, "matplotlib.axes", "Axes"):
        raise TypeError(f"`ax` must be one matplotlib Axes, or None for a new figure, not a {type(ax).__name__}")
    return ax


def height_for(bars: int) -> float:
    return 1.2 + 0.3 * max(bars, 1)


def check_kind(given: object, kind: type, wanted: str) -> None:
    if not isinstance(given, kind):
        raise TypeError(f"this plot takes {wanted}, not a {type(given).__name__}")


def check_frame(given: Any, columns: Sequence[str], maker: str) -> None:
    if not is_instance(given, "pandas", "DataFrame"):
        raise TypeError(f"this plot takes the DataFrame that `{maker}` returns, not a {type(given).__name__}")
    if lacking := [name for name in columns if name not in given.columns]:
        raise ValueError(f"the frame has no column {quoted(lacking[0])}; pass the one that `{maker}` returns")


def name_axis(axis: Axis, text: str) -> None:
    axis.set_label_text(text, **literal(text))


def name_ticks(axis: Axis, texts: Sequence[str], **style: Any) -> None:
    axis.set_ticks(range(len(texts)), texts, **literal(*texts), **style)


def name_bars(ax: Axes, texts: Sequence[str]) -> None:
    """From the top down."""
    name_ticks(ax.yaxis, texts)
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(max(len(texts), 1) - 0.4, -0.6)


def legend(ax: Axes, entries: Sequence[tuple[Any, str]], beside: bool = False) -> None:
    """Outside the axes, where it hides nothing."""
    if not entries:
        return
    place: dict[str, Any] = (
        {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        if beside
        else {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": len(entries), "borderaxespad": 0}
    )
    # The texts come afterwards, since a legend drops those that start with an underscore.
    made = ax.legend([handle for handle, _ in entries], ["-"] * len(entries), frameon=False, fontsize="small", **place)
    for shown, (_, text) in zip(made.get_texts(), entries, strict=True):
        shown.set(text=text, **literal(text))
