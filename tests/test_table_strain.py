"""Limits, extreme numbers, and the quick ways of encoding against plain ones."""

import io
import math
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import roughrs as rr
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from roughrs._table import limits
from roughrs._table.sources import dataframes

LARGEST, LEAST = sys.float_info.max, 5e-324


def cells(table):
    return [[None if pd.isna(cell) else cell for cell in column.tolist()] for _, column in table.to_frame().items()]


def zeros(*shape):
    return np.broadcast_to(np.uint8(0), shape)


@pytest.mark.parametrize(
    ("data", "decision", "words"),
    [
        (zeros(250_000_001, 2), 0, "rows, and the limit is 250,000,000; take a sample"),
        (zeros(2, 10_000_001), 0, "columns, and the limit is 10,000,000; reduce them in groups"),
        (zeros(200_000_000, 501), zeros(200_000_000), "cells, and the limit is 100,000,000,000"),
        ({"a": zeros(10**10), "b": zeros(10**10)}, "b", "limit is 250,000,000"),
        ([zeros(10**9)] * 2, 0, "limit is 10,000,000"),
        (np.broadcast_to(np.zeros(1, "u1,u1"), 10**10), "f0", "limit is 250,000,000"),
        (pd.DataFrame(zeros(10**9, 2), copy=False), 0, "limit is 250,000,000"),
        (scipy.sparse.coo_array((200_000_000, 9_000_000)), 0, "with its zeros, and the limit is 4,000,000,000"),
        (scipy.sparse.coo_array((2, 10**12)), 0, "limit is 10,000,000"),
        (zeros(2, 2), range(10**10), "limit is 250,000,000"),
    ],
    ids=range(10),
)
def test_tables_past_a_limit_are_refused_before_anything_is_copied(data, decision, words):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=words):
            rr.reduce(data, decision)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_files_past_a_limit_are_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="columns, and the limit is 10,000,000"):
        rr.read_table(io.BytesIO(b"1," * 10_000_000 + b"1\n"))
    path = tmp_path / "table"
    pq.write_table(pa.table({"a": range(6), "b": range(6)}), path)
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    with pytest.raises(ValueError, match=r"^the table has 6 rows, and the limit is 5"):
        rr.read_table(path)
    monkeypatch.setattr("roughrs._files.reading.MAX_FILE_BYTES", 10)
    with pytest.raises(ValueError, match="bytes, and the limit is 10; take a sample"):
        rr.read_table(path)


def test_a_reader_that_runs_out_of_memory_does_not_blame_the_file(monkeypatch):
    def fail(content):
        raise MemoryError

    monkeypatch.setattr("roughrs._files.reading.gunzip", fail)
    with pytest.raises(MemoryError):
        rr.read_table(io.BytesIO(b"\x1f\x8b"))


EXTREMES = {
    "a range that overflows": np.array([-LARGEST, -1e308, 0, 1e308, LARGEST]),
    "denormals": np.arange(5) * LEAST,
    "neighbors": 1 + np.arange(5) * sys.float_info.epsilon,
    "all magnitudes": np.array([-LARGEST, -LEAST, LEAST, 1, 1e300]),
    "signed": np.array([-(2**63), -1, 0, 2**63 - 2, 2**63 - 1]),
    "unsigned": np.array([0, 1, 2**63, 2**64 - 2, 2**64 - 1], dtype=np.uint64),
    "single": np.array([-3e38, -1e-45, 0, 1e-45, 3e38], dtype=np.float32),
}


@pytest.mark.parametrize("rows", [5, 40, 3000])
@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_numbers_keep_their_values_and_order(name, rows):
    places = np.random.default_rng(0).permutation(rows) % 5
    table = rr.Table(EXTREMES[name][places][:, None], places, categorical=[0] * (name == "denormals"))
    assert table._attributes.encoded.columns.codes(0).tolist() == places.tolist()
    assert cells(table)[0] == EXTREMES[name][places].tolist()


