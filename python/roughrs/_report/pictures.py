"""The page's pictures, as SVG whose text stays text."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from roughrs import plot
from roughrs._models import Losses
from roughrs._report.findings import Outcome
from roughrs._result import Reduct
from roughrs.plot import _canvas
from roughrs.plot._canvas import BLUE, GREY, ORANGE
from roughrs.plot._text import label

MOST_STEPS = 15
_WIDTH = 7.4


def steps(result: Reduct, scale: str) -> Markup:
    def draw(ax: Axes) -> None:
        plot.steps(result, ax, most=MOST_STEPS).set_xlabel(scale)
        _reword(ax, lambda text: text.replace("attributes", "columns", 1))

    return _svg("steps", _canvas.height_for(min(len(result.steps), MOST_STEPS) + 1), draw)


def _reword(ax: Axes, reworded: Callable[[str], str]) -> None:
    """The library's two captions, in the page's words."""
    first, *names = (tick.get_text() for tick in ax.get_yticklabels())
    _canvas.name_bars(ax, [reworded(first), *names])
    if (legend := ax.get_legend()) is not None:
        legend.get_texts()[0].set_text(reworded(legend.get_texts()[0].get_text()))


def regions(outcomes: Sequence[Outcome], words: Sequence[str]) -> Markup:
    def draw(ax: Axes) -> None:
        counts = np.array([outcome.regions for outcome in outcomes])
        starts, entries = counts.cumsum(axis=1) - counts, []
        for i, colour in enumerate([BLUE, ORANGE, GREY]):
            if counts[:, i].any():
                entries.append((ax.barh(range(len(counts)), counts[:, i], 0.7, starts[:, i], color=colour), words[i]))
        _canvas.name_bars(ax, [label(outcome.label) for outcome in outcomes])
        _canvas.legend(ax, entries)
        ax.set_xlabel("rows")
        ax.locator_params(axis="x", integer=True, nbins=6)
        ax.xaxis.set_major_formatter("{x:,.0f}")

    return _svg("regions", _canvas.height_for(len(outcomes)), draw)


def accuracy(trial: dict[str, Any]) -> Markup:
    bars = {
        "all columns": trial["all_accuracy"],
        "the chosen columns": trial["accuracy"],
        "as many columns, at random": trial["random_accuracy"],
        "always the commonest outcome": trial["guess"],
    }

    def draw(ax: Axes) -> None:
        drawn = ax.barh(range(len(bars)), list(bars.values()), 0.7, color=[BLUE, BLUE, GREY, GREY])
        ax.bar_label(drawn, fmt="{:.1%}", padding=4)
        _canvas.name_bars(ax, list(bars))
        ax.set(xlim=(0, 1), xlabel="unseen rows predicted rightly")
        ax.xaxis.set_major_formatter(PercentFormatter(1))

    return _svg("accuracy", _canvas.height_for(len(bars) - 1), draw)


def risks(losses: Losses) -> Markup:
    return _svg("risks", 3.2, lambda ax: plot.risks(losses, ax))


def _svg(name: str, height: float, draw: Callable[[Axes], object]) -> Markup:
    """`name` keeps the ids of each picture apart, and the same from run to run."""
    with (
        matplotlib.style.context(["default", {"svg.fonttype": "none", "svg.hashsalt": name}]),
        warnings.catch_warnings(),
    ):
        # The reader's browser supplies the fonts, so this machine need not have them.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure, text = Figure((_WIDTH, height), layout="constrained"), io.StringIO()
        ax = figure.subplots()
        ax.spines[["top", "right"]].set_visible(False)
        draw(ax)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = text.getvalue()
    # matplotlib has escaped every text. It numbers its groups alike in all figures.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))
