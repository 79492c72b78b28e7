"""The same table means the same, whatever holds it."""

import copy
import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughrs as rr
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

BIG = 2**53


def cells(table):
    """Each column as a list, with None for missing."""
    return [[None if pd.isna(cell) else cell for cell in column.tolist()] for _, column in table.to_frame().items()]


def meaning(table):
    return list(table.kinds.values()), cells(table), rr.reduce(table).positions


def chunked(arrow):
    return pa.concat_tables([arrow.slice(0, 1), arrow.slice(1, 0), arrow.slice(1)])


def with_text_as(kind):
    return lambda arrow: pa.table(
        {
            name: c.cast(kind) if c.type == "string" else c
            for name, c in zip(arrow.column_names, arrow.columns, strict=True)
        }
    )


NULLABLE = {
    pa.int64(): pd.Int64Dtype(),
    pa.float64(): pd.Float64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
    pa.string(): pd.StringDtype("python"),
}
HOLDERS = {
    "arrow": lambda arrow: arrow,
    "chunked": chunked,
    "batch": lambda arrow: arrow.to_batches()[0],
    "large_string": with_text_as(pa.large_string()),
    "string_view": with_text_as(pa.string_view()),
    "polars": pl.from_arrow,
    "polars chunked": lambda arrow: pl.from_arrow(chunked(arrow), rechunk=False),
    "pandas": lambda arrow: arrow.to_pandas(integer_object_nulls=True),
    "pandas nullable": lambda arrow: arrow.to_pandas(types_mapper=NULLABLE.get),
    "pandas arrow": lambda arrow: chunked(arrow).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas object": lambda arrow: pd.DataFrame(arrow.to_pydict(), dtype=object),
    "object array": lambda arrow: pd.DataFrame(arrow.to_pydict(), dtype=object).to_numpy(),
    "rows": lambda arrow: [list(row.values()) for row in arrow.to_pylist()],
}
POOLS = [
    (pa.int64(), [0, 1, 2, None]),
    (pa.int64(), [-(2**63), 2**63 - 1, BIG, BIG + 1, 0, None]),
    (pa.float64(), [0.0, -0.0, 0.5, 30.0, float("nan"), None]),
    (pa.bool_(), [True, False, None]),
    (pa.string(), ["red", "None", "NA", "", "?", None]),
    (pa.string(), ["1", "2.5", "NA", "$1,000", None]),
    (pa.timestamp("us"), [dt.datetime(2020, 1, 1), dt.datetime(2021, 5, 6, 7), None]),
]


@st.composite
def arrow_tables(draw):
    rows = draw(st.integers(1, 7))
    pools = draw(st.lists(st.sampled_from(POOLS), min_size=1, max_size=7))
    columns = [
        pa.array(draw(st.lists(st.sampled_from(pool), min_size=rows, max_size=rows)), kind) for kind, pool in pools
    ]
    return pa.table({f"c{i}": column for i, column in enumerate(columns)})


@given(arrow_tables())
def test_every_holder_gives_the_same_table(arrow):
    y = np.arange(len(arrow)) % 3
    expected = meaning(rr.Table(arrow, y))
    for name, hold in HOLDERS.items():
        assert meaning(rr.Table(hold(arrow), y)) == expected, name


@given(arrow_tables())
def test_copies_and_round_trips_give_the_same_table(arrow):
    table = rr.Table(arrow, np.arange(len(arrow)) % 3)
    for again in (pickle.loads(pickle.dumps(table)), copy.deepcopy(table), rr.Table(table.to_frame(), "decision")):
        assert (meaning(again), again.classes) == (meaning(table), table.classes)


