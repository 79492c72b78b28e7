"""Each picture holds the numbers that it was given."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from matplotlib import font_manager, pyplot, rc_context
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from roughrs import plot
from roughrs.plot._spaces import REGION_COLOURS

LOANS = rr.read_table(Path(__file__).parents[1] / "examples/loans.csv")


@pytest.fixture
def ax():
    return Figure().subplots()


def bars(ax):
    by_place = {round(bar.get_y() + bar.get_height() / 2): bar.get_width() for bar in ax.patches}
    return [(tick.get_text(), by_place[i]) for i, tick in enumerate(ax.get_yticklabels())]


def test_steps(ax):
    result = rr.reduce(LOANS)
    assert plot.steps(result, ax) is ax
    assert bars(ax) == [("no attributes", result.empty_value), *((f"+ {s.attribute}", s.value) for s in result.steps)]
    assert ax.lines[0].get_xdata()[0] == result.full_value


def test_many_steps_keep_the_last(ax):
    plot.steps(rr.reduce(LOANS), ax, most=2)
    assert [name for name, _ in bars(ax)] == ["no attributes", "+ credit_history", "(1 more)", "+ employment"]


def test_significance_is_largest_first_and_says_what_is_cut(ax):
    frame = rr.significance(LOANS, attributes=["income"])
    assert plot.significance(frame, ax, most=3) is ax
    assert bars(ax) == list(frame.sum(axis=1).nlargest(3).items())
    assert "3 of 7" in ax.get_xlabel()


@pytest.mark.parametrize("probes", [True, False])
def test_ranks(ax, probes):
    frame = rr.rank(LOANS, n=10, seed=0, probes=probes)
    assert bars(plot.ranks(frame, ax)) == list(frame["importance"].items())
    assert [line.get_xdata()[0] for line in ax.lines] == ([frame["chance"].max()] if probes else [])


def test_regions_colour_each_row(ax):
    frame = pd.DataFrame({"x": [0.0, 0.01, 0.5, 1.0, None], "y": [0.5, 0.51, 2.5, 3.5, 9.5], "d": list("ababa")})
    plot.regions(rr.Space(frame, "d"), "a", ax)
    drawn = {tuple(xy): to_hex(dots.get_facecolor()[0]) for dots in ax.collections for xy in dots.get_offsets()}
    wanted = {(0, 0.5): "boundary", (0.01, 0.51): "boundary", (0.5, 2.5): "positive", (1, 3.5): "negative"}
    assert drawn == {xy: REGION_COLOURS[region] for xy, region in wanted.items()}
    assert ax.get_title("right") == "4 of 5 rows drawn"


def test_regions_over_dates_and_names(ax):
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-03-01", None]), "kind": ["p", None, "q"]})
    plot.regions(rr.Space(frame, None), ax=ax).figure.draw_without_rendering()
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["p", "q", "(missing)"]
    assert "2020" in ax.get_xticklabels()[0].get_text()


def test_matrix_has_a_block_for_each_granule(ax):
    plot.matrix(rr.Space(pd.DataFrame({"a": list("xyxyx")}, index=list("pqrst")), None), ax)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == list("prtqs")
    assert ax.images[0].get_array().tolist() == [[1, 1, 1, 0, 0]] * 3 + [[0, 0, 0, 1, 1]] * 2


def test_sweep_has_a_line_for_each_other_setting(ax):
    frame = rr.sweep(LOANS, radius=[0.4, 0.05, -1], tolerance=[0, 0.5])
    plot.sweep(frame, ax)
    for line, (_, rows) in zip(ax.lines, frame.sort_values("radius").groupby("tolerance"), strict=True):
        np.testing.assert_array_equal(line.get_xydata(), rows[["radius", "size"]].to_numpy(float, na_value=np.nan))


def test_risk_lines_cross_at_the_thresholds(ax):
    losses = rr.Losses(6, 4, (2, 1), true_accept=0.5)
    risk = {line.get_label(): np.poly1d(np.polyfit(*line.get_data(), 1)) for line in plot.risks(losses, ax).lines[:3]}
    crossings = [
        ("accept", "defer", losses.alpha),
        ("defer", "reject", losses.beta),
        ("accept", "reject", losses.gamma),
    ]
    for one, other, threshold in crossings:
        assert risk[one](threshold) == pytest.approx(risk[other](threshold))
    assert [text.get_text() for text in ax.texts] == ["β = 0.333", "γ = 0.632", "α = 0.769"]


def test_a_new_figure_by_default():
    pyplot.switch_backend("agg")
    first, second = plot.risks(rr.Losses(1, 1)), plot.risks(rr.Losses(1, 1))
    pyplot.close("all")
    assert first.figure is not second.figure


def named(first, second, classes):
    table = rr.Table(pd.DataFrame({first: [classes[0], "q"] * 2, second: list("uuvv"), "d": classes * 2}), "d")
    figure = Figure(layout="constrained", figsize=(12, 4))
    left, right = figure.subplots(1, 2)
    plot.steps(rr.reduce(table), left)
    plot.regions(rr.Space(table), ax=right)
    return figure


def test_names_are_not_mathematics():
    svg = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        named("$a_1$", r"$\frac{$", ["$x$", "_y"]).savefig(svg, format="svg")
    for text in ["+ $a_1$", "$a_1$", r"$\frac{$", "$x$", "_y"]:
        assert f">{text}</text>" in svg.getvalue()


def test_chinese_names_find_a_font():
    fonts = (path for path in font_manager.findSystemFonts() if "emoji" not in path.lower())
    if not any(FT2Font(path).get_char_index(ord("纹")) for path in fonts):
        pytest.skip("no installed font has Chinese")
    pictures = [io.BytesIO(), io.BytesIO()]
    # A missing glyph would warn, which is an error here, and its boxes would look alike.
    for name, picture in zip(["纹理", "色泽"], pictures, strict=True):
        named(name, "根蒂", ["是", "否"]).savefig(picture, format="raw", dpi=50)
    assert pictures[0].getvalue() != pictures[1].getvalue()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: plot.steps(LOANS), TypeError, "result of `reduce`"),
        (lambda: plot.steps(rr.reduce(LOANS), "axes"), TypeError, "`ax`"),
        (lambda: plot.ranks(rr.significance(LOANS)), ValueError, "`rank`"),
        (lambda: plot.regions(rr.Space(LOANS, attributes=["age"])), ValueError, "`x` and `y`"),
        (lambda: plot.regions(rr.Space(LOANS), x="incom"), ValueError, "income"),
        (lambda: plot.matrix(rr.Space(np.zeros((3001, 1)), None)), ValueError, "3,000 rows"),
        (lambda: plot.sweep(rr.sweep(LOANS)), ValueError, "nothing was swept"),
        (lambda: plot.risks(rr.Probabilistic(0.8)), TypeError, "Losses"),
    ],
)
def test_bad_input_opens_no_figure(call, error, words):
    with pytest.raises(error, match=words):
        call()
    assert not pyplot.get_fignums()


def test_only_a_call_needs_matplotlib():
    code = "import sys; sys.modules['matplotlib'] = None; import roughrs as rr; rr.plot.risks(rr.Losses(1, 1))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'needs matplotlib: pip install "roughrs[plot]"' in done.stderr
