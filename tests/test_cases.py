"""Faults that users of other rough-set packages have met."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr

Y = list("nnpp")


def test_the_search_goes_on_when_nothing_gains():
    bits = (np.arange(8)[:, None] >> np.arange(3)) & 1
    assert rr.reduce(pd.DataFrame(bits, columns=list("abc")), bits.sum(axis=1) % 2).attributes == ("a", "b", "c")


@pytest.mark.parametrize("unit", [1, 10_000])
def test_units_do_not_matter(unit):
    frame = pd.DataFrame({"x": np.array([1000, 1100, 9000, 9100]) / unit, "z": [0.1, 0.9, 0.1, 0.9]})
    assert rr.reduce(frame, Y, relation=rr.Neighborhood()).attributes == ("x",)


@pytest.mark.parametrize("classes", [(2, 4), (-1, 1), (2.0, 4.0), (False, True), ("no", "yes")])
def test_classes_are_not_numbers(classes):
    table = rr.Table(pd.DataFrame({"a": list("uuvv"), "b": list("pqpq"), "y": np.repeat(classes, 2)}), "y")
    assert rr.reduce(table).attributes == ("a",)
    assert repr(table.classes) == repr(classes)


def test_twin_columns_leave_the_core_empty():
    x, y = np.eye(5, dtype=int)[:, 1:].repeat(2, axis=1), [0, 1, 1, 1, 1]
    assert (rr.core(x, y), rr.reduce(x, y).attributes) == ((), (0, 2, 4, 6))


def test_constant_columns():
    frame = pd.DataFrame({"k": 7, "m": 0.5, "a": [0, 0, 1, 1]})
    result = rr.reduce(frame, Y)
    assert (result.attributes, result.value, result.full_value) == (("a",), 0, 0)
    result = rr.reduce(frame[["k", "m"]], Y)
    assert result.attributes == ()
    assert "constant" in result.notes[0]


def test_an_object_array_has_a_kind_for_each_column():
    table = rr.Table(np.array([[0.1, "red"], [0.2, "blue"], [0.8, "red"], [0.9, "blue"]], dtype=object), Y)
    assert (table.kinds, rr.reduce(table).attributes) == ({0: "continuous", 1: "nominal"}, (0,))


def test_different_indexes():
    frame = pd.DataFrame({"a": [0, 0, 1, 1]}, index=[10, 20, 30, 40])
    assert rr.reduce(frame, pd.Series(Y)).attributes == ("a",)
    with pytest.raises(ValueError, match=r"3 values.*4 rows"):
        rr.reduce(frame, pd.Series(Y[:3]))


def test_names_and_positions_agree():
    frame = pd.DataFrame({"noise": [0, 1, 0, 1], "weak": [0, 0, 0, 1], "strong": [0, 0, 1, 1]})
    assert rr.evaluate(frame, Y, subsets=[[name] for name in frame], measure="dependency") == [0, 0.25, 1]
    result = rr.reduce(frame, Y)
    assert (result.attributes, result.positions, result.mask.tolist()) == (("strong",), (2,), [False, False, True])
    assert result.transform(frame).equals(frame[["strong"]])


@pytest.fixture
def incomes():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((400, 8))).add_prefix("noise").assign(income=random.uniform(20, 80, 400))
    return frame.assign(y=frame["income"] > 50)


def test_one_mistyped_number(incomes):
    incomes.loc[17, "income"] = 9999
    result = rr.reduce(incomes, "y")
    assert result.steps[0].attribute == "income"
    assert any("'income'" in note and "9999" in note and "row 17" in note for note in result.notes)


@pytest.mark.parametrize("kind", [object, str])
def test_one_word_among_numbers(incomes, kind):
    incomes = incomes.astype({"income": kind})
    incomes.loc[17, "income"] = "unknown"
    with pytest.raises(ValueError, match=r"'income'.*'unknown' \(row 17\).*`missing_values`"):
        rr.reduce(incomes, "y")


@pytest.mark.parametrize("name", ["zoo", "splice", "breast-cancer-wisconsin"])
def test_identifiers_with_repeats(datasets, name):
    frame = pd.read_csv(datasets / "data" / f"{name}.csv")
    first, *attributes, decision = frame.columns
    table = rr.Table(frame, decision)
    assert not frame[first].is_unique
    assert table.attributes == tuple(attributes)
    assert f"Left out {first!r} as an identifier" in repr(rr.reduce(table))