def test_numbers_too_close_to_scale_are_refused():
    good, bad = ((np.arange(4.0)[:, None] * unit, np.arange(4) % 2) for unit in (0.1, LEAST))
    assert "differ by less than 1e-300" in str(rr.reduce_many([good, bad, good])[1])


@pytest.mark.parametrize("scale", ["range", "std", "rank", "auto"])
@pytest.mark.parametrize("unit", [1e-300, 1e300, LARGEST / 4])
def test_scaling_does_not_hang_on_the_unit(unit, scale):
    steps, classes = np.array([[-4.0], [-3], [-1], [0], [1], [3], [4]]), [0, 0, 1, 1, 0, 1, 1]

    def values(x):
        table = rr.Table(x, classes, numeric=[0])
        relations = rr.Neighborhood(0.19, scale=scale), rr.Fuzzy(scale=scale)
        return [rr.evaluate(table, subsets=[[0]], relation=each, measure="dependency")[0] for each in relations]

    assert values(steps * unit) == pytest.approx(values(steps))


@pytest.mark.parametrize("unit", [LEAST, 1e-300, 1e300, LARGEST / 8, 10**30])
@pytest.mark.parametrize("measure", ["entropy", "dependency"])
def test_only_the_proportions_of_weights_count(unit, measure):
    x, y, weights = [[0], [0], [1], [1], [2]], [0, 1, 0, 0, 1], [1, 8, 3, 7, 5]
    plain, scaled = (rr.Table(x, y, weights=[each * by for each in weights]) for by in (1, unit))
    expected = rr.evaluate(plain, subsets=[[], [0]], measure=measure)
    assert rr.evaluate(scaled, subsets=[[], [0]], measure=measure) == pytest.approx(expected, rel=1e-12)


def test_a_row_of_next_to_no_weight_still_spoils_its_granule():
    table = rr.Table([[0], [0], [1], [2]], [0, 1, 0, 1], weights=[1e300, 1e-300, 1e300, 2e300])
    assert rr.evaluate(table, subsets=[[0]], measure="dependency") == pytest.approx([0.75])
    assert rr.evaluate(table, subsets=[[], [0]], measure="entropy") == pytest.approx([1, 0], abs=1e-12)


def test_weights_past_any_float_are_refused():
    with pytest.raises(ValueError, match="`weights` must be finite"):
        rr.Table([[0], [1]], [0, 1], weights=[1, 10**400])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rows", [30, 1500, 600_000])
