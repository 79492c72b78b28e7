"""What every subcommand owes its user."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from roughrs._cli import main, program
from roughrs._cli.spreadsheet import print_csv
from wcwidth import wcswidth

COMMANDS = list(program._COMMANDS)


@pytest.fixture
def _table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("纹理,b,d\n清晰,p,是\n清晰,q,否\n模糊,p,否\n模糊,q,是\n", encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(command, capsys):
    assert main(["--help"]) == 0
    assert f"  roughrs {command} " in capsys.readouterr().out
    assert main([command, "--help"]) == 0
    examples = capsys.readouterr().out.partition("\nexamples:\n")[2].splitlines()
    assert len(examples) >= 2
    for example in examples:
        words = shlex.split(re.split(r"  | > ", example.strip())[0])
        assert words[:2] == ["roughrs", command]
        program._parser(words[1:]).parse_args(words[1:])


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "roughrs", "--help"], capture_output=True, text=True
    )
    assert "examples:" in done.stdout
    assert not re.search(r"\| +(pandas|matplotlib|sklearn|scipy|jinja2)$", done.stderr, re.MULTILINE)


@pytest.mark.usefixtures("_table")
@pytest.mark.parametrize("command", COMMANDS)
def test_says_first_what_it_read_and_pipes_plain_text(command, capsys):
    assert main([command, "t.csv"]) == 0
    out, err = capsys.readouterr()
    assert err.startswith("Found 1 file" if command == "batch" else "Table of 4 rows and 2 attributes")
    assert not {"\x1b", "\r"} & set(out + err)


@pytest.mark.usefixtures("_table")
def test_saved_rules_say_what_they_read(capsys):
    assert main(["rules", "t.csv", "--save", "rules.json"]) == 0
    capsys.readouterr()
    assert main(["rules", "t.csv", "--apply", "rules.json"]) == 0
    assert capsys.readouterr().err.startswith("Table of 4 rows and 3 columns, for 4 saved rules")


@pytest.mark.usefixtures("_table")
def test_wide_characters_line_up(capsys):
    assert main(["reduce", "t.csv"]) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith(("  step", "  add"))]
    assert len(lines) == 3
    assert len(set(map(wcswidth, lines))) == 1


@pytest.mark.usefixtures("_table")
def test_csv_is_utf8_whatever_the_system_prefers(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([sys.executable, "-m", "roughrs", "rules", "t.csv", "--csv"], capture_output=True, check=True)
    assert "纹理 = 清晰" in done.stdout.decode()


def test_csv_has_times_that_spreadsheets_read(capsys):
    print_csv({"when": np.array(["2024-01-01T10:00", "2024-01-02", "2024-01-02T00:00:00.25", "NaT"], "M8[ms]")})
    assert capsys.readouterr().out == "when\n2024-01-01 10:00:00\n2024-01-02\n2024-01-02 00:00:00.250\n\n"
