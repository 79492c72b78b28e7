"""IncrementalReducer: reading of new rows, labels, refusals, and tables too large for the oracle."""

import copy
import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
from engine import LEVELS, close_to, tuned
from roughrs import _core
from roughrs._incremental import reducer as internals


def small(**columns):
    return pd.DataFrame({"a": [0, 0, 1, 1], "b": ["x", "7", "x", "7"], "d": ["n", "n", "y", "y"]} | columns)


def row(index=None, **cells):
    return pd.DataFrame([{"a": 0, "b": "x", "d": "n"} | cells], index=index)


def noisy(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.integers(4, size=(rows, 16))
    return x, np.where(random.random(rows) < 0.1, random.integers(3, size=rows), x[:, :3].sum(axis=1) % 3)


@pytest.fixture
def searches(monkeypatch):
    """The length of each table that is searched whole."""
    seen, run = [], internals._Search.run
    monkeypatch.setattr(
        internals._Search, "run", lambda self, table, earlier: seen.append(len(table)) or run(self, table, earlier)
    )
    return seen


@pytest.mark.parametrize("measure", [name for name in _core.MEASURES if name not in ("cost", "balanced_coverage")])
def test_small_changes_to_a_large_table_need_no_search(measure, searches):
    (x, y), labels = noisy(6_000), np.arange(6_000)
    x[:, 15], x[5_500:, 14] = x[:, 0], 9
    fine_grained = len(measure) % 2 == 0
    with tuned(LEVELS[0 if fine_grained else -1], fine_grained):
        reducer = rr.IncrementalReducer(x[:5_000], y[:5_000], measure=measure, tolerance=0.01)
        for stop in range(5_100, 6_001, 100):
            reducer.add_rows(x[stop - 100 : stop], y[stop - 100 : stop])
            result = reducer.remove_rows(labels[stop - 120 : stop - 90])
    kept, asked = reducer.index.to_numpy(), {"measure": measure, "relation": rr.Equivalence()}
    assert len(searches) <= 5
    assert rr.is_reduct(x[kept], y[kept], attributes=result.attributes, tolerance=0.01, **asked)
    expected = rr.evaluate(x[kept], y[kept], subsets=[result.attributes, range(16), ()], **asked)
    assert [result.value, result.full_value, result.empty_value] == close_to(expected)


def test_an_excluded_measurement_is_carried_along(searches):
    frame = pd.concat([small()] * 30, ignore_index=True).assign(m=np.arange(120) / 7)
    reducer = rr.IncrementalReducer(frame[:100], "d", exclude="m")
    reducer.add_rows(frame[100:])
    assert searches == [100]
    pd.testing.assert_frame_equal(reducer.to_frame(), frame, check_like=True)


def test_a_table_that_outgrows_its_start():
    x, y = noisy(24_000)
    reducer = rr.IncrementalReducer(x[:10], y[:10])
    for start in range(10, len(x), 500):
        result = reducer.add_rows(x[start : start + 500], y[start : start + 500])
    assert rr.is_reduct(x, y, attributes=result.attributes)
    assert np.array_equal(reducer.to_frame(), np.column_stack([x, y]))


def test_a_measure_of_ones_own():
    def errors(counts):
        return 1 - counts.max(axis=1) / counts.sum(axis=1)

    reducer = rr.IncrementalReducer(small(), "d", measure=errors)
    assert reducer.add_rows(row(b="z", d="y")).attributes == ("a", "b")


@pytest.mark.parametrize("convert", [lambda frame: frame.iloc[:, ::-1], pl.from_pandas, pa.Table.from_pandas, np.array])
def test_rows_come_in_any_form(convert):
    reducer = rr.IncrementalReducer(small(), "d")
    reducer.add_rows(convert(row(a=2, b="new", d="maybe")))
    assert reducer.to_frame().loc[4].tolist() == [2, "new", "maybe"]


@pytest.mark.parametrize(
    ("first", "later", "held"),
    [
        (["x", "7", "x", "7"], "7", "7"),
        (["x", "7", "x", "7"], 7, "7"),
        (["x", "7", "x", "7"], 7.0, "7"),
        (["x", "7", "x", "7"], "08", "08"),
        ([1, 2, 1, 2], "2", 2),
        ([1, 2, 1, 2], 2.0, 2),
        ([2**60, 1, 1, 1], 2**60 + 1, 2**60 + 1),
        (pd.Categorical([1, 2, 1, 2]), "2", 2),
        ([True, False, True, False], True, True),
        (["2020-01-31", "2020-02-01"] * 2, np.datetime64("2020-01-31", "ns"), pd.Timestamp("2020-01-31")),
        (pd.to_datetime(["2020-01-31", "2020-02-01"] * 2), "2020-02-01", pd.Timestamp("2020-02-01")),
    ],
)
def test_new_cells_are_read_like_the_first(first, later, held):
    reducer = rr.IncrementalReducer(small(b=first), "d")
    known = set(reducer.to_frame()["b"])
    for _ in range(2):
        reducer.add_rows(row(b=later))
        assert reducer.to_frame()["b"].iloc[-1] == held
        assert set(reducer.to_frame()["b"]) == known | {held}
        reducer = pickle.loads(pickle.dumps(reducer))


def test_what_the_first_table_settled_carries_over():
    lines = "".join(f"p{i}, {'xy'[i % 2]},{i % 3},note,1,{i % 2}\n" for i in range(10))
    file = io.StringIO(f"id,b,a,remark,w,class\n{lines}")
    reducer = rr.IncrementalReducer(rr.read_table(file, ignore="remark", weights="w", missing_values=[-9]))
    batch = pd.DataFrame({"id": "q", "b": " x", "a": [-9, 1, 1], "w": [2, 0, 1], "class": ["0", "1", None]})
    with pytest.warns(UserWarning, match="Left out 1 row where the decision is missing"):
        result = reducer.add_rows(batch)
    assert (result.attributes, result.rows) == (("b",), 11)
    assert result.empty_value == close_to(-(7 / 12) * np.log2(7 / 12) - (5 / 12) * np.log2(5 / 12))
    assert reducer.to_frame().loc[10].isna().to_dict() == {"b": False, "a": True, "class": False}
    with pytest.raises(ValueError, match="add the column 'w', or pass `weights`"):
        reducer.add_rows(batch[:1].drop(columns="w"))
    reducer.update_rows(batch[:1], weights=[0])
    assert list(reducer.index) == list(range(1, 11))


def test_numbering_goes_on_and_never_reuses_a_label():
    reducer = rr.IncrementalReducer(small().set_axis([5, 3, 9, 1]).rename_axis("n"), "d")
    reducer.remove_rows(9)
    reducer.add_rows(row())
    reducer.add_rows(row([9]))
    reducer.add_rows(row())
    assert (list(reducer.index), reducer.index.name) == ([5, 3, 1, 10, 9, 11], "n")


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index(list("pqrst")),
        pd.date_range("2020", periods=5, tz="UTC"),
        pd.MultiIndex.from_arrays([list("ppqqr"), [1, 2, 1, 2, 1]], names=["k", "n"]),
        pd.CategoricalIndex(list("pqrst")),
    ],
)
def test_labels_of_any_type(labels):
    reducer = rr.IncrementalReducer(small().set_axis(labels[:4]), "d")
    reducer.add_rows(row(labels[4:]))
    reducer.update_rows(row(labels[[4]], b="late"))
    reducer.update_rows(row(labels[[1]], b="early"))
    reducer.remove_rows(labels[0])
    with pytest.raises(ValueError, match="no row is labelled"):
        reducer.remove_rows([labels[0]])
    assert reducer.to_frame()["b"].to_dict() == dict(zip(labels[1:], ["early", "x", "7", "late"], strict=True))


