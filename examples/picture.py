"""Draws the README's picture, as loans.png in the current folder. It needs the extra `plot`."""

from pathlib import Path

import roughrs as rr
from matplotlib.figure import Figure

table = rr.read_table(Path(__file__).with_name("loans.csv"))
reduct = rr.reduce(table)

figure = Figure(figsize=(10, 3.3), layout="constrained")
left, right = figure.subplots(1, 2, width_ratios=[4, 5], gridspec_kw={"wspace": 0.08})
rr.plot.steps(reduct, left)
rr.plot.regions(rr.Space(table, attributes=["income", "credit_history"]), "approve", right)
for ax, title in [(left, "Three attributes settle every loan"), (right, "Two leave some approvals in doubt")]:
    ax.set_title(title, loc="left", pad=20)
    ax.spines[["top", "right"]].set_visible(False)
figure.savefig("loans.png", dpi=90)
