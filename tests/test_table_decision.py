"""Decisions and weights, in each of their forms."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
from hypothesis import given
from hypothesis import strategies as st

COLUMNS = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["p", "p", "n", "n"]}
FRAME = pd.DataFrame(COLUMNS)
X = FRAME[["a", "b"]]
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
VECTORS = [
    list,
    tuple,
    np.array,
    pd.Series,
    pd.Index,
    pd.array,
    pl.Series,
    pa.array,
    lambda values: np.array(values)[:, None],
    lambda values: pa.chunked_array([values[:1], values[1:]]),
    lambda values: pd.DataFrame({"v": values}),
]


@pytest.mark.parametrize("vector", [*VECTORS, pd.Categorical])
@pytest.mark.parametrize("y", [COLUMNS["y"], [1, 1, 0, 0], [True, True, False, False], ["2", "2", "01", "01"]])
def test_a_decision_beside_the_table(vector, y):
    for data in (X, X.to_numpy()):
        table = rr.Table(data, vector(y))
        assert [(label, type(label)) for label in table.classes] == [(label, type(label)) for label in y[2:0:-1]]
        assert rr.reduce(table).positions == (0,)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("names", ["y", ["y"], ("y",), np.str_("y"), pd.Index(["y"])])
def test_a_decision_by_name(frame, names):
    table = rr.Table(frame(COLUMNS), names)
    assert (table.decision, table.attributes, table.classes) == ("y", ("a", "b"), ("n", "p"))


@pytest.mark.parametrize("decision", [["y", "b"], FRAME[["y", "b"]]])
def test_several_columns_make_one_decision(decision):
    table = rr.Table(FRAME, decision)
    assert (table.decision, table.attributes) == (("y", "b"), ("a",))
    assert table.classes == (("n", 0), ("n", 1), ("p", 0), ("p", 1))
    assert table.to_frame().to_dict("list") == COLUMNS


def test_a_column_of_an_array_by_position():
    assert rr.Table(np.eye(4), 3).attributes == (0, 1, 2)
    assert rr.Table(np.eye(4), [2, 3]).attributes == (0, 1)
    assert rr.Table(np.eye(4), [0, 1, 2, 3]).classes == (0, 1, 2, 3)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("other", FRAMES)
def test_the_frames_own_column_is_no_attribute(frame, other):
    table = rr.Table(frame(COLUMNS), other(COLUMNS)["y"])
    assert (table.decision, table.attributes) == ("y", ("a", "b"))


def test_the_own_column_is_known_by_name_and_values_alone():
    assert rr.Table(FRAME.set_axis(list("wxyz")), FRAME["y"].astype("category")).attributes == ("a", "b")
    numbered = pd.DataFrame(np.eye(3))
    assert rr.Table(numbered, numbered[0]).attributes == (1, 2)
    table = rr.Table(FRAME, FRAME["a"] + FRAME["b"].to_numpy())
    assert list(table.to_frame()) == ["a", "b", "y", "a_"]


def test_with_no_decision_each_row_is_a_class():
    table = rr.Table(X.set_axis(list("wxyz")), None)
    assert (table.decision, table.classes, rr.reduce(table).attributes) == (None, tuple("wxyz"), ("a", "b"))
    assert rr.Table(np.eye(2), None).classes == (0, 1)


def test_a_series_is_paired_by_position_unless_shuffled():
    assert rr.reduce(X, FRAME["y"].set_axis([9, 8, 7, 6])).attributes == ("a",)
    for option in ("decision", "weights"):
        with pytest.raises(ValueError, match=f"`{option}`.*another order.*reindex"):
            rr.Table(X, **{"decision": None, option: FRAME["a"][::-1]})


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (pd.Categorical(list("abba"), list("zba")), ("b", "a")),
        (pl.Series(list("abba"), dtype=pl.Enum(list("zba"))), ("b", "a")),
        (pl.Series(list("baab"), dtype=pl.Categorical), ("a", "b")),
        (pd.MultiIndex.from_arrays([[1, 1, 0, 0], list("aaaa")]), ((0, "a"), (1, "a"))),
        (["b", 1, "a", 1], (1, "a", "b")),
        (pd.Series([(2, 1), (1,), (1,), "a"]), ((1,), (2, 1), "a")),
        (["None", "NA", "mild", "NA"], ("NA", "None", "mild")),
    ],
)
def test_the_order_of_classes(y, classes):
    assert rr.Table(X, y).classes == classes


@pytest.mark.parametrize(("different", "rows", "offset"), [(20, 20, 0.5), (21, 105, 0), (1000, 5000, 0.0)])
def test_numbers_that_are_classes(different, rows, offset):
    assert len(rr.Table(np.zeros((rows, 1)), np.arange(rows) % different + offset).classes) == different


@pytest.mark.parametrize("kind", [float, str])
@pytest.mark.parametrize(("rows", "offset"), [(104, 0), (2100, 0.5)])
def test_a_measurement_is_refused_unless_declared(rows, offset, kind):
    frame = pd.DataFrame({"a": 0, "price": (np.arange(rows) % 21 + offset).astype(kind)})
    with pytest.raises(ValueError, match=r"'price'.*measurement.*`categorical`"):
        rr.Table(frame, "price")
    for decision in ("price", frame["price"]):
        table = rr.Table(frame, decision, categorical="price")
        assert len(table.classes) == len(rr.Table(table.to_frame(), "price").classes) == 21


@pytest.mark.parametrize(
    "y",
    [
        [0, None, 1, 1],
        [0, np.nan, 1, 1],
        [0, -9, 1, 1],
        ["n", "?", "p", "p"],
        ["0", "NA", "1", "1"],
        ["0", "-9.0", "1", "1"],
        pl.Series([False, None, True, True]),
        pa.array(["n", None, "p", "p"]),
        np.ma.array([0, 5, 1, 1], mask=[0, 1, 0, 0]),
        [[0, 0], [0, None], [1, 1], [1, 1]],
    ],
)
def test_rows_with_no_decision_are_left_out(y):
    with pytest.warns(UserWarning, match="Left out 1 row") as caught:
        table = rr.Table(X.assign(c=[1, np.inf, 1, 1]), y, missing_values=-9, weights=[1, np.nan, 2, 3])
    assert caught[0].filename == __file__
    assert (table.index.tolist(), table.weights.tolist(), len(table.classes)) == ([0, 2, 3], [1, 2, 3], 2)
    assert table.notes == (str(caught[0].message),)


@pytest.mark.parametrize("vector", VECTORS)
@pytest.mark.parametrize("weights", [[1, 2, 3, 0], [0.5, 1.0, 2.0, 0.0], [True, True, True, False]])
def test_weights_beside_the_table(vector, weights):
    table = rr.Table(FRAME, "y", weights=vector(weights))
    assert (table.weights.tolist(), len(table), table.notes) == (weights[:3], 3, ("Left out 1 row of weight 0.",))


@pytest.mark.parametrize("frame", FRAMES)
def test_a_column_of_weights_is_no_attribute(frame):
    data = frame(COLUMNS | {"w": [1, 2, 3, 4]})
    for weights in ("w", data["w"]):
        table = rr.Table(data, "y", weights=weights)
        assert (table.attributes, table.weights.tolist()) == (("a", "b"), [1, 2, 3, 4])


def test_balanced_weights():
    table = rr.Table(X, [0, 0, 0, 1], weights="balanced")
    assert table.weights.tolist() == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2])
    assert rr.evaluate(table, subsets=[[]], measure="gini") == pytest.approx([0.5])


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1, max_size=12),
    st.sampled_from(["entropy", "gini", "dependency", "granularity"]),
    st.booleans(),
)
def test_a_weight_repeats_its_row(rows, measure, is_numeric):
    rows = np.array([*rows, (0, 0, 0, 1)])
    options = {"numeric": [0, 1] if is_numeric else []}
    weighted = rr.Table(rows, 2, weights=3, **options)
    repeated = rr.Table(rows[:, :3].repeat(rows[:, 3], axis=0), 2, **options)
    asked = {"subsets": [[], [0], [0, 1]], "measure": measure, "relation": rr.Neighborhood(0.4) if is_numeric else None}
    assert weighted.classes == repeated.classes
    assert rr.evaluate(weighted, **asked) == pytest.approx(rr.evaluate(repeated, **asked))
