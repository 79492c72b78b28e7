"""Bad input gets one message that names the fault and the way out."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
import scipy.sparse

FRAME = pd.DataFrame({"size": [0, 0, 1, 1], "color": list("rgrg"), "y": list("nnpp")})
LISTS = {"a": ["x", "y"], "b": ["x", "y"], "c": ["x", "y"], "bad": [[1], [2]]}


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (None, TypeError, "must be a pandas, polars or Arrow table"),
        (FRAME["size"], TypeError, "not Series"),
        (pl.Series([1]), TypeError, "not Series"),
        (pl.LazyFrame({"a": [1]}), TypeError, "collect"),
        ("zoo.csv", TypeError, "read_table"),
        (rr.Table(FRAME, "y"), TypeError, "Table already"),
        (np.zeros(3), ValueError, "reshape"),
        (np.zeros((2, 2, 2)), ValueError, r"shape \(2, 2, 2\)"),
        ([[1, 2], [3]], ValueError, "one length"),
        ([np.zeros((2, 2)), np.zeros((2, 3))], ValueError, "each row"),
        ({"a": [1, 2], "b": [3]}, ValueError, "each row"),
        ([], ValueError, "empty"),
        (np.zeros((0, 3)), ValueError, "empty"),
        (FRAME[[]], ValueError, "empty"),
        (FRAME[:0], ValueError, "empty"),
        (pl.DataFrame(), ValueError, "empty"),
        (pa.table({}), ValueError, "empty"),
        (FRAME[["y", "y"]], ValueError, "more than one column is called 'y'"),
        (pa.table([[1], [2]], names=["a", "a"]), ValueError, "more than one column is called 'a'"),
        (FRAME.assign(bad=-np.inf), ValueError, "infinite.*'bad'.*`missing_values`"),
        (FRAME.assign(bad=["1", "2", "3", "inf"]), ValueError, "infinite.*'bad'"),
        (FRAME.assign(bad=1j), TypeError, "'bad'.*`ignore`"),
        (pd.DataFrame(LISTS, dtype=object), TypeError, "'bad'.*`ignore`"),
        (pl.DataFrame(LISTS), TypeError, "'bad'.*`ignore`"),
        (pl.DataFrame({"bad": [{"a": 1}]}), TypeError, "'bad'.*`ignore`"),
        (pa.table(LISTS), TypeError, "'bad'.*`ignore`"),
        (pa.table(LISTS).to_pandas(types_mapper=pd.ArrowDtype), TypeError, "'bad'.*`ignore`"),
        (scipy.sparse.csr_array(np.eye(2) * 1j), TypeError, "complex"),
        (scipy.sparse.coo_array((100_000, 100_000)), ValueError, "limit"),
    ],
)
def test_bad_data(data, error, message):
    with pytest.raises(error, match=message):
        rr.Table(data, None)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"decision": "colour"}, ValueError, "`decision`.*Did you mean 'color'"),
        ({"decision": ["y", "colour"]}, ValueError, "Did you mean 'color'"),
        ({"decision": ["colour"]}, ValueError, "`decision`.*names of columns"),
        ({"decision": -1}, ValueError, "`decision` names -1.*There are 'size'"),
        ({"decision": True}, ValueError, "`decision` names True"),
        ({"decision": 1.5}, TypeError, "`decision` must be"),
        ({"decision": len}, TypeError, "`decision` must be"),
        ({"decision": []}, ValueError, "`decision` has 0 values"),
        ({"decision": [0, 1, 1]}, ValueError, "3 values.*4 rows"),
        ({"decision": [None] * 4}, ValueError, "missing in every row"),
        ({"decision": [0, 1, 1, np.inf]}, ValueError, "infinity.*`missing_values`"),
        ({"decision": np.ones(4) * 1j}, TypeError, "`decision`"),
        ({"decision": [[0], [1], [1], [1, 2]]}, TypeError, "`decision`"),
        ({"decision": ["size", "color", "y"]}, ValueError, "no attributes"),
        ({"ignore": ["size", "color"]}, ValueError, "no attributes"),
        ({"ignore": "colour"}, ValueError, "`ignore`.*Did you mean"),
        ({"ignore": [["size"]]}, ValueError, "`ignore`"),
        ({"categorical": [np.arange(3)]}, ValueError, "`categorical`"),
        ({"categorical": "size", "numeric": "size"}, ValueError, "'size' is in both"),
        ({"numeric": "color"}, ValueError, "'color'.*'r' .row 0. and 'g'.*`numeric`"),
        ({"identifiers": True}, ValueError, "`identifiers`.*'drop', 'keep'"),
        ({"missing_values": {"size": 0}}, TypeError, "`missing_values`"),
        ({"weights": "balance"}, ValueError, "`weights`.*balanced"),
        ({"weights": "color"}, TypeError, "`weights`"),
        ({"weights": {"n": 1, "p": 2}}, TypeError, "`weights`"),
        ({"weights": np.ones((4, 2))}, TypeError, "`weights` must be one column"),
        ({"weights": np.ones(4) * 1j}, TypeError, "`weights`"),
        ({"weights": [1, 1]}, ValueError, "`weights` has 2 values.*4 rows"),
        ({"weights": [1, 1, 1, -1]}, ValueError, "`weights`.*-1"),
        ({"weights": [1, 1, 1, None]}, ValueError, "`weights`.*nan"),
        ({"weights": [1, 1, 1, np.inf]}, ValueError, "`weights`.*inf"),
        ({"weights": [0] * 4}, ValueError, "`weights` are all 0"),
        ({"n_jobs": 0}, ValueError, "`n_jobs`"),
        ({"n_jobs": np.arange(2)}, TypeError, "`n_jobs`"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        rr.Table(FRAME, **{"decision": "y", **options})


def test_the_decision_must_be_given():
    with pytest.raises(TypeError, match=r"`decision`.*None"):
        rr.Table(FRAME)


def test_an_ignored_column_is_never_read():
    table = rr.Table(pd.DataFrame(LISTS), None, ignore="bad")
    assert (table.attributes, table.notes) == (("a", "b", "c"), ("Left out 'bad', as asked.",))


@pytest.mark.parametrize("dtype", ["m8", "m8[M]", "m8[Y]"])
def test_durations_of_no_fixed_length_are_numbers(dtype):
    assert rr.Table(np.array([[1], [3]], dtype), None).to_frame()[0].tolist() == [1, 3]


def test_odd_dates_and_durations_make_a_table():
    assert rr.Table({"a": np.array(["NaT"], "M8")}, None).to_frame()["a"].isna().all()
    assert rr.Table(np.array([["NaT"]], "M8"), None).to_frame()[0].isna().all()
    assert rr.Table([[np.timedelta64(1, "M")], [np.timedelta64(1, "D")]], None).to_frame()[0].nunique() == 2


def test_a_lone_surrogate_is_refused():
    with pytest.raises(ValueError, match="broken character"):
        rr.Table([["a\ud800"], ["b"]], None)
