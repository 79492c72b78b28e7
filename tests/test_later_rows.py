"""Later rows are read as earlier ones were: their decimal sign, and a file's spellings."""

import io
import pickle
from decimal import Decimal

import pandas as pd
import pytest
import roughrs as rr


def rows(*doses):
    return pd.DataFrame({"dose": doses, "y": ["np"[i % 2] for i in range(len(doses))]})


def last(reducer, column="dose"):
    return reducer.to_frame()[column].iloc[-1]


@pytest.mark.parametrize(
    ("first", "later", "number"),
    [("0,5", "1,000", 1), ("0,5", "1.000", 1000), ("0,5", "1.5", 1.5), ("0.5", "1,000", 1000), ("0.5", "1.000", 1)],
)
def test_new_rows_keep_the_sign_of_the_first_table(first, later, number):
    reducer = rr.IncrementalReducer(rows(first, "2", first, "2"), "y")
    for each in (pickle.loads(pickle.dumps(reducer)), reducer):
        each.add_rows(rows(later))
        assert last(each) == number
    reducer.update_rows(rows(later))
    assert reducer.to_frame()["dose"].iloc[0] == number


def test_each_column_has_its_own_sign_even_if_it_shows_late():
    table = rr.Table(rows("1", "2").assign(price=["1,200", "80"]), "y")
    reducer = rr.IncrementalReducer(table)
    reducer.add_rows(rows("0,5").assign(price="70"))
    reducer.add_attributes({"added": ["0,5", "2", "2"]})
    reducer.add_rows(rows("1,000").assign(price="1,000", added="1,000"))
    assert [last(reducer, name) for name in ("dose", "price", "added")] == [1, 1000, 1]

    other = rr.IncrementalReducer(table)
    other.add_rows(rows("1,000").assign(price="70"))
    assert last(other) == 1000


def test_one_odd_cell_cannot_change_what_the_others_mean():
    reducer = rr.IncrementalReducer(rows("1,000", "2,000"), "y")
    with pytest.raises(ValueError, match="'dose' should hold numbers, but has '0,5'"):
        reducer.add_rows(rows("1,000", "0,5"))


@pytest.mark.parametrize("number", [1.125, -1.125, 1.125e-7, 1.125e20, Decimal("1.125")])
def test_a_true_number_among_decimal_commas_keeps_its_value(number):
    assert rr.Table(rows("0,5", number), "y").to_frame()["dose"].tolist() == [0.5, float(number)]


@pytest.mark.parametrize("is_file", [False, True])
def test_rules_keep_the_sign_of_their_table(is_file):
    frame = rows(*["1,5", "20,5", "0,5", "30,5"] * 5)
    table = rr.read_table(io.StringIO(frame.to_csv(sep=";", index=False))) if is_file else rr.Table(frame, "y")
    rules = rr.induce_rules(table)
    for each in (rules, rr.RuleSet.from_json(rules.to_json())):
        assert list(each.predict(rows("1,000", "25,000"))) == ["n", "p"]


def test_rows_added_to_a_file_are_read_as_its_own_would_be():
    start = "word;truth;y\nYes;true;0,5\nYes;false;0,5\nNo;false;1,5\n"
    reducer = rr.IncrementalReducer(rr.read_table(io.StringIO(start)))
    reducer.add_rows({"word": ["YES"], "truth": ["TRUE"], "y": ["1,5"]})
    whole = rr.read_table(io.StringIO(start + "YES;TRUE;1,5\n"))
    assert reducer.to_frame().to_dict("list") == whole.to_frame().to_dict("list")


def test_text_in_memory_keeps_its_case():
    reducer = rr.IncrementalReducer(rows("Yes", "No"), "y")
    reducer.add_rows(rows("YES"))
    assert last(reducer) == "YES"