DAYS = [dt.datetime(2020, 1, 1), None, dt.datetime(2020, 3, 1)]
UTC_DAYS = pd.Series(pd.to_datetime(DAYS, utc=True))
WORDS, GAPPED = ["b", None, "a"], [BIG, None, BIG + 1]
HOURS = [dt.timedelta(hours=1), None, dt.timedelta(hours=5)]
COLUMNS = {
    "category": (pd.Series(WORDS, dtype="category"), "nominal", WORDS),
    "category of numbers": (pd.Series([30, None, 1], dtype="category"), "nominal", [30, None, 1]),
    "unused category": (pd.Series(pd.Categorical(WORDS, ["z", "b", "a"])), "nominal", WORDS),
    "sparse": (pd.Series([0, 0, 3], dtype="Sparse[int]"), "discrete", [0, 0, 3]),
    "sparse with gaps": (pd.Series([0.5, None, 3], dtype="Sparse[float]"), "continuous", [0.5, None, 3]),
    "sparse objects": (pd.Series(pd.arrays.SparseArray(np.array(GAPPED), dtype=object)), "discrete", GAPPED),
    "time zone": (UTC_DAYS.dt.tz_convert("Asia/Tokyo"), "continuous", DAYS),
    "time zone objects": (UTC_DAYS.dt.tz_convert("Asia/Tokyo").astype(object), "continuous", DAYS),
    "period": (pd.Series(pd.to_datetime(DAYS)).dt.to_period("M"), "continuous", DAYS),
    "interval": (pd.Series(pd.interval_range(0, 3)), "nominal", list(pd.interval_range(0, 3))),
    "cut": (pd.cut(pd.Series([1, None, 1]), [0, 2]), "nominal", [pd.Interval(0, 2), None, pd.Interval(0, 2)]),
    "duration": (pd.Series(HOURS), "continuous", HOURS),
    "duration objects": (pd.Series(HOURS, dtype=object), "continuous", HOURS),
    "date objects": (pd.Series([dt.date(2020, 1, 1), None, dt.date(2020, 3, 1)]), "continuous", DAYS),
    "last date": (pd.Series([dt.date(9999, 12, 31)] * 3), "continuous", [dt.datetime(9999, 12, 31)] * 3),
    "full uint8": (pd.Series([0, None, 255], dtype="UInt8"), "continuous", [0, None, 255]),
    "full uint64": (pd.Series(pd.array([0, None, 2**64 - 1], "UInt64")), "continuous", [0, None, 2**64 - 1]),
    "past 64 bits": (pd.Series([2**70, None, 2**70 + 1]), "nominal", [2**70, None, 2**70 + 1]),
    "tuples": (pd.Series([(1, 2), None, (3,)]), "nominal", [(1, 2), None, (3,)]),
    "bytes": (pd.Series([b"b", b"?", b"a"]), "nominal", [b"b", None, b"a"]),
    "mixed": (pd.Series([1, "a", pd.NA]), "nominal", [1, "a", None]),
    "polars categorical": (pl.Series(WORDS, dtype=pl.Categorical), "nominal", WORDS),
    "polars enum": (pl.Series(WORDS, dtype=pl.Enum(["z", "b", "a"])), "nominal", WORDS),
    "polars empty categorical": (pl.Series([None] * 3, dtype=pl.Categorical), "nominal", [None] * 3),
    "polars int128": (pl.Series(GAPPED, dtype=pl.Int128), "discrete", GAPPED),
    "polars decimal": (pl.Series([Decimal("1.5"), None, Decimal(2)]), "continuous", [1.5, None, 2]),
    "polars date": (pl.Series(DAYS).cast(pl.Date), "continuous", DAYS),
    "polars time zone": (pl.from_pandas(UTC_DAYS.dt.tz_convert("Asia/Tokyo")), "continuous", DAYS),
    "polars duration": (pl.Series(HOURS), "continuous", HOURS),
    "polars time": (pl.Series([dt.time(1), None, dt.time(2)]), "nominal", [dt.time(1), None, dt.time(2)]),
    "polars null": (pl.Series([None] * 3), "nominal", [None] * 3),
    "dictionary": (pa.array(WORDS).dictionary_encode(), "nominal", WORDS),
    "dictionary with a null": (pa.array(WORDS).dictionary_encode("encode"), "nominal", WORDS),
    "dictionary of numbers": (pa.array([30, None, 1]).dictionary_encode(), "nominal", [30, None, 1]),
    "dictionary of zeros": (pa.array([0.0, -0.0, 1.0]).dictionary_encode(), "nominal", [0, 0, 1]),
    "two dictionaries": (
        pa.chunked_array([pa.array(w, "string").dictionary_encode() for w in (WORDS[:2], WORDS[2:])]),
        "nominal",
        WORDS,
    ),
    "two dictionaries with a null": (
        pa.chunked_array([pa.array(w, "string").dictionary_encode("encode") for w in (WORDS[:2], WORDS[2:])]),
        "nominal",
        WORDS,
    ),
    "arrow decimal": (pa.array([Decimal("1.5"), None, Decimal(2)]), "continuous", [1.5, None, 2]),
    "arrow whole decimal": (pa.array([Decimal(BIG), None, Decimal(BIG + 1)]), "discrete", GAPPED),
    "arrow half": (pa.array(np.array([0.5, np.nan, 2], "f2")), "continuous", [0.5, None, 2]),
    "arrow date": (pa.array(DAYS).cast(pa.date32()), "continuous", DAYS),
    "arrow time zone": (pa.array(UTC_DAYS.dt.tz_convert("Asia/Tokyo")), "continuous", DAYS),
    "arrow duration": (pa.array(HOURS), "continuous", HOURS),
    "arrow null": (pa.nulls(3), "nominal", [None] * 3),
}


