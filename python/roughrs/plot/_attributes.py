"""Bars for attributes: the steps of a search, significance and ranks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from roughrs import _options
from roughrs._result import Reduct
from roughrs.plot import _canvas
from roughrs.plot._canvas import BLUE, GREY, INK, ORANGE
from roughrs.plot._text import column_label, label

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def steps(result: Reduct, ax: Axes | None = None, *, most: int = 25) -> Axes:
    """The measure after each step of `reduce`, against that of all attributes.

    Past `most` steps, those before the last are left out, and the picture says how many.
    """
    _canvas.check_kind(result, Reduct, "the result of `reduce`")
    most = _options.whole_number("most", most, 2)
    bars = [("no attributes", result.empty_value, GREY)]
    for step in result.steps:
        sign, colour = ("−", ORANGE) if step.action == "drop" else ("+", BLUE)
        bars.append((f"{sign} {column_label(step.attribute)}", step.value, colour))
    if len(result.steps) > most:
        bars[most:-1] = [(f"({len(result.steps) - most:,} more)", np.nan, GREY)]
    texts, values, colours = zip(*bars, strict=True)
    ax = _canvas.axes(ax, _canvas.height_for(len(bars)))
    drawn = ax.barh(range(len(bars)), values, 0.7, color=colours)
    ax.bar_label(drawn, fmt="{:.3g}", padding=4, fontsize="small")
    ax.margins(x=0.12)
    target = ax.axvline(result.full_value, color=INK, linestyle="--", linewidth=1.2, clip_on=False)
    _canvas.name_bars(ax, texts)
    _canvas.name_axis(ax.xaxis, label(result.measure))
    _canvas.legend(ax, [(target, f"all attributes: {result.full_value:.3g}")])
    return ax


def significance(frame: pd.DataFrame, ax: Axes | None = None, *, most: int = 25) -> Axes:
    """The `most` significant attributes in the frame that `roughrs.significance` returns."""
    _canvas.check_frame(frame, ["inner", "outer"], "significance")
    worth = frame["inner"].fillna(frame["outer"]).to_numpy(float)
    is_inner = frame["inner"].notna().to_numpy()
    kinds = [(is_inner, BLUE, "lost if dropped"), (~is_inner, ORANGE, "gained if added")]
    return _largest(frame, worth, kinds, "significance", ax, most)


def ranks(frame: pd.DataFrame, ax: Axes | None = None, *, most: int = 25) -> Axes:
    """The `most` important attributes in the frame that `roughrs.rank` returns, against the best shuffled copy."""
    _canvas.check_frame(frame, ["importance"], "rank")
    worth = frame["importance"].to_numpy(float)
    if not {"beats_chance", "chance"} <= set(frame.columns):
        return _largest(frame, worth, [(np.ones(len(frame), bool), BLUE, "")], "importance", ax, most)
    beats = frame["beats_chance"].to_numpy(bool)
    kinds = [(beats, BLUE, "beats chance"), (~beats, GREY, "does not")]
    return _largest(frame, worth, kinds, "importance", ax, most, frame["chance"].max())


def _largest(
    frame: pd.DataFrame,
    worth: np.ndarray,
    kinds: list[tuple[np.ndarray, str, str]],
    title: str,
    ax: Axes | None,
    most: int,
    chance: float | None = None,
) -> Axes:
    """Each of `kinds` marks some rows, and gives their colour and legend."""
    order = np.argsort(-worth, kind="stable")[: _options.whole_number("most", most, 1)]
    ax = _canvas.axes(ax, _canvas.height_for(len(order)))
    entries: list[tuple[object, str]] = []
    for marks, colour, text in kinds:
        if len(places := np.flatnonzero(marks[order])):
            bars = ax.barh(places, worth[order][places], 0.7, color=colour)
            ax.bar_label(bars, fmt="{:.3g}", padding=4, fontsize="small")
            entries += [(bars, text)] if text else []
    if chance is not None:
        entries.append((ax.axvline(chance, color=INK, linestyle="--", linewidth=1.2), "best shuffled copy"))
    ax.margins(x=0.14)
    _canvas.name_bars(ax, [column_label(name) for name in frame.index[order].tolist()])
    cut = f" (the highest {len(order):,} of {len(frame):,})" if len(order) < len(frame) else ""
    ax.set_xlabel(title + cut)
    _canvas.legend(ax, entries)
    return ax
