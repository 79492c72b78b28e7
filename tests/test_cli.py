"""The command, as a user at a shell meets it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import roughrs as rr
from roughrs._cli import main

LOANS = Path(__file__).parents[1] / "examples/loans.csv"
XOR = "0,0,1,a\n0,1,1,b\n1,0,1,b\n1,1,1,a\n"


@pytest.fixture
def run(capsys, tmp_path):
    def run(file, *options):
        if isinstance(file, str):
            (tmp_path / "table.csv").write_text(file, encoding="utf-8")
            file = tmp_path / "table.csv"
        return main(["reduce", str(file), *options]), *capsys.readouterr()

    return run


@pytest.fixture
def result(run):
    def result(file, *options):
        status, out, err = run(file, "--json", *options)
        assert status == 0, err
        return json.loads(out, parse_constant=pytest.fail)

    return result


def process(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *map(str, arguments)], timeout=60, **options)


def test_the_result_goes_to_stdout_and_each_note_once_to_stderr(run):
    status, out, err = run("class,a,b\n,1,1\nx,1,2\ny,2,2\nx,1,1\n")
    assert status == 0
    assert out.startswith("Reduct of 1 of 2 attributes: a\n")
    assert "Note" not in out
    assert err.startswith("Table of 3 rows")
    assert (err.count("not the last column"), err.count("Left out 1 row"), err.count("\n")) == (1, 1, 3)


def test_json_holds_the_result(result):
    found, expected = result(LOANS), rr.reduce(rr.read_table(LOANS))
    for field in ("value", "full_value", "rows", "decision", "measure", "stopped", "reached"):
        assert found[field] == getattr(expected, field)
    assert found["attributes"] == list(expected.attributes)
    assert found["relation"] == repr(expected.relation)
    assert found["steps"] == [step._asdict() for step in expected.steps]
    assert "--categorical" in found["notes"][0]


@pytest.mark.parametrize(
    ("flags", "reading", "search"),
    [
        ("--decision purpose", {"decision": "purpose"}, {}),
        ("--decision 8", {"decision": "purpose"}, {}),
        ("--decision purpose,decision", {"decision": ["purpose", "decision"]}, {}),
        ("--no-decision", {"decision": None}, {}),
        ("--ignore age,income --ignore 3", {"ignore": ["age", "income", "region"]}, {}),
        ("--categorical income", {"categorical": "income"}, {}),
        ("--keep-identifiers", {"identifiers": "keep"}, {}),
        ("--weights balanced", {"weights": "balanced"}, {}),
        ("--weights income", {"weights": "income"}, {}),
        ("--missing-values=fair,-9", {"missing_values": ["fair", -9]}, {}),
        ("--measure gini --tolerance 0.3", {}, {"measure": "gini", "tolerance": 0.3}),
        ("--max-size 1 --n-jobs 1 --no-progress", {}, {"max_size": 1}),
        (
            "--include region --exclude income --start core",
            {},
            {"include": "region", "exclude": "income", "start": "core"},
        ),
        ("--relation equivalence --missing any", {}, {"relation": rr.Equivalence("any")}),
        ("--missing any --exclude age,income", {}, {"relation": rr.Equivalence("any"), "exclude": ["age", "income"]}),
        ("--missing any", {}, {"relation": rr.Neighborhood(missing="any")}),
        ("--relation neighborhood --metric 3", {}, {"relation": rr.Neighborhood(metric=3.0)}),
        ("--radius 0.3 --scale rank", {}, {"relation": rr.Neighborhood(0.3, scale="rank", discrete="exact")}),
        ("--radius age=0.4", {}, {"relation": rr.Neighborhood({"age": 0.4}, discrete="exact")}),
        (
            "--radius age=0.4 --radius 0.1",
            {},
            {"relation": rr.Neighborhood({"age": 0.4, "income": 0.1}, discrete="exact")},
        ),
    ],
)
def test_flags_mean_what_the_keywords_do(result, flags, reading, search):
    found, expected = result(LOANS, *flags.split()), rr.reduce(rr.read_table(LOANS, **reading), **search)
    assert found["attributes"] == list(expected.attributes)
    assert (found["empty_value"], found["value"]) == (expected.empty_value, expected.value)
    assert found["relation"] == repr(expected.relation)


def test_a_name_wins_over_a_position_and_may_hold_a_comma(result):
    content = '"p, q",r,1,class\n' + XOR
    assert result(content, "--decision", "1")["decision"] == "1"
    assert result(content, "--ignore", "p, q,1", "--include", "r")["attributes"] == ["r"]


def test_columns_without_a_header_count_from_one_everywhere(run, result):
    found = result(XOR, "--include", "2")
    assert (found["attributes"], found["decision"], found["steps"][0]["attribute"]) == ([2, 1], 4, 2)
    _, out, err = run(XOR, "--ignore", "3")
    assert "attributes: 1, 2\n" in out
    assert "Left out 3, as asked" in err
    assert "give --header" in err


def test_layout_flags(result):
    flags = "--delimiter tab --no-header --skip-rows 1 --decimal , --encoding ascii".split()
    assert result("p\tq\tr\ts\n" + XOR.replace(",", "\t"), *flags)["attributes"] == [1, 2]


@pytest.mark.parametrize(
    ("file", "flags", "message"),
    [
        (LOANS.with_name("absent.csv"), "", "absent.csv: No such file"),
        (LOANS.parent, "", "is a folder"),
        ("", "", "empty"),
        (LOANS, "--decision purpos", "--decision names 'purpos', which is not a column. Did you mean 'purpose'?"),
        (LOANS, "--decision 0", "counted from 1"),
        (LOANS, "--decision age --no-decision", "not allowed with"),
        (LOANS, "--max-size 0", "--max-size must be at least 1"),
        (LOANS, "--jobs 0", "--jobs must be"),
        (LOANS, "--relation equivalence --radius 0.1", "--radius does not apply to --relation equivalence"),
        (LOANS, "--radius wide", "--radius must be a number"),
        (LOANS, "--metric taxi", "--metric cannot be 'taxi'"),
        (LOANS, "--measure luck", "entropy"),
        (XOR, "--decision class", "no header"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(run, file, flags, message):
    status, out, err = run(file, *flags.split())
    assert (status, out, err.count("roughrs: error: ")) == (2, "", 1)
    assert message in err.splitlines()[-1]
    assert "`" not in err


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "read_bytes", interrupt)
    assert run(LOANS) == (130, "", "")


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"roughrs {rr.__version__}\n"


def test_help_has_examples_and_loads_no_pandas():
    done = process("-X", "importtime", "-m", "roughrs", "reduce", "--help")
    assert done.returncode == 0
    assert b"examples:" in done.stdout
    assert b"pandas" not in done.stderr


def test_standard_input_and_an_ascii_terminal():
    table = f"色泽,b,c,class\n{XOR}".encode()
    done = process("-m", "roughrs", "reduce", "-", input=table, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert rb"\u8272\u6cfd, b" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as an invalid argument")
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        done = process("-m", "roughrs", "reduce", LOANS, stdout=closed)
    assert done.returncode == 141
    assert b"Error" not in done.stderr


def test_a_sample_is_chosen_on_first(result, run):
    found = result(LOANS, "--sample", "20")
    assert (found["steps"][0]["action"], found["rows"]) == ("sample", 60)
    assert rr.is_reduct(rr.read_table(LOANS), attributes=found["attributes"])
    status, _, err = run(LOANS, "--sample", "0")
    assert status == 2
    assert "--sample must be at least 1" in err