def test_attributes_are_added_and_then_needed_in_new_rows():
    x, y = np.array([[0, 0], [0, 0], [1, 0], [1, 1]]), [0, 1, 1, 1]
    reducer = rr.IncrementalReducer(x, y)
    assert reducer.add_attributes(np.array([0, 1, 1, 1])).attributes == (2,)
    with pytest.raises(ValueError, match="have 2 columns, but the table has 3"):
        reducer.add_rows(x, y)
    assert reducer.add_rows([[0, 1, 1]], [1]).transform(np.eye(3)).tolist() == [[0], [0], [1]]
    assert reducer.add_rows(reducer.to_frame()[:2]).rows == 7


@pytest.mark.parametrize(
    ("update", "message"),
    [
        (lambda r: r.add_rows(row([2])), "labelled 2 already"),
        (lambda r: r.add_rows(small().set_axis([7, 7, 8, 9])), "more than one row is labelled 7"),
        (lambda r: r.add_rows(row().drop(columns="b")), "no column 'b'"),
        (lambda r: r.add_rows(row().drop(columns="d")), "no column 'd'"),
        (lambda r: r.add_rows(row(c=1)), "add_attributes"),
        (lambda r: r.add_rows(row(a="many")), "should hold numbers, but has 'many'"),
        (lambda r: r.add_rows(row(a=pd.Timestamp("2020"))), "holds numbers, but the new rows have dates"),
        (lambda r: r.add_rows(row(a=np.inf)), "infinite"),
        (lambda r: r.add_rows(pd.DataFrame({"a": np.arange(30) / 7, "b": "x", "d": "n"})), "fractions in column 'a'"),
        (lambda r: r.add_rows(row(), weights=[2]), "no weights"),
        (lambda r: r.add_rows(row(), ["n", "y"]), "`decision`"),
        (lambda r: r.remove_rows([0, 99]), "no row is labelled 99"),
        (lambda r: r.remove_rows([True, False, True, False]), "not by a mask"),
        (lambda r: r.remove_rows(range(4)), "leave no rows"),
        (lambda r: r.update_rows(row([99])), "no row is labelled 99"),
        (lambda r: r.update_rows(np.array(row())), "by label"),
        (lambda r: r.add_attributes(small()[["a"]]), "column 'a' already"),
        (lambda r: r.add_attributes(pd.DataFrame({"c": [1, 2]})), "no row labelled 2, 3"),
        (lambda r: r.add_attributes(pd.DataFrame({"c": [0.1, 0.2, 0.3, 0.4]})), "fractions in column 'c'"),
    ],
)
def test_a_refused_update_changes_nothing(update, message):
    reducer = rr.IncrementalReducer(small(), "d")
    frame, before = reducer.to_frame(), reducer.reduct
    with pytest.raises((ValueError, TypeError), match=message):
        update(reducer)
    assert reducer.reduct is before
    pd.testing.assert_frame_equal(reducer.to_frame(), frame)
    assert reducer.add_rows(row(b="z", d="y")).attributes == ("a", "b")
    assert list(reducer.index) == [0, 1, 2, 3, 4]


