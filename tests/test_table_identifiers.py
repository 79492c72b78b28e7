"""Columns that only tell rows apart."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import roughrs as rr


def words(different, rows):
    return [f"w{i % different}" for i in range(rows)]


def table_with(name, values, **options):
    return rr.Table(pd.DataFrame({name: values, "a": 0, "y": np.arange(len(values)) % 2}), "y", **options)


@pytest.mark.parametrize(
    ("name", "values", "is_left_out"),
    [
        ("x", words(8, 8), True),
        ("x", words(7, 7), False),
        ("x", words(18, 20), True),
        ("x", words(17, 20), False),
        ("x", words(31, 100), True),
        ("x", words(30, 100), False),
        ("x", words(51, 500), True),
        ("x", words(50, 500), False),
        ("x", pd.Categorical(words(20, 20)), True),
        ("x", words(10, 10) + [None] * 10, True),
        ("x", words(2, 2) + [None] * 18, False),
        ("x", range(20), True),
        ("x", np.arange(20.0, 0, -1), True),
        ("x", list(map(str, range(1, 21))), True),
        ("x", [*range(17), 19], True),
        ("x", [*range(17), 20], False),
        ("x", [*range(19), 0], False),
        ("x", range(1990, 2010), False),
        ("x", range(-10, 10), False),
        ("x", np.arange(20) + 0.5, False),
        ("x", pd.date_range("2020", periods=20), False),
        ("id", [1, 2] * 10, False),
        ("id", [*map(str, range(1000, 1040)), "C536"], True),
        ("Unnamed: 0", [5, 900] * 4, True),
    ],
)
def test_which_columns_are_left_out(name, values, is_left_out):
    table = table_with(name, values)
    assert (name not in table.attributes) == is_left_out
    assert any(f"Left out {name!r}" in note for note in table.notes) == is_left_out


@pytest.mark.parametrize("name", ["id", "ID", "user_id", "userId", "Patient No.", "PassengerId", "uuid", "编号"])
def test_names_like_an_id(name):
    assert table_with(name, np.arange(20) * 977).attributes == ("a",)


@pytest.mark.parametrize("name", ["acid", "humidity", "width", "paid", "mass index", "number of rooms", 3])
def test_other_names(name):
    assert table_with(name, np.arange(20) * 977).attributes == (name, "a")


@pytest.mark.parametrize("options", [{"categorical": "id"}, {"numeric": ["id"]}, {"identifiers": "keep"}])
def test_ways_to_keep_one(options):
    table = table_with("id", range(20), **options)
    assert (table.attributes, table.notes) == (("id", "a"), ())


def test_arrays_keep_theirs():
    assert rr.Table(np.arange(20)[:, None], None).attributes == (0,)


def test_an_index_saved_by_arrow():
    frame = pd.DataFrame({"a": [0, 1] * 4}, index=[3, 90, 14, 15, 92, 65, 35, 89])
    assert rr.Table(pa.Table.from_pandas(frame), None).attributes == ("a",)


@pytest.mark.parametrize("unlabeled", [slice(None, None, 3), slice(20)])
def test_row_numbers_are_found_though_rows_lack_a_decision(unlabeled):
    y = np.arange(60.0) % 2
    y[unlabeled] = np.nan
    with pytest.warns(UserWarning, match="20 rows"):
        assert rr.Table(pd.DataFrame({"n": range(60), "a": 0}), y).attributes == ("a",)


def test_many_share_a_note_and_may_leave_nothing():
    result = rr.reduce(pd.DataFrame({f"c{i}": words(10, 10) for i in range(30)}), [0, 1] * 5)
    assert (result.attributes, len(result.notes)) == ((), 2)
    assert "22 more as identifiers" in result.notes[0]


def test_asking_for_one_says_how_to_keep_it():
    with pytest.raises(ValueError, match=r"'id'.*identifier.*`categorical`"):
        rr.reduce(table_with("id", range(20)), include="id")


@pytest.mark.parametrize("name", ["zip", "ZipCode", "area_code"])
def test_numbers_named_like_codes_get_a_note(name):
    values = [10001, 94110] * 5
    (note,) = table_with(name, values).notes
    assert name in note
    assert "`categorical`" in note
    assert table_with(name, values, categorical=name).notes == ()
