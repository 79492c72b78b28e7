"""Column kinds, text that holds numbers or dates, and missing cells."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr


def table_of(values, **options):
    return rr.Table(pd.DataFrame({"x": values}), None, identifiers="keep", **options)


def read(values, **options):
    return [None if pd.isna(cell) else cell for cell in table_of(values, **options).to_frame()["x"].tolist()]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["a", "b"], "nominal"),
        ([True, False], "nominal"),
        (pd.Categorical([0.5, 70]), "nominal"),
        (pd.Categorical(["1", "2"]), "nominal"),
        ([np.nan, np.nan], "nominal"),
        ([-5, 5], "discrete"),
        ([-5, 6], "continuous"),
        ([1000.0, np.nan, 1010.0], "discrete"),
        ([0, 0.5], "continuous"),
        (np.arange(100) % 11 / 3, "discrete"),
        (np.arange(99) % 11 / 3, "continuous"),
        (np.arange(100) % 12 / 3, "continuous"),
        (pd.to_datetime(["2020-01-01", "2020-01-02"] * 50), "continuous"),
        (["1", "2"], "discrete"),
    ],
)
def test_kinds(values, kind):
    assert table_of(values).kinds == {"x": kind}


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1", " 2 ", "?", "NA", "n/a", "", "NULL", "-"], [1, 2, *[None] * 6]),
        (["$1,200.50", "-$3", "($4.00)", "€5", "6 €"], [1200.5, -3, -4, 5, 6]),
        (["1,000", "2,500,000", "1,00,000"], [1000, 2500000, 100000]),
        (["1,5", "1.200,25"], [1.5, 1200.25]),
        (["1e3", "+.5", "−2", "12%"], [1000, 0.5, -2, 12]),
        (["9007199254740993", "NA", "9007199254740992"], [2**53 + 1, None, 2**53]),
        ([1, "2.5", None], [1, 2.5, None]),
        (["None", "NA", "", " ? ", "some", None], ["None", "NA", None, None, "some", None]),
        (["None", "NA"], ["None", "NA"]),
        (["1", "2", "3+"], ["1", "2", "3+"]),
        (["10-19", "20-29"], ["10-19", "20-29"]),
        (["1_000", "2_000"], ["1_000", "2_000"]),
        (["1.2.3", "1.2.4"], ["1.2.3", "1.2.4"]),
    ],
)
def test_text(texts, values):
    assert read(texts) == values


@pytest.mark.parametrize(
    ("texts", "dates"),
    [
        (["2020-01-31", "NA", "2020-02-01 12:30"], ["2020-01-31", None, "2020-02-01 12:30"]),
        (["31/01/2020", "01/02/2020"], ["2020-01-31", "2020-02-01"]),
        (["01/31/2020", "01/02/2020"], ["2020-01-31", "2020-01-02"]),
        (["01.02.2020", "03.04.2020"], ["2020-02-01", "2020-04-03"]),
        (["5 Mar 2020", "March 6, 2020"], ["2020-03-05", "2020-03-06"]),
        (["2020-01-01T09:00+09:00", "2020-01-02T00:00Z"], ["2020-01-01", "2020-01-02"]),
    ],
)
def test_text_of_dates(texts, dates):
    assert read(texts) == [date and pd.Timestamp(date) for date in dates]
    assert table_of(texts).kinds == {"x": "continuous"}


def test_guesses_are_noted():
    assert "month to come before the day" in table_of(["01/02/2020", "03/04/2020"]).notes[0]
    assert "decimal commas" in table_of(["1,5", "2,25"]).notes[0]


def test_columns_read_alike_share_a_note():
    frame = pd.DataFrame({f"A{i}": ["1", "2", "NA" if i else "null"] for i in range(50)} | {"day": ["2020-01-01"] * 3})
    numbers, dates = rr.Table(frame, None).notes
    assert numbers.startswith("Read the text in 'A0', 'A1',")
    assert numbers.endswith("and 42 more as numbers, with 'NA', 'null' as missing.")
    assert dates == "Read the text in 'day' as dates."


def numbers_and_words(different, numbers, words):
    return [str(i % different) for i in range(numbers)] + ["unknown"] * words


def test_a_few_words_among_many_numbers_are_refused():
    texts = numbers_and_words(21, 91, 10)
    with pytest.raises(ValueError, match=r"'x'.*'unknown'.*`missing_values`"):
        table_of(texts)
    assert table_of(texts, missing_values="unknown").kinds == {"x": "continuous"}
    assert table_of(texts, categorical="x").kinds == {"x": "nominal"}


@pytest.mark.parametrize("counts", [(20, 99, 1), (21, 90, 10)])
def test_fewer_numbers_or_more_words_are_nominal(counts):
    assert table_of(numbers_and_words(*counts)).kinds == {"x": "nominal"}


@pytest.mark.parametrize(
    ("values", "missing", "expected"),
    [
        ([1, -9], [-9], [1, None]),
        ([1, -9], "-9", [1, None]),
        ([1, -9], np.array(-9), [1, None]),
        ([1.5, -9.0], -9, [1.5, None]),
        (["1", "-9.0"], -9, [1, None]),
        (np.array([1, -99.9], "f4"), [-99.9], [1, None]),
        (np.array([1, 2], "f4"), [1e300], [1, 2]),
        (np.array([1, 247], "u1"), [-9, 1.5, np.inf, None, np.nan], [1, 247]),
        ([1, np.inf, -np.inf], [np.inf, -np.inf], [1, None, None]),
        (["a", "NA"], {"NA"}, ["a", None]),
        (pd.Categorical([1, -9]), [-9], [1, None]),
        ([True, False], [0], [True, False]),
        (pd.Categorical([True, False]), [0], [True, False]),
        (pd.to_datetime(["2020-01-01", "1900-01-01"]), ["1900-01-01"], [pd.Timestamp("2020"), None]),
        (["2020-01-01", "1900-01-01"], [pd.Timestamp("1900")], [pd.Timestamp("2020"), None]),
    ],
)
def test_missing_values(values, missing, expected):
    assert read(values, missing_values=missing) == expected


def test_missing_values_do_not_count_towards_the_kind():
    assert table_of([1, 2, -999], missing_values=-999).kinds == {"x": "discrete"}


def test_categorical_keeps_the_spelling_and_survives_to_frame():
    table = table_of(["007", "7", "NA"], categorical="x")
    assert table.to_frame()["x"].tolist() == ["007", "7", "NA"]
    assert rr.Table(table.to_frame(), None).kinds == {"x": "nominal"}


@pytest.mark.parametrize(
    ("values", "expected"),
    [([1, 2], [1, 2]), (pd.Categorical(["10", "9"]), [10, 9]), ([2**70, 1], [2.0**70, 1]), (["?", "NA"], [None, None])],
)
def test_numeric_makes_a_column_continuous(values, expected):
    assert table_of(values, numeric="x").kinds == {"x": "continuous"}
    assert read(values, numeric="x") == expected


def test_the_default_relation_follows_the_kinds():
    frame = pd.DataFrame({"grade": [0, 1, 10, 10], "y": [0, 1, 0, 0]})
    assert rr.reduce(frame, "y").relation == rr.Equivalence()
    result = rr.reduce(frame.assign(noise=0.5), "y")
    assert (type(result.relation), result.attributes, result.value) == (rr.Neighborhood, ("grade",), 0)


@pytest.mark.parametrize("values", [np.arange(42) % 21 + 0.5, [0.1, 0.2, 0.3]])
def test_equivalence_refuses_varied_fractions_unless_categorical(values):
    with pytest.raises(ValueError, match=r"'x'.*`categorical`"):
        rr.reduce(table_of(values), relation=rr.Equivalence())
    assert rr.reduce(table_of(values, categorical="x"), relation=rr.Equivalence()).attributes == ("x",)


@pytest.mark.parametrize("values", [np.arange(42) % 20 + 0.5, [0.1, 0.2, 0.2], np.arange(30) * 7])
def test_equivalence_takes_few_fractions_and_whole_numbers(values):
    assert rr.reduce(table_of(values), relation=rr.Equivalence()).attributes == ("x",)