def test_dates_that_could_be_read_two_ways_are_refused():
    reducer = rr.IncrementalReducer(small(b=["31/01/2020", "01/02/2020"] * 2), "d")
    with pytest.raises(ValueError, match="convert the text to dates"):
        reducer.add_rows(row(b="01/02/2020"))


def test_the_class_that_losses_are_about_may_not_vanish():
    reducer = rr.IncrementalReducer(small(), "d", model=rr.Losses(1, 5, positive="y"))
    with pytest.raises(ValueError, match="`positive` is 'y'"):
        reducer.remove_rows([2, 3])
    assert len(reducer) == 4


@pytest.mark.parametrize("relation", [rr.Neighborhood(), rr.Fuzzy(), rr.Equivalence(missing="any")])
def test_other_relations_are_refused(relation):
    with pytest.raises(ValueError, match=rf"can only be Equivalence\(\), not {type(relation).__name__}"):
        rr.IncrementalReducer(small(), "d", relation=relation)


def test_an_interrupted_repair_changes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    reducer = rr.IncrementalReducer(small(), "d")
    with monkeypatch.context() as patch:
        patch.setattr(internals._Search, "run", interrupt)
        with pytest.raises(KeyboardInterrupt):
            reducer.add_rows(row(b="z", d="y"))
    result = reducer.add_rows(row())
    assert (result.attributes, result.value, result.rows) == (("a",), 0, 5)


def test_copies_and_the_callers_data_are_apart():
    reducer, labels = rr.IncrementalReducer(small(), "d"), np.array([40])
    reducer.add_rows(row(pd.Index(labels, copy=False)))
    twin, labels[0] = copy.copy(reducer), 41
    twin.add_rows(row(b="z", d="y"))
    assert reducer.remove_rows(0).attributes == ("a",)
    assert (list(reducer.index), list(twin.index)) == ([1, 2, 3, 40], [0, 1, 2, 3, 40, 41])


def test_empty_updates_do_nothing():
    reducer = rr.IncrementalReducer(small(), "d")
    before = reducer.reduct
    assert reducer.add_rows(small()[:0]) is reducer.update_rows(small()[:0]) is reducer.remove_rows([]) is before
