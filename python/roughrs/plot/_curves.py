"""Lines over a setting, and over a probability."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs import _options
from roughrs._models import Losses
from roughrs.plot import _canvas
from roughrs.plot._canvas import BLUE, GREY, INK, ORANGE
from roughrs.plot._text import label

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_LINES = 10
_FINDINGS = {
    "size": "attributes in the reduct",
    "value": "measure of the reduct",
    "full_value": "measure of all attributes",
    "dependency": "dependency of the reduct",
    "granule_size": "mean size of a granule",
}


def sweep(frame: pd.DataFrame, ax: Axes | None = None, *, x: str | None = None, y: str = "size") -> Axes:
    """A finding of `roughrs.sweep` over one setting, with a line for each combination of the others.

    Args:
        x: The setting. By default the radius if that was swept, else the last.
        y: "size", "value", "full_value", "dependency" or "granule_size".
    """
    _canvas.check_frame(frame, ["size", _options.choice("y", y, _FINDINGS)], "sweep")
    settings = list(frame.columns[: list(frame.columns).index("size")])
    if not settings:
        raise ValueError("nothing was swept; give `sweep` a list of values, such as radius=[0.1, 0.2]")
    x = _options.choice("x", x or ("radius" if "radius" in settings else settings[-1]), settings)
    # As text, since a setting may be a list or None.
    others = [[f"{name} = {value}" for value in frame[name]] for name in settings if name != x]
    of_row = np.array([", ".join(parts) for parts in zip(*others, strict=True)] or [""] * len(frame))
    lines = list(dict.fromkeys(of_row.tolist()))
    if len(lines) > MAX_LINES:
        raise ValueError(f"the other settings make {len(lines):,} lines, and {MAX_LINES} fit; pass some of the rows")
    ax = _canvas.axes(ax, 3.6)
    if frame[x].dtype.kind in "iuf" and np.isfinite(frame[x]).all():
        xs = frame[x].to_numpy(float)
    else:
        codes, values = frame[x].map(str).factorize()
        xs = codes.astype(float)
        _canvas.name_ticks(ax.xaxis, [label(value) for value in values])
    ys, entries = frame[y].to_numpy(float, na_value=np.nan), []
    for line, marker in zip(lines, "os^DvPX*<>", strict=False):
        rows = np.flatnonzero(of_row == line)
        rows = rows[np.argsort(xs[rows], kind="stable")]
        entries.append((ax.plot(xs[rows], ys[rows], marker=marker, markersize=5)[0], label(line, 40)))
    ax.set(xlabel=x, ylabel=_FINDINGS[y])
    ax.locator_params(axis="y", integer=y == "size", min_n_ticks=1 if y == "size" else 2)
    ax.grid(axis="y", alpha=0.3)
    _canvas.legend(ax, entries if others else [], beside=True)
    return ax


def risks(losses: Losses, ax: Axes | None = None) -> Axes:
    """The expected loss of each action over the probability of the concept, with α, β and γ."""
    _canvas.check_kind(losses, Losses, "`Losses`")
    ax = _canvas.axes(ax)
    actions = [
        ("reject", GREY, 0, losses.beta, (losses.true_reject, losses.false_reject)),
        ("defer", ORANGE, losses.beta, losses.alpha, losses._deferring[::-1]),
        ("accept", BLUE, losses.alpha, 1, (losses.false_accept, losses.true_accept)),
    ]
    entries: list[tuple[Any, str]] = []
    for action, colour, start, end, at_ends in actions:
        if action != "defer" or losses.defer is not None:
            entries.append((ax.plot([0, 1], at_ends, color=colour, linewidth=2.2, label=action)[0], action))
            ax.axvspan(start, end, color=colour, alpha=0.13, linewidth=0)
    at: dict[str, list[str]] = {}
    thresholds = {"β": losses.beta, "γ": losses.gamma, "α": losses.alpha}
    for letter, threshold in thresholds.items():
        at.setdefault(f"{threshold:.3g}", []).append(letter)
    for place, (number, letters) in enumerate(at.items()):
        threshold = thresholds[letters[0]]
        ax.axvline(threshold, color=INK, linewidth=0.9, linestyle=":" if letters == ["γ"] else "--")
        # Each at its own height, since they may lie close together.
        ax.text(
            threshold,
            0.97 - 0.08 * place,
            " = ".join([*letters, number]),
            transform=ax.get_xaxis_transform(),
            ha="left" if threshold < 0.08 else "right" if threshold > 0.92 else "center",
            va="top",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 2},
        )
    ax.set(xlim=(0, 1), ylabel="expected loss")
    concept = "the concept" if losses.positive is None else label(losses.positive)
    _canvas.name_axis(ax.xaxis, f"probability of {concept}")
    _canvas.legend(ax, entries)
    return ax
