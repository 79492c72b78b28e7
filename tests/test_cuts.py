"""The cuts of numeric columns, against the oracle."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from hypothesis import given
from hypothesis import strategies as st
from oracle import cuts as plain
from roughrs._cuts import METHODS, cut_after, find_cuts, intervals_of


def generated(seed, rows, values=12):
    random = np.random.default_rng(seed)
    cells = random.integers(values, size=(rows, 3)) / 4
    classes = (cells[:, 0] * 12 // values + (random.random(rows) < 0.1)).astype(int) % 3
    cells[1:][random.random((rows - 1, 3)) < 0.1] = np.nan
    return cells, classes


def by_oracle(cells, classes, method):
    columns = [[None if np.isnan(cell) else cell for cell in column] for column in cells.T.tolist()]
    if method in ("local", "global"):
        return plain.discernibility(columns, classes.tolist(), method == "local")
    return [plain.mdl(c, classes.tolist()) if method == "mdl" else plain.quantiles(c, 5) for c in columns]


def values_below(cells, cuts):
    return [[cells[cells[:, i] <= cut, i].max() for cut in found] for i, found in cuts.items()]


@pytest.mark.parametrize("method", ["mdl", "local", "global", "quantile"])
@given(st.integers(0, 10**6), st.integers(1, 40))
def test_cuts_are_the_oracles(method, seed, rows):
    cells, classes = generated(seed, rows)
    assert values_below(cells, find_cuts(rr.Table(cells, classes), method)) == by_oracle(cells, classes, method)


def test_mdl_on_many_rows_and_threads():
    cells, classes = generated(0, 3000, values=1000)
    found = find_cuts(rr.Table(cells, classes), n_jobs=3)
    assert found[0]
    assert values_below(cells, found) == by_oracle(cells, classes, "mdl")


@pytest.mark.parametrize("method", METHODS)
def test_a_weight_is_a_repeat_and_order_is_nothing(method):
    cells, classes = generated(1, 90)
    weights = np.random.default_rng(0).integers(1, 4, 90)
    repeated = rr.Table(cells.repeat(weights, axis=0)[::-1], classes.repeat(weights)[::-1])
    assert find_cuts(rr.Table(cells, classes, weights=weights), method) == find_cuts(repeated, method)


def test_equal_widths_skip_nominal_and_constant_columns():
    days = pd.to_datetime(["2020-01-01", "2020-01-04"])
    table = rr.Table({"x": [0, 0.3], "same": [1.5, 1.5], "word": ["a", "b"], "day": days}, None)
    expected = {"x": [0.1, 0.2], "same": [], "day": [np.datetime64("2020-01-02"), np.datetime64("2020-01-03")]}
    assert find_cuts(table, "uniform", bins=3) == expected
    with pytest.raises(ValueError, match="needs a `decision`"):
        find_cuts(table)
    with pytest.raises(ValueError, match="'word' is nominal"):
        find_cuts(table, "quantile", attributes="word")


@given(
    st.sets(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2).map(sorted).map(np.array)
    | st.sets(st.integers(-(2**63), 2**63 - 1), min_size=2, max_size=2).map(sorted).map(np.array)
    | st.tuples(
        st.sets(st.integers(-(2**62), 2**62), min_size=2, max_size=2), st.sampled_from(["M8[ns]", "m8[us]"])
    ).map(lambda drawn: np.array(sorted(drawn[0])).view(drawn[1]))
)
def test_a_cut_parts_its_neighbors(levels):
    assert intervals_of(levels, [cut_after(levels, 0)]).tolist() == [0, 1]


def test_cuts_apply_to_narrower_types():
    assert intervals_of(np.array([0, 7, 255], np.uint8), [-3.5, 6.5, 1000]).tolist() == [1, 2, 2]
    days = np.array(["2020-01-01", "2020-01-02"], "M8[ns]")
    assert intervals_of(days, [np.datetime64("2020-01-01"), np.datetime64("9000-01-01")]).tolist() == [0, 1]


def test_many_bins_in_many_columns():
    table = rr.Table(np.random.default_rng(0).random((4, 60)), None)
    assert {len(cuts) for cuts in find_cuts(table, "quantile", bins=100_000).values()} == {3}
    with pytest.raises(ValueError, match="more than 5,000,000 cuts"):
        find_cuts(table, "uniform", bins=100_000)