def test_codes_are_ranks(rows, order):
    rng = np.random.default_rng(rows)
    columns = [rng.lognormal(0, 9, rows), rng.normal(size=rows).round(1), rng.integers(-200, 200, rows) // 2]
    columns += [rng.integers(0, 9, rows), rng.integers(100, 140, rows)] if rows < 10_000 else []
    x = np.array(np.where(rng.random((rows, len(columns))) < 0.1, math.nan, np.column_stack(columns)), order=order)
    encoded = rr.Table(x, np.arange(rows) % 2)._attributes.encoded
    for i, column in enumerate(x.T):
        levels, codes = np.unique(column, return_inverse=True)
        assert np.array_equal(encoded.columns.codes(i), codes)
        assert np.array_equal(encoded.levels(i), levels[~np.isnan(levels)])


WORDS = [
    "",
    "?",
    " ? ",
    None,
    "a",
    "a ",
    "a\0b",
    "a\0c",
    "é",
    "\u3000",
    "x" * 15,
    "x" * 16,
    "x" * 15 + "y",
    "日本語のテキスト",
]
HOLDERS = {
    "objects": lambda columns: np.array(list(columns.values()), dtype=object).T,
    "characters": lambda columns: np.array([[cell or "" for cell in column] for column in columns.values()]).T,
    "pandas": pd.DataFrame,
    "pandas in Python": lambda columns: pd.DataFrame(columns, dtype="string[python]"),
    "categories": lambda columns: pd.DataFrame(columns, dtype=object).astype("category"),
    "arrow": lambda columns: pa.table({k: pa.array(["z", None, *v], pa.string()) for k, v in columns.items()})[2:],
    "polars": lambda columns: pl.DataFrame(columns, dict.fromkeys(columns, pl.String)),
    "polars categories": lambda columns: pl.DataFrame(columns, dict.fromkeys(columns, pl.Categorical)),
}


@pytest.mark.parametrize("holder", HOLDERS)
@given(st.lists(st.tuples(*[st.sampled_from(WORDS)] * 3), min_size=1, max_size=20))
def test_text_comes_back_from_any_holder(holder, rows):
    columns = dict(zip("abc", map(list, zip(*rows, strict=True)), strict=True))
    expected = [[cell if (cell or "").strip() not in ("", "?") else None for cell in each] for each in columns.values()]
    assert cells(rr.Table(HOLDERS[holder](columns), None, identifiers="keep")) == expected


@pytest.mark.parametrize("holder", ["objects", "characters", "arrow", "polars"])
def test_many_different_texts_stay_apart(holder):
    texts = [f"{'w' * (i % 20)}w{i % 6000}" for i in range(12_000)]
    assert cells(rr.Table(HOLDERS[holder]({"a": texts}), None, identifiers="keep")) == [texts]


def test_a_frame_reads_the_same_through_the_public_face_of_pandas(monkeypatch):
    frame = pd.DataFrame(np.arange(18).reshape(3, 6) % 4, columns=list("abcdef")).iloc[:, ::-1]
    frame = frame.assign(
        text=["x", None, "y"],
        gaps=pd.array([1, None, -5]),
        truth=pd.array([True, None, False]),
        kind=pd.Categorical(["q", "p", None], ["q", "p"]),
        ones=pd.Categorical([1, 0, 1]),
        trues=pd.Categorical([True, False, True], pd.Index([False, True], dtype=object)),
        day=pd.date_range("2020-01-01", periods=3, tz="CET"),
        month=pd.period_range("2020-01", periods=3, freq="M"),
    )
    quick = rr.Table(frame, "c", ignore="e").to_frame()
    assert quick[list("fdbac")].equals(frame[list("fdbac")])
    assert list(map(type, quick["trues"])) == [bool] * 3
    monkeypatch.setattr(dataframes, "_KNOWN_VERSIONS", ())
    pd.testing.assert_frame_equal(rr.Table(frame, "c", ignore="e").to_frame(), quick)


@pytest.mark.parametrize("width", [3, 300])
@pytest.mark.parametrize("late", ["5", "-127", "127", "-99999999", "123456789", "?", "", "NA", "007", "2.5", "word"])
def test_a_late_cell_of_another_sort_changes_no_earlier_one(late, width):
    texts = [*map(str, [0, 1, -2, 17] * 80), late, "1"]
    text = "".join(",".join([cell] * (width - 1)) + f",{'pq'[i % 2]}\n" for i, cell in enumerate(texts))
    table = rr.read_table(io.StringIO(text), header=False, identifiers="keep")
    read = str if late == "word" else float
    assert cells(table)[0] == [None if cell in ("?", "", "NA") else read(cell) for cell in texts]


def test_a_wide_table_keeps_its_reduct_and_its_note_through_changes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 3, (16, 13))).add_prefix("a")
    frame["y"] = frame["a3"] % 2
    reducer = rr.IncrementalReducer(frame[:10], "y")
    for rows in range(11, 17):
        reduct = reducer.add_rows(frame[rows - 1 : rows])
        assert rr.is_reduct(frame[:rows], "y", attributes=reduct.attributes)
        assert any("more attributes than rows" in note for note in reduct.notes) == (rows < 13)


def test_rows_with_no_class_leave_a_large_array_without_a_copy_of_it():
    x = np.random.default_rng(0).integers(0, 3, (60_000, 50))
    x[0], y = 7, np.where(np.arange(len(x)) % 9, x[:, 0], np.nan)
    tracemalloc.start()
    try:
        with pytest.warns(UserWarning, match="Left out 6,667 rows"):
            table = rr.Table(x, y)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 4
    finally:
        tracemalloc.stop()
    assert np.array_equal(table.to_frame().iloc[:, :-1], x[y == y])
    assert table._attributes.encoded.levels(49).tolist() == [0, 1, 2]
