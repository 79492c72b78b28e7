"""The package on tables whose answers are published."""

import pandas as pd
import pytest
import roughrs as rr
import worked


def table_of(example):
    columns, decision = example
    return rr.Table(pd.DataFrame(columns), pd.Series(decision))


@pytest.mark.parametrize(
    ("measure", "expected"),
    [("granularity", 2 / 81), ("dependency", 7 / 9), ("entropy", 2 / 9), ("gini", 1 / 9)],
)
def test_nine_rows_measures(measure, expected):
    table = table_of(worked.NINE_ROWS)
    assert rr.evaluate(table, subsets=[table.attributes], measure=measure) == pytest.approx([expected])


def test_nine_rows_with_no_decision():
    # Each row is then its own class, which takes 9 pairs from the 17 that look alike.
    frame = pd.DataFrame(worked.NINE_ROWS[0])
    assert rr.evaluate(frame, None, subsets=[list(frame)], measure="granularity") == pytest.approx([8 / 81])


def test_nine_rows_significance():
    table = table_of(worked.NINE_ROWS)
    inner = rr.significance(table, measure="granularity")["inner"]
    assert (81 * inner).to_dict() == pytest.approx({"a": 0, "b": 4, "c": 0, "e": 0, "f": 4})
    outer = rr.significance(table, attributes=["f"], measure="granularity")["outer"]
    assert (81 * outer).dropna().to_dict() == pytest.approx({"a": 2, "b": 6, "c": 2, "e": 0})


def test_nine_rows_reduct():
    table = table_of(worked.NINE_ROWS)
    assert rr.core(table, measure="granularity") == ("b", "f")
    assert rr.reduce(table, measure="granularity").attributes == ("f", "b")
    assert rr.is_reduct(table, attributes=["b", "f"], measure="granularity")
    assert not rr.is_reduct(table, attributes=["a", "b", "f"], measure="granularity")


def test_students():
    table = table_of(worked.STUDENTS)
    assert rr.reduce(table).attributes == rr.core(table) == ("食堂饭钱", "超市花销")


def test_ten_rows():
    table = table_of(worked.TEN_ROWS)
    assert rr.evaluate(table, subsets=[["block"]], measure="dependency") == pytest.approx([1 / 2])


def test_jensen_and_shen():
    found = rr.evaluate(
        table_of(worked.JENSEN_SHEN),
        subsets=[list(subset) for subset in ("a", "b", "c", "ac", "bc")],
        relation=rr.Neighborhood(0.1, scale="none"),
        measure="dependency",
    )
    assert found == pytest.approx([0, 1 / 3, 1 / 3, 1 / 2, 1])


def test_kryszkiewicz():
    relation = rr.Equivalence(missing="any")
    result = rr.reduce(table_of(worked.KRYSZKIEWICZ), relation=relation, measure="dependency")
    assert set(result.attributes) == {"size", "speed"}
    assert result.value == result.full_value == pytest.approx(1 / 2)


@pytest.mark.parametrize("name", worked.HU_SELECTIONS)
def test_hu_selections(datasets, name):
    radius, added, dropped = worked.HU_SELECTIONS[name]
    frame = pd.read_csv(datasets / "data" / f"{name}.csv")
    frame.columns = [*range(1, frame.shape[1]), "class"]
    relation = rr.Neighborhood(radius, "euclidean", "range")
    result = rr.reduce(frame, "class", relation=relation, measure="dependency")
    assert [step.attribute for step in result.steps if step.action == "add"] == added
    assert [step.attribute for step in result.steps if step.action == "drop"] == dropped
    assert list(result.attributes) == [column for column in added if column not in dropped]


@pytest.mark.parametrize(
    ("name", "core_size", "shortest"),
    [
        ("zoo", 2, 5),
        ("lymphography", 0, 6),
        ("mushroom", 0, 4),
        ("kr-vs-kp", 27, 29),
        ("vote", 7, 9),
        ("tic-tac-toe", 0, 8),
        ("breast-cancer-wisconsin", 1, 4),
        ("soybean", 8, 11),
    ],
)
def test_cores_of_public_tables(datasets, name, core_size, shortest):
    frame = pd.read_csv(datasets / "data" / f"{name}.csv")
    table = rr.Table(frame, frame.columns[-1])
    core, found = rr.core(table, measure="dependency"), rr.reduce(table, measure="dependency").attributes
    assert len(core) == core_size
    assert set(core) <= set(found)
    assert len(found) >= shortest
    assert rr.is_reduct(table, attributes=found, measure="dependency")
