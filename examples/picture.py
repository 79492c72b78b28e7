"""Draws the pictures of the README and the tutorial into the current folder. It needs the extra `plot`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import roughrs as rr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

table = rr.read_table(Path(__file__).with_name("loans.csv"))
reduct = rr.reduce(table)


@contextmanager
def picture(name: str, widths: dict[str, float], height: float = 3.3) -> Iterator[list[Axes]]:
    """`widths` gives each panel's title and its width in inches."""
    figure = Figure(figsize=(sum(widths.values()), height), layout="constrained")
    (panels,) = figure.subplots(1, len(widths), squeeze=False, width_ratios=list(widths.values()))
    yield list(panels)
    for ax, title in zip(panels, widths, strict=True):
        ax.set_title(title, loc="left", pad=20 if name in ("loans", "steps") else None)
        ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(f"{name}.png", dpi=90)


def approvals(ax: Axes, *attributes: str) -> None:
    rr.plot.regions(rr.Space(table, attributes=attributes), "approve", ax, x="income", y="credit_history")


with picture("loans", {"Three attributes settle every loan": 4.5, "Two leave some approvals in doubt": 5.5}) as panels:
    rr.plot.steps(reduct, panels[0])
    approvals(panels[1], "income", "credit_history")

with picture("granules", {"Alike in credit history": 4.2, "Alike in income": 4.2}, height=4) as panels:
    rr.plot.matrix(rr.Space(table, attributes=["credit_history"]), panels[0])
    rr.plot.matrix(rr.Space(table, attributes=["income"]), panels[1])

for size, title in enumerate(["By credit history", "With income", "With income and employment"], 1):
    with picture(f"regions-{size}", {title: 7.5}, height=2.8) as (ax,):
        approvals(ax, *reduct.attributes[:size])

with picture("steps", {"What each attribute gains alone": 4.6, "The search": 4.4}) as panels:
    rr.plot.significance(rr.significance(table, attributes=[]), panels[0])
    rr.plot.steps(reduct, panels[1])

radii = rr.sweep(table, radius=[0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])
with picture("radius", {"Attributes in the reduct": 4.5, "Rows in a granule": 4.5}, height=3) as panels:
    rr.plot.sweep(radii, panels[0])
    rr.plot.sweep(radii, panels[1], y="granule_size")
