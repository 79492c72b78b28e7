"""Every format gives the table that was saved in it, or a message."""

import datetime
import gzip
import io
import random
import warnings

import h5py
import numpy as np
import pandas as pd
import pytest
import roughrs as rr
import scipy.io
import scipy.sparse
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

NAMES = ["colour", "weight", "legs", "kind"]
ROWS = [[["red", "blue", "grey"][i % 3], i * 1.25 + 0.5, i % 4, "ab"[i // 3 % 2]] for i in range(12)]
ROWS[4][1] = ROWS[7][0] = None
X, Y = np.arange(36).reshape(12, 3) % 5 / 2, np.arange(12) % 2 + 1


def read(content, *decision, **options):
    return rr.read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), *decision, **options)


def cells(table):
    frame = table.to_frame().astype(object)
    return frame.where(frame.notna(), None).to_numpy().tolist()


def lines(rows, delimiter, missing, spell=str):
    return "".join(delimiter.join(missing if cell is None else spell(cell) for cell in row) + "\n" for row in rows)


def is_numeric(rows):
    return [not any(isinstance(cell, str) for cell in column) for column in zip(*rows, strict=True)]


def weka(cell):
    if not isinstance(cell, str):
        return repr(cell)
    return "'{}'".format(cell.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n"))


def arff_header(names, rows):
    text = "% A comment\n@RELATION r\n\n"
    for name, column, numeric in zip(names, zip(*rows, strict=True), is_numeric(rows), strict=True):
        kind = "REAL" if numeric else f"{{{', '.join(map(weka, sorted(set(column) - {None})))}}}"
        text += f"@attribute {weka(name)} {kind}\n"
    return text


def arff(names, rows):
    return arff_header(names, rows) + "@data\n% Another\n" + lines(rows, ", ", "?", weka)


def sparse_arff(names, rows):
    zeros = [
        0 if n else min(set(column) - {None})
        for n, column in zip(is_numeric(rows), zip(*rows, strict=True), strict=True)
    ]
    pairs = ([f"{i} {'?' if c is None else weka(c)}" for i, c in enumerate(row) if c != zeros[i]] for row in rows)
    return arff_header(names, rows) + "@data\n" + "".join(f"{{{', '.join(row)}}}\n" for row in pairs)


def keel(names, rows):
    roles = f"@inputs {', '.join(names[:-1])}\n@outputs {names[-1]}\n@data\n"
    return arff_header(names, rows).replace("REAL", "real [0, 9]") + roles + lines(rows, ", ", "<null>")


def rses(names, rows):
    kinds = "".join(f" {a} {'numeric 2' if n else 'symbolic'}\n" for a, n in zip(names, is_numeric(rows), strict=True))
    return f'TABLE "t"\nATTRIBUTES {len(names)}\n{kinds}OBJECTS {len(rows)}\n' + lines(rows, " ", "MISSING")


def rseslib(names, rows):
    kinds = "\n".join(f"{a}\t{'numeric' if n else 'nominal'}" for a, n in zip(names, is_numeric(rows), strict=True))
    return f"\\beginheader\nmissing_value ~\n{kinds}, dec\n\\endheader\n# Rows\n" + lines(rows, ",", "~")


def lers(names, rows):
    return f"! Note\n< {'a ' * (len(names) - 1)}d >\n[ {' '.join(names)} ]\n" + lines(rows, " ", "*")


def workbook(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return file.getvalue()


def parquet(names, rows):
    return pd.DataFrame(rows, columns=names, index=[f"r{i}" for i in range(len(rows))]).to_parquet()


def matlab(**variables):
    scipy.io.savemat(file := io.BytesIO(), variables)
    return file.getvalue()


def matlab_hdf5(**variables):
    with h5py.File(file := io.BytesIO(), "w", userblock_size=512) as hdf5:
        for name, array in variables.items():
            hdf5[name] = np.atleast_2d(array).T
    return b"MATLAB 7.3 MAT-file".ljust(512) + file.getvalue()[512:]


TEXT_WRITERS = [arff, sparse_arff, keel, rses, rseslib, lers]
WRITERS = {writer.__name__: writer for writer in [*TEXT_WRITERS, parquet]} | {
    "xlsx": lambda names, rows: workbook(data=[["Title"], [], names, *rows]),
    "gzip": lambda names, rows: gzip.compress(arff(names, rows).encode()),
    "utf-16": lambda names, rows: arff(names, rows).replace("\n", "\r\n").encode("utf-16"),
}


def tables(words):
    numbers = st.integers(-9, 9) | st.floats(-1e6, 1e6) | st.none()
    row = st.tuples(words | st.none(), numbers, words).map(list)
    return st.lists(row, min_size=1, max_size=6).map(lambda rows: [["first", 1.5, "first"], *rows])


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_gives_the_table_and_reduct_of_the_csv(form):
    table, expected = read(WRITERS[form](NAMES, ROWS)), read(lines([NAMES, *ROWS], ",", ""))
    assert (cells(table), table.kinds, table.decision) == (ROWS, expected.kinds, "kind")
    assert rr.reduce(table).attributes == rr.reduce(expected).attributes


@pytest.mark.parametrize("writer", TEXT_WRITERS)
@given(rows=tables(st.text("xyé漢_-.", max_size=18).map("w{}".format)))
def test_what_is_written_comes_back(writer, rows):
    assert cells(read(writer(["p", "q", "r"], rows))) == rows


@pytest.mark.parametrize("writer", [arff, sparse_arff])
@given(rows=tables(st.text("xX ,'\"\\%{}\n", max_size=9).map("w{}w".format)))
def test_arff_quoting_comes_back(writer, rows):
    table = read(writer(["it's a", "b, %", "c"], rows))
    assert (cells(table), table.attributes) == (rows, ("it's a", "b, %"))


@pytest.mark.parametrize("form", [*WRITERS, "matlab"])
def test_damaged_files_give_a_table_or_a_message(form):
    whole = matlab(X=X, Y=Y) if form == "matlab" else WRITERS[form](NAMES, ROWS)
    whole, rng, refused = whole.encode() if isinstance(whole, str) else whole, random.Random(0), 0
    for _ in range(60):
        at = rng.randrange(len(whole))
        patch = bytes(rng.choices(b"{}'\"\\,% \n@[]<>!#?09\xff", k=rng.randrange(3)))
        content = whole[:at] if form == "matlab" or rng.random() < 0.2 else whole[:at] + patch + whole[at + 1 :]
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                assert len(read(content).to_frame()) > 0
        except ValueError as error:
            assert type(error) is ValueError  # noqa: PT017
            refused += 1
    assert refused > 0


@pytest.mark.parametrize("writer", TEXT_WRITERS)
def test_a_cut_off_row_is_refused_with_its_line(writer):
    content = writer(NAMES, ROWS)
    with pytest.raises(ValueError, match=f"line {len(content.splitlines())} "):
        read(content[:-8])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (arff(NAMES, ROWS) + "pink,1,2,a\n", {}, "line 22 has 'pink' for 'colour'"),
        (arff(NAMES, ROWS) + "red,heavy,2,a\n", {}, "line 22 has 'heavy' for 'weight'.*numbers"),
        (arff(NAMES, ROWS) + "{2 1, 1 1}\n", {}, "line 22 is no whole sparse row"),
        (arff(NAMES, ROWS) + "'red,1,2,a\nred',1,2,a\n", {}, "line 22 opens a quote"),
        ("Stray\n" + arff(NAMES, ROWS), {}, "line 1 should be @attribute"),
        (arff_header(NAMES, ROWS), {}, "ends at line 7, before its @data"),
        ("@relation r\n@attribute bag relational\n", {}, "line 2 should be an attribute"),
        (rses(NAMES, ROWS).replace("OBJECTS 12", "OBJECTS 13"), {}, "promises 13 rows.*line 19"),
        (lers(NAMES, ROWS).replace("a d", "d"), {}, "line 3 should be the end of 3 names"),
        (arff(NAMES, ROWS), {"sheet": "x"}, "`sheet` does not apply"),
        (workbook(data=[NAMES, *ROWS]), {"sheet": "x"}, "`sheet` cannot be 'x'.*'data'"),
        (workbook(data=[]), {}, "is empty"),
        (matlab(X=X, Y=Y, Z=Y), {}, r"`variables`.*X \(12 x 3\)"),
        (matlab(X=X, Y=Y[:-1]), {}, "no variable has a label for each row"),
        (matlab(train=X, test=X[:5]), {}, "`variables`"),
        (matlab(X=X, Y=Y), {"variables": ["X", "y"]}, "`variables` cannot be"),
    ],
    ids=lambda value: "file" if len(value) > 45 else None,
)
def test_what_contradicts_its_format_is_refused(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_declared_kinds_and_roles_are_respected():
    content = (
        "@relation r\n@attribute c {2,1}\n@attribute n {10,200}\n@attribute x real\n@attribute w {low,Low}\n"
        "@attribute t date 'dd/MM/yyyy'\n@inputs n, w, t\n@outputs c\n@data\n1,10,5,low,01/02/2020\n2,200,6,Low,?\n"
    )
    table = read(content)
    assert (table.kinds, table.classes) == ({"n": "nominal", "w": "nominal", "t": "continuous"}, ("2", "1"))
    assert cells(table) == [["10", "low", pd.Timestamp("2020-02-01"), "1"], ["200", "Low", None, "2"]]
    assert read(content, "w", numeric=["n", "x"]).kinds == {
        "c": "nominal",
        "n": "continuous",
        "x": "continuous",
        "t": "continuous",
    }
    assert cells(read("< x d\n a >\n[ id\n class size ]\n1 yes\n big ! Note\n2 no small")) == [
        ["big", "yes"],
        ["small", "no"],
    ]


def test_a_csv_with_bracketed_names_is_no_lers():
    assert read("[a],[b]\n1,x\n2,y\n").attributes == ("[a]",)


def test_sheets_are_chosen_and_keep_their_types():
    rows = [[datetime.date(2020, 1, 2), True, 0.1 + 0.7, "a\nb"], [datetime.date(2021, 3, 4), False, 1.234, "c"]]
    content = workbook(
        empty=[],
        notes=[["Read me"], ["first"]],
        first=[NAMES, *ROWS],
        second=[[None, "d", "t", 2019, "y"], *([None, *r] for r in rows)],
    )
    assert "Read the sheet 'first'" in read(content).notes[0]
    for sheet in ("second", 4):
        table = read(content, sheet=sheet)
        assert table.attributes == ("d", "t", "2019")
        assert cells(table)[1] == [pd.Timestamp("2021-03-04"), False, 1.234, "c"]


def test_a_cell_merged_down_a_column_counts_in_each_row():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 1, ["class", "p", "q", "p"])
        sheet.write_column(0, 0, ["town", "Oslo"])
        sheet.merge_range(2, 0, 3, 0, "Rome")
    assert cells(read(file.getvalue())) == [["Oslo", "p"], ["Rome", "q"], ["Rome", "p"]]


@pytest.mark.parametrize(
    "content",
    [
        matlab(X=X, Y=Y),
        matlab(fea=X.T, gnd=Y[:, None], names=np.array(["p", "q"], dtype=object)),
        matlab(X=scipy.sparse.csc_array(X), Y=Y.astype(float)),
        matlab(inputs=X.T, targets=np.eye(2)[Y - 1].T),
        matlab(data={"X": X, "y": Y}),
        matlab(data=np.column_stack([X, Y])),
        matlab(data=np.column_stack([X, Y]).astype(object)),
        matlab(X=X, Y=Y.astype(str).astype(object)),
        matlab_hdf5(X=X, Y=Y),
    ],
    ids=["pair", "across", "sparse", "indicators", "struct", "matrix", "cells", "text labels", "7.3"],
)
def test_the_usual_layouts_of_matlab(content):
    assert cells(read(content)) == np.column_stack([X, Y]).tolist()


def test_variables_settle_a_matlab_file():
    assert read(matlab(X=X, Y=Y, Z=Y * 2), variables=["X", "Z"]).classes == (2, 4)


def test_public_files_read_as_expected(datasets):
    for name, expected in pd.read_csv(datasets / "formats/expected.csv", index_col="file").iterrows():
        must_be_named = expected.decision_is_last == "no" and expected.decision.isdecimal()
        table = rr.read_table(datasets / "formats" / name, *[0] * must_be_named, identifiers="keep")
        found = (len(table), len(table.attributes), str(table.decision), len(table.classes))
        assert found == (expected.rows, expected.attributes, expected.decision, expected.classes), name
        assert table.to_frame().isna().sum().sum() == expected.missing_cells, name
