"""What `reduce` returns, how it prints, and the options it refuses."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
import scipy.sparse

COLUMNS = {
    "id": list(range(8)),
    "y": [0, 0, 1, 1, 2, 2, 2, 2],
    "b": [0, 0, 1, 1] * 2,
    "noise": [0, 1] * 4,
    "a": [0] * 4 + [1] * 4,
}
FRAME = pd.DataFrame(COLUMNS)


def test_the_printed_account():
    lines = repr(rr.reduce(FRAME, "y", measure="gini")).splitlines()
    assert lines[:2] == ["Reduct of 2 of 3 attributes: a, b", "By gini under Equivalence(), on 8 rows for 'y'"]
    assert [line.split() for line in lines[3:7]] == [
        ["step", "attribute", "gini", "gain"],
        ["start", "0.625"],
        ["add", "a", "0.25", "0.375"],
        ["add", "b", "0", "0.25"],
    ]
    assert [line.split(":")[0] for line in lines[8:]] == ["Stopped", "Left out", "Note"]
    assert "noise" in lines[9]
    assert "'id'" in lines[10]


def test_a_search_cut_short_says_so():
    result = rr.reduce(FRAME, "y", max_size=1)
    assert (result.reached, repr(result).startswith("Not yet a reduct")) == (False, True)
    assert "max_size" in result.stopped


def test_a_long_account_is_shortened_and_states_the_totals():
    text = repr(rr.reduce(np.eye(61, 300, dtype=int) * (np.arange(300) < 60), [1] * 60 + [0]))
    assert len(text.splitlines()) < 60
    assert "60 of 300 attributes" in text
    assert "60 steps in all" in text
    assert "more attributes than rows" in text


def test_names_are_escaped():
    name = "<script>\x1b[2J\n&"
    frame = FRAME.rename(columns={old: name + old for old in FRAME})
    result = rr.reduce(frame, name + "y")
    assert "<script>" not in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()
    assert "\x1b" not in repr(result) + repr(rr.Table(frame, name + "y"))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_a_frame_is_transformed_by_name(frame):
    result = rr.reduce(frame(COLUMNS), "y")
    assert (result.positions, result.mask.tolist()) == ((4, 2), [False, False, True, False, True])
    assert result.transform(frame(dict(reversed(COLUMNS.items())))).equals(
        frame({name: COLUMNS[name] for name in "ab"})
    )


@pytest.mark.parametrize("hold", [np.array, np.ma.array, scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_an_array_is_transformed_by_position(hold):
    data = hold(FRAME.to_numpy())
    result = rr.reduce(rr.Table(data, 1, ignore=0))
    chosen = result.transform(data)
    assert (result.positions, type(chosen)) == ((4, 2), type(data))
    assert scipy.sparse.csr_array(chosen).toarray().T.tolist() == [COLUMNS["a"], COLUMNS["b"]]


def test_a_table_is_transformed_to_a_frame():
    table = rr.Table(FRAME, "y")
    assert rr.reduce(table).transform(table).equals(FRAME[["a", "b"]])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_an_empty_reduct_transforms_to_no_columns(frame):
    assert rr.reduce(FRAME, [0] * 8).transform(frame(COLUMNS)).shape[1] == 0


def test_transform_refuses_other_columns():
    result = rr.reduce(FRAME, "y")
    with pytest.raises(ValueError, match="no column 'b'"):
        result.transform(FRAME[["a"]])
    with pytest.raises(ValueError, match=r"2 columns.*5"):
        result.transform(np.zeros((8, 2)))


@pytest.mark.parametrize(
    ("decision", "options", "note"),
    [
        ([0] * 8, {}, "one class"),
        ("y", {"tolerance": 1}, "`tolerance`"),
        ("y", {"exclude": ["a", "b"]}, "no better than none"),
        ("y", {"exclude": ["a", "b", "noise", "id"]}, "no attributes are left"),
    ],
)
def test_an_empty_reduct_says_why(decision, options, note):
    result = rr.reduce(FRAME, decision, **options)
    assert result.attributes == ()
    assert note in result.notes[-1]


def test_a_result_pickles():
    result = rr.reduce(FRAME, "y", relation=rr.Neighborhood({"a": 0.2}))
    again = pickle.loads(pickle.dumps(result))
    assert (again, repr(again), again.mask.tolist()) == (result, repr(result), result.mask.tolist())


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("measure", "entropi"),
        ("measure", 3),
        ("relation", "equivalence"),
        ("relation", rr.Equivalence),
        ("tolerance", -0.1),
        ("tolerance", 2),
        ("tolerance", np.nan),
        pytest.param("tolerance", 10**400, id="huge"),
        ("tolerance", "0.1"),
        ("tolerance", np.zeros(2)),
        ("max_size", 0),
        ("max_size", 1.5),
        ("max_size", True),
        ("start", "full"),
        ("include", "y"),
        ("include", "id"),
        ("include", [True, False]),
        ("exclude", "nose"),
        ("n_jobs", 0),
        ("n_jobs", "2"),
        ("progress", "yes"),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises((ValueError, TypeError), match=f"`{option}`"):
        rr.reduce(FRAME, "y", **{option: value})


def test_a_column_that_is_the_decision_passed_without_its_name_is_pointed_out():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "y": list("pqpq")})
    assert "'y' holds the very values of the decision" in rr.reduce(frame, frame["y"].to_numpy()).notes[-1]
    assert rr.reduce(frame, list("uvuv")).notes == ()
