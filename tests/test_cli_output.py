"""`roughrs reduce --output`."""

import csv
import datetime
import os
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook
from roughrs._cli import main
from roughrs._files import writing

TEXTS = ["=1+1", "{=A1}", "http://example.org", "<r>&</r>", "_x0041_", "High", "high", "颜色\n,"]
HEADER = ["=text", "code", "spare", "mass", "long", "class"]
MASSES = ["0.30000000000000004", "1.50", "?", "-9"]
ROWS = [[text, f"00{i % 2}", "x", MASSES[i % 4], str(2**60 + i % 2), "ab"[i % 2]] for i, text in enumerate(TEXTS * 2)]
KEPT = [[*row[:2], *row[3:]] for row in [HEADER, *ROWS]]


@pytest.fixture
def source(tmp_path):
    with (path := tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *ROWS])
    return path


def save(source, output, include="1,2,4,5"):
    return main(["reduce", str(source), "--include", include, "--missing-values=-9", "--output", str(output)])


def sheet_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.TSV", "\t")])
def test_text_keeps_every_spelling(source, name, delimiter, capsys):
    output = source.with_name(name)
    assert save(source, output) == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=delimiter)) == KEPT
    assert "'=text' as a formula" in capsys.readouterr().err


def test_a_workbook_keeps_text_as_text_and_numbers_exact(source):
    output = source.with_name("out.xlsx")
    assert save(source, output) == 0
    expected = [KEPT[0], *([*row[:2], "" if row[2] == "?" else float(row[2]), *row[3:]] for row in KEPT[1:])]
    assert sheet_of(output) == expected
    with zipfile.ZipFile(output) as book:
        xml = book.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"hyperlink" not in xml
    assert save(output, again := source.with_name("again.xlsx"), "1,2,3,4") == 0
    assert sheet_of(again) == expected


def test_parquet_gets_types(source):
    output = source.with_name("out.parquet")
    assert save(source, output) == 0
    rows = [list(row.values()) for row in pq.read_table(output).to_pylist()]
    assert rows == [[a, b, None if c == "?" else float(c), int(d), e] for a, b, c, d, e in KEPT[1:]]


def test_the_types_of_parquet_are_kept(tmp_path):
    days = [datetime.date(2020, 1, 1), None]
    data = pa.table({"day": days, "n": pa.array([None, 3], pa.int8()), "class": [True, False]})
    pq.write_table(data, source := tmp_path / "in.parquet")
    assert save(source, tmp_path / "out.parquet", "1,2") == save(source, tmp_path / "out.xlsx", "1,2") == 0
    assert pq.read_table(tmp_path / "out.parquet").equals(data)
    assert sheet_of(tmp_path / "out.xlsx")[1:] == [[days[0], "", True], ["", 3, False]]


def test_unnamed_columns_get_names_and_decimal_commas_stay(tmp_path):
    (source := tmp_path / "in.txt").write_text("1 1,5 a\n1 2,5 b\n1 1,5 a\n")
    assert save(source, tmp_path / "out.csv", "2") == 0
    assert (tmp_path / "out.csv").read_text() == "column 2;column 3\n1,5;a\n2,5;b\n1,5;a\n"


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_written_over(source, link, capsys):
    before, output = source.read_bytes(), source.with_name("other.csv") if link else source
    if link:
        link(source, output)
    assert save(source, output) == save(output, source) == 2
    assert "the file that is being read" in capsys.readouterr().err
    assert source.read_bytes() == before


def test_nor_as_standard_input(source):
    with source.open() as stdin:
        command = [sys.executable, "-m", "roughrs", "reduce", "-", "--output", source]
        assert b"the file that is being read" in subprocess.run(command, stdin=stdin, capture_output=True).stderr


@pytest.mark.parametrize("name", ["out.doc", "absent/out.csv"])
def test_a_bad_destination_is_refused_before_reading(source, name, capsys):
    assert save(source, source.parent / name) == 2
    assert capsys.readouterr().err.startswith("roughrs: error: --output")


def test_a_failure_leaves_the_old_file_and_nothing_else(source, monkeypatch):
    def rows(columns):
        yield ["a"]
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "_rows", rows)
    (output := source.with_name("out.csv")).write_text("old")
    assert save(source, output) == 130
    assert (output.read_text(), sorted(source.parent.iterdir())) == ("old", [source, output])


def test_a_csv_is_reduced_without_pandas(source):
    code = "import sys; from roughrs._cli import main; sys.exit(main(sys.argv[1:]) or 'pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, "reduce", source], capture_output=True).returncode == 0
