"""Using rules: on new tables, through saved files, and from the command line."""

import csv
import datetime
import io
import json
import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import roughrs as rr
from roughrs._cli import main
from worked import NINE_ROWS

SAMPLE = Path(__file__).parent / "saved" / "rules-v1.json"
LOANS = Path(__file__).parent.parent / "examples" / "loans.csv"


def mixed():
    """Each row but the first stands out in one column."""
    columns = {
        "word": ["a", "é", "a", "a", "a", "a", "a"],
        7: [1.5, 1.5, 2.5, 1.5, 1.5, 1.5, None],
        ("x", 1): [False, False, False, True, False, False, False],
        "day": pd.to_datetime(["2020-01-01"] * 4 + ["2021-01-01"] + ["2020-01-01"] * 2),
        "big": [2**60] * 5 + [2**60 + 100, 2**60],
    }
    return pd.DataFrame(columns), pd.Series([(i, "ab"[i % 2]) for i in range(7)], name="pair")


def test_a_file_of_version_1_reads_for_ever():
    rules, (frame, classes) = rr.RuleSet.load(SAMPLE), mixed()
    assert rules.predict(frame).tolist() == classes.tolist()
    assert rules.attributes == tuple(frame.columns)
    new = frame.iloc[[1, 0]].assign(word=["é", "unseen"], big=[2**61, 2**60])
    expected = json.loads(SAMPLE.with_name("rules-v1-probabilities.json").read_text())
    assert rules.predict_proba(new) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    "values",
    [
        ["1", "x"],
        [1, 2**70],
        [0.5, 1.5],
        [False, True],
        [(1, "a"), (2, None)],
        [b"a", b"\xff"],
        [Decimal("0.1"), Decimal("0.2")],
        [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)],
        [datetime.time(1), datetime.time(2)],
        list(pd.to_datetime(["2020-01-01", "2020-01-02"], utc=True)),
        list(pd.to_timedelta([1, 2], unit="D")),
        list(pd.interval_range(0, 2)),
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", [None, "category"])
def test_saving_keeps_types(values, dtype):
    column = pd.Series([*values, None], dtype=object).astype(dtype or object)
    frame, classes = pd.DataFrame({"a": column}), column.iloc[[0, 1, 1]].to_numpy()
    rules = rr.induce_rules(frame, classes)
    for other in (rr.RuleSet.from_json(rules.to_json()), pickle.loads(pickle.dumps(rules))):
        assert repr((other.rules, other.classes)) == repr((rules.rules, rules.classes))
        assert other.predict_proba(frame).argmax(axis=1).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ("roughrs-rules", "other", "damaged"),
        ("\n}", "", "damaged"),
        ('"="', '"like"', "damaged"),
        ('"counts": [', '"counts": [1, ', "damaged"),
        ('"counts": [1', '"counts": [-1', "damaged"),
        ('"numbers"', '"dates"', "damaged"),
        ('"width": 5', '"width": 1', "damaged"),
        ('"classes"', '"labels"', "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(tmp_path, old, new, message):
    (tmp_path / "mine.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"mine.json.*{message}"):
        rr.RuleSet.load(tmp_path / "mine.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "rules.json").write_text("old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match=r"rules\.json"):
        rr.induce_rules(*NINE_ROWS).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_new_tables_are_read_by_the_old_kinds():
    train = "code,size,class\n007,1.5,a\n7,1.5,b\nx,1.5,c\nx,9.5,d\nx,-9,e\n"
    rules = rr.induce_rules(rr.read_table(io.StringIO(train), missing_values=[-9]))
    assert rules.predict(io.StringIO("size,code\n1,007\n1,7\n")).tolist() == ["a", "b"]
    assert rules.predict(pl.DataFrame({"code": ["x"] * 3, "size": ["$1,000", "-9", "NA"]})).tolist() == list("dee")
    assert rules.predict({"code": ["x"], "size": [None]}).tolist() == ["e"]
    assert rules.predict(np.array([["x", 0]], dtype=object)).tolist() == ["c"]
    with pytest.raises(ValueError, match="no column 'size'"):
        rules.predict({"code": ["x"]})
    with pytest.raises(ValueError, match="'size' should hold numbers, but has 'big'"):
        rules.predict({"code": ["x"], "size": ["big"]})
    with pytest.raises(ValueError, match="'size' holds dates"):
        rules.predict({"code": ["x"], "size": ["2020-01-01"]})
    by_day = rr.induce_rules({"day": ["13/01/2024", "13/03/2024"]}, ["early", "late"])
    assert by_day.predict({"day": ["2024-01-03", "25/03/2024"]}).tolist() == ["early", "late"]
    with pytest.raises(ValueError, match="Write the dates as"):
        by_day.predict({"day": ["01/03/2024"]})


def test_rules_from_a_file_read_other_spellings_and_formats(tmp_path):
    rules = rr.induce_rules(rr.read_table(io.StringIO("sky,class\nsunny,a\nsunny,a\nrainy,b\n")))
    assert rules.predict(io.StringIO("sky\nRAINY\nSunny\n")).tolist() == ["b", "a"]
    pd.DataFrame({"sky": ["rainy", "sunny"]}).to_parquet(tmp_path / "new.parquet")
    assert rules.predict(tmp_path / "new.parquet").tolist() == ["b", "a"]


def test_text_finds_the_value_that_it_spells():
    frame = pd.DataFrame({"n": pd.Categorical([1, 2, 2]), "flag": [True, True, False]})
    rules = rr.induce_rules(frame, [10, 20, 30])
    assert rules.predict(io.StringIO("n,flag\n1,TRUE\n2.0,true\n2,False\n")).tolist() == [10, 20, 30]


def test_figures_on_held_out_rows():
    rules = rr.induce_rules(pd.DataFrame({"a": list("pq"), "d": list("xy")}), "d")
    found = rules.evaluate({"d": list("xxzx"), "a": list("pppr")})
    assert found.loc[0, ["support", "confidence", "coverage", "lift"]].tolist() == pytest.approx(
        [2, 2 / 3, 2 / 3, 8 / 9]
    )
    assert (found.loc[1, "support"], np.isnan(found.loc[1, "confidence"])) == (0, True)
    with pytest.raises(ValueError, match="`decision`"):
        rules.evaluate({"a": ["p"]})


def test_conflicts_and_rows_with_no_rule():
    columns = {"a": list("ppppqr"), "b": list("sssstu")}
    rules = rr.induce_rules(columns, list("xxxxyz"))
    assert rules.predict({"a": ["new"], "b": ["new"]}).tolist() == ["x"]
    conflict = rr.induce_rules({"a": list("pppqq"), "b": list("ssssu")}, list("xxxyz"))
    explained = conflict.explain({"a": ["p"], "b": ["u"]})
    assert (explained["prediction"].tolist(), explained["support"].tolist()) == (["x", "x"], [3, 1])


def test_users_text_stays_text_in_html():
    assert "<b>" not in rr.induce_rules({"<b>": ["<b>", "q"]}, ["<b>", "y"])._repr_html_()


def command(capsys, *arguments):
    status = main(["rules", *map(str, arguments)])
    output = capsys.readouterr()
    return (status, output.err) if status else list(csv.DictReader(io.StringIO(output.out)))


def test_the_command_saves_and_applies(tmp_path, capsys):
    saved, new, frame = tmp_path / "rules.json", tmp_path / "new.csv", pd.read_csv(LOANS)
    listed = command(capsys, LOANS, "--no-prune", "--save", saved, "--csv")
    frame.drop(columns="decision").to_csv(new, sep=";", index=False)
    assert [line["prediction"] for line in command(capsys, new, "--apply", saved)] == frame["decision"].tolist()
    assert command(capsys, LOANS, "--apply", saved, "--evaluate") == listed
    first = command(capsys, new, "--apply", saved, "--explain")[0]
    assert listed[int(first["rule"]) - 1]["conditions"] in first["text"]
    for arguments, message in [
        ((new, "--apply", saved, "--min-support", 3), "--min-support does not go"),
        ((new, "--apply", new), "new.csv' is damaged"),
        ((new, "--save", new), "overwrite"),
        ((new, "--explain"), "--apply"),
        ((LOANS, "--min-confidence", 3), "--min-confidence must"),
    ]:
        status, error = command(capsys, *arguments)
        assert (status, message in error) == (2, True), error


def test_the_command_on_files_with_no_header(tmp_path, capsys):
    (train := tmp_path / "train.csv").write_text("a,0,1\nb,0,2\na,0,1\n")
    (new := tmp_path / "new.csv").write_text("0,2\n0,1\n")
    command(capsys, train, "--no-header", "--decision", 1, "--save", tmp_path / "rules.json")
    first = command(capsys, new, "--apply", tmp_path / "rules.json", "--explain")[0]
    assert first["text"] == "if column 3 = 2 then column 1 = b"


def test_csv_keeps_formulas_as_text(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("@a,class\np,=1+1\nq,-\n")
    lines = command(capsys, path, "--header", "--csv", "--save", tmp_path / "rules.json")
    assert [(line["conditions"], line["class"]) for line in lines] == [("'@a = q", "-"), ("'@a = p", "'=1+1")]
    assert command(capsys, path, "--apply", tmp_path / "rules.json")[0]["prediction"] == "'=1+1"