@pytest.mark.parametrize("width", [1, 5])
@pytest.mark.parametrize(("column", "kind", "values"), COLUMNS.values(), ids=COLUMNS)
def test_column_types(column, kind, values, width):
    frame = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(type(column), pa.table)
    table = rr.Table(frame(dict.fromkeys("abcde"[:width], column)), None)
    for again in (table, pickle.loads(pickle.dumps(table))):
        assert (again.kinds["a"], cells(again)) == (kind, [values] * width)


X = np.array([[0, 1, 20, 5], [1, 1, 0, 5], [0, 0, 90, 5], [1, 0, 0, 5], [1, 0, 7, 5]])
Y = np.array([0, 1, 0, 1, 2])


def read_only(array):
    array.flags.writeable = False
    return array


def misaligned(array):
    packed = np.zeros(array.shape, [("pad", "u1"), ("cell", "i8")])
    packed["cell"] = array
    return packed["cell"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "backwards": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda x: x.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "read-only": lambda x: read_only(x.copy()),
    "misaligned": misaligned,
    "matrix": lambda x: x.view(np.matrix),
    "masked": np.ma.array,
    "integer names": pd.DataFrame,
    "records": lambda x: pd.DataFrame(x, columns=list("abcd")).to_records(index=False),
    "masked records": lambda x: np.ma.array(np.rec.fromarrays(x.T).view(np.ndarray)),
    "dict": lambda x: dict(zip("abcd", x.T, strict=True)),
    "list of dicts": lambda x: pd.DataFrame(x).to_dict("records"),
    **{kind: lambda x, kind=kind: x.astype(kind) for kind in "i1 u2 >i4 q >f8 f2 f4 g O U S".split()},
    **{
        kind: getattr(scipy.sparse, kind)
        for kind in "csr_matrix csc_array coo_array lil_matrix dok_array bsr_array dia_array".split()
    },
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_array_layouts(layout):
    assert meaning(rr.Table(layout(X), Y)) == meaning(rr.Table(X, Y))
    assert cells(rr.Table(layout(X), None)) == X.T.tolist()


@pytest.mark.parametrize("kind", ["i8", ">i2", "f2", "O", "U"])
def test_masked_cells_are_missing(kind):
    masked = np.ma.array(np.array([[1], [2], [3]]).astype(kind), mask=[[0], [1], [0]])
    assert cells(rr.Table(masked, None)) == [[1, None, 3]]


@pytest.mark.parametrize("hold", [np.asarray, scipy.sparse.csr_array])
def test_booleans_are_nominal_and_arrays_name_columns_by_position(hold):
    table = rr.Table(hold(np.array([[True, False], [False, False]])), None)
    assert (table.kinds, cells(table)) == ({0: "nominal", 1: "nominal"}, [[True, False], [False, False]])


def test_a_broadcast_array():
    assert cells(rr.Table(np.broadcast_to(np.arange(2), (3, 2)), None)) == [[0] * 3, [1] * 3]


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_large_integers_nan_and_signed_zero(hold):
    arrow = pa.table({"big": [BIG, BIG + 1, None, None], "nan": [np.nan, None, 1, 1], "zero": [0.0, -0.0, 1, 1]})
    table = rr.Table(hold(arrow), [0, 1, 2, 2])
    assert rr.evaluate(table, subsets=[[name] for name in table.attributes], measure="dependency") == [1, 0.5, 0.5]


@pytest.mark.parametrize("name", ["arrow", "polars", "pandas"])
def test_long_frames_agree_with_short_ones(name):
    short = pa.table({f"c{i}": pa.array([*pool * 3][:6], kind) for i, (kind, pool) in enumerate(POOLS)})
    long = rr.Table(HOLDERS[name](pa.concat_tables([short] * 1700)), None)
    assert [column[-6:] for column in cells(long)] == cells(rr.Table(short, None))


def test_multiindex_columns_and_rows():
    index = pd.MultiIndex.from_product([["a", "b"], [1, 2]])
    frame = pd.DataFrame({("x", "a"): [0, 1, 0, 1], ("x", "b"): [0, 0, 1, 1], ("y", ""): list("nnpp")}, index=index)
    table = rr.Table(frame, ("y", ""), categorical=("x", "a"))
    assert table.kinds == {("x", "a"): "nominal", ("x", "b"): "discrete"}
    assert rr.reduce(table).attributes == (("x", "b"),)
    assert table.to_frame().index.equals(index)
    assert table.to_frame().columns.equals(frame.columns)


def test_integer_names_are_not_positions():
    result = rr.reduce(pd.DataFrame({2: [0, 0, 1, 1], 0: list("nnpp"), 1: [0, 1, 0, 1]}), 0)
    assert (result.attributes, result.positions) == ((2,), (0,))


def test_the_callers_data_and_the_table_stay_apart():
    x, y, weights, labels = np.array([[1.0, -9], [2, 3]]), np.array([0, 1]), np.array([1.0, 2]), np.array([7, 8])
    frame = pd.DataFrame(x, index=pd.Index(labels, copy=False), copy=False)
    table = rr.Table(frame, y, weights=weights, missing_values=[-9])
    assert (x.tolist(), weights.flags.writeable) == ([[1, -9], [2, 3]], True)
    before, handed_out = table.to_frame(), table.to_frame()
    x[:], y[:], weights[:], labels[:], handed_out.iloc[:] = 5, 5, 5, 5, 5
    frame.index.name = handed_out.index.name = "changed"
    pd.testing.assert_frame_equal(table.to_frame(), before)
    assert (table.index.tolist(), table.index.name, table.weights.tolist()) == ([7, 8], None, [1, 2])


def test_a_used_table_pickles():
    table = rr.Table(X, Y, weights=[1, 2, 0, 1, 1], ignore=3)
    result = rr.reduce(table)
    again = pickle.loads(pickle.dumps(table))
    assert (rr.reduce(again), repr(again), again.weights.flags.writeable) == (result, repr(table), False)


def test_a_label_that_comes_late_in_a_long_column():
    words = ["a", None] * 6000 + ["b"]
    assert cells(rr.Table(pl.DataFrame({"x": words}), None)) == [words]
