"""Files as people save them read like clean ones, or are refused with the cause."""

import csv
import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from hypothesis import assume, given
from hypothesis import strategies as st

HEADER = ["colour", "weight", "legs", "tame", "kind"]
ROWS = [
    [["red", "dark blue", "grey"][i % 3], f"{i * 1.25 + 0.5}", str(i % 4), ["true", "false"][i % 2], "ab"[i // 3 % 2]]
    for i in range(12)
]


def saved(rows, delimiter=",", end="\n", cell="{}"):
    return "".join(delimiter.join(map(cell.format, row)) + end for row in rows)


def read(content, *decision, **options):
    return rr.read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), *decision, **options)


CLEAN, BODY = saved([HEADER, *ROWS]), saved(ROWS)
SAME_TABLE = {
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]},
    "gzip": gzip.compress(CLEAN.encode()),
    "runs of spaces": saved([HEADER, *ROWS], " ", cell="{:>12}").replace("dark blue", '"dark blue"'),
    "spaces and decimal commas": saved([HEADER, *ROWS], " ").replace("dark blue", '"dark blue"').replace(".", ","),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "tab": CLEAN.replace(",", "\t"),
    "pipe": CLEAN.replace(",", "|"),
    "semicolon": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": saved([HEADER, *ROWS], cell='"{}"').replace(".", ","),
    "excel hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "title": "Animals\n\n" + CLEAN,
    "title with commas": "Animals, by kind, 2024, final\n" + CLEAN,
    "padded title": "Animals,,,,\nSaved:,2024,,,\n,,,,\n" + CLEAN,
    "comments": "# one\n# a, b, c, d, e\n" + CLEAN,
    "header as comment": "# " + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n"),
    "trailing delimiters": CLEAN.replace("\n", ",,\n"),
    "trailing delimiter in header": saved([HEADER], end=",\n") + BODY,
    "trailing delimiter in rows": saved([HEADER]) + saved(ROWS, end=",\n"),
    "empty columns": saved([["", row[0], "", *row[1:]] for row in [HEADER, *ROWS]]),
    "saved index": saved([["", *HEADER], *([i, *row] for i, row in enumerate(ROWS))]),
    "row names": saved([HEADER, *([f"r{i}", *row] for i, row in enumerate(ROWS))]),
    "repeated header": saved([HEADER, *ROWS[:5], HEADER, *ROWS[5:], HEADER]),
    "comma and space": CLEAN.replace(",", ", "),
    "padded": saved([HEADER, *ROWS], cell="{:^12}"),
    "padded quotes": saved([HEADER, *ROWS], cell=' "{}" '),
    "capital booleans": CLEAN.replace("true", "TRUE").replace("false", "False"),
}


def test_a_clean_file_reads_as_pandas_reads_it(tmp_path):
    path = tmp_path / "animals.csv"
    path.write_text(CLEAN)
    expected = rr.Table(pd.read_csv(path), "kind").to_frame()
    for file in (path, str(path), io.StringIO(CLEAN)):
        table = pickle.loads(pickle.dumps(rr.read_table(file)))
        pd.testing.assert_frame_equal(table.to_frame(), expected)
        assert table.notes == ()


@pytest.mark.parametrize("form", SAME_TABLE)
def test_other_ways_to_save_it_give_the_same_table(form):
    pd.testing.assert_frame_equal(read(SAME_TABLE[form]).to_frame(), read(CLEAN).to_frame())


@pytest.mark.parametrize(
    "content", [BODY, "Animals\n" + BODY, BODY.replace(",", ";").replace(".", ","), BODY.replace("\n", ",\n")]
)
def test_columns_without_a_header_are_numbered(content):
    table = read(content)
    assert table.to_frame().to_numpy().tolist() == read(CLEAN).to_frame().to_numpy().tolist()
    assert (table.attributes, table.decision) == ((0, 1, 2, 3), 4)
    assert any("`header=True`" in note for note in table.notes)


@pytest.mark.parametrize(
    ("content", "attributes", "rows"),
    [
        ("y,n,a\nn,n,b\ny,y,a\nn,y,b\n", (0, 1), 4),
        ("Y,N,A\nn,n,b\ny,y,a\nn,y,b\n", (0, 1), 4),
        ("RED,BIG,YES\n" + "red,big,no\nblue,small,yes\n" * 3, (0, 1), 7),
        ("A,B,C\na,b,c\nb,a,a\na,a,c\n", ("A", "B"), 3),
        ("p,q,r\nn,n,b\ny,y,a\nn,y,b\n", ("p", "q"), 3),
        ("0,1,2\n5,7,1\n6,8,0\n", ("0", "1"), 2),
        ("2019,2020,class\n5,7,a\n6,8,b\n", ("2019", "2020"), 2),
        ("1,,,a\n2,3,4,b\n1,3,5,a\n", (0, 1, 2), 3),
    ],
)
def test_a_header_is_told_from_values(content, attributes, rows):
    table = read(content)
    assert (table.attributes, len(table)) == (attributes, rows)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [(["größe", "été"], "cp1252"), (["颜色", "青绿"], "gbk"), (["цвет", "красный"], "cp1251")],
)
def test_code_pages_are_found_and_noted(words, encoding):
    table = read(CLEAN.replace("colour", words[0]).replace("red", words[1]).encode(encoding))
    assert table.to_frame()[words[0]][0] == words[1]
    assert "`encoding`" in table.notes[0]


def test_options_override_the_guesses():
    content = "x,y,z\n1,234:ł:1\n2,500:b:2\n".encode("cp1250")
    table = read(content, delimiter=":", header=False, encoding="cp1250", decimal=",", skip_rows=1)
    assert table.to_frame().to_numpy().tolist() == [[1.234, "ł", 1], [2.5, "b", 2]]
    assert read("1,2\n1,2.0\n2,1\n", header=True).attributes == ("1",)


@pytest.mark.parametrize(("delimiter", "value"), [(";", 1.234), ("\t", 1234)])
def test_a_comma_that_could_mean_either_is_noted(delimiter, value):
    table = read(saved([["a", "class"], ["1,234", "x"], ["2,500", "y"]], delimiter))
    assert table.to_frame()["a"][0] == value
    assert f"Read '1,234' as {value}" in table.notes[0]


def test_a_column_of_doubtful_commas_among_decimal_ones_is_noted():
    assert "Read '1,065' as 1.065" in read("a;b;class\n1,5;1,065;x\n2,125;735;y\n").notes[1]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("a,b\n", {}, "no rows below its header"),
        ("a:b\n1:2\n", {}, "only one column.*`delimiter`"),
        ("a,a,b\n1,2,3\n", {}, "more than one column is called 'a'"),
        (CLEAN + "red,1\n", {}, "line 14 has 2 cells"),
        ("Title\n\n" + CLEAN + "a,b,c,d,e,f\n", {}, "line 16 has 6 cells"),
        (CLEAN + 'red,1,2,true,"a\n' + BODY, {}, "line 14 opens a quote"),
        ("a,b\n" + BODY, {}, "line 1 has 2 names.*`skip_rows`"),
        (bytes(range(256)) * 4, {}, "not text"),
        (b"PK\x03\x04\x14\0", {}, "Excel"),
        (b"PAR1\x15\0", {}, "Parquet"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-20], {}, "gzip"),
        (b"a,b\n\xe9,1\n", {"encoding": "utf-8"}, "line 2 is not valid utf-8"),
        (CLEAN, {"encoding": "klingon"}, "`encoding`"),
        (CLEAN, {"delimiter": "::"}, "`delimiter`"),
        (CLEAN, {"decimal": ";"}, "`decimal`"),
        (CLEAN, {"skip_rows": -1}, "`skip_rows`"),
        (CLEAN, {"skip_rows": 10**30}, "`skip_rows`"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(IsADirectoryError, match="folder"):
        rr.read_table(tmp_path)
    with pytest.raises(TypeError, match="path or an open file"):
        rr.read_table([[1, 2]])
    with pytest.raises(TypeError, match="`header`"):
        read(CLEAN, header=0)


def test_the_default_decision():
    with pytest.warns(UserWarning, match="'Label'.*'kind'"):
        assert read(CLEAN.replace("tame", "Label")).decision == "Label"
    assert read(CLEAN.replace("tame", "label").replace("legs", "class")).decision == "kind"
    assert read(CLEAN, ignore="kind").decision == "tame"
    assert read(CLEAN, "legs").decision == "legs"
    assert read(CLEAN, None).attributes == tuple(HEADER)


@pytest.mark.parametrize("last", ["{}.5", "name {}"])
def test_a_last_column_that_is_no_class_names_those_that_could_be(last):
    content = saved([["kind", "size", "last"], *([i % 2, i * 0.3, last.format(i)] for i in range(40))])
    with pytest.raises(ValueError, match=r"'last'.*could be the decision: 'kind'$"):
        read(content)


def test_a_last_column_that_is_often_missing_is_doubted():
    with pytest.warns(UserWarning, match="2 rows"):
        table = read("party,vote\n" + "left,y\nright,n\nleft,?\n" * 2)
    assert table.notes[-1] == "Columns that could be the decision: 'party'."


@pytest.mark.parametrize("place", [0, 150])
@pytest.mark.parametrize("odd", ["", " ? ", "NA", "-9", "lost", "$7", "1e3", "0.25", "9007199254740993"])
@pytest.mark.parametrize("spelling", ["{}", " {}.5"])
def test_long_columns_of_numbers_read_as_their_text_does(spelling, odd, place):
    cells = [spelling.format(37 * i - 500) for i in range(200)]
    cells[place] = odd
    frame = pd.DataFrame({"x": cells, "class": np.arange(200) % 2})
    table = read(frame.to_csv(index=False), missing_values=["lost", -9])
    pd.testing.assert_frame_equal(table.to_frame(), rr.Table(frame, "class", missing_values=["lost", -9]).to_frame())


@given(st.lists(st.from_regex(r"-?[0-9]{0,9}\.[0-9]{1,9}(e-?[0-9])?", fullmatch=True), min_size=1))
def test_fractions_are_read_to_the_last_bit(cells):
    cells = [f"{i}.5" for i in range(70)] + cells
    table = read(saved([["x", "class"], *([cell, "a"] for cell in cells)]))
    assert table.to_frame()["x"].tolist() == list(map(float, cells))


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_file_that_is_read_in_pieces(n_jobs):
    rows = np.arange(90_000)
    frame = pd.DataFrame(
        {"late": np.maximum(rows - 70_000, 0) / 4, "words": ["w" * 60 + str(i // 20_000) for i in rows]}
    )
    content = frame.to_csv(index=False)
    pd.testing.assert_frame_equal(read(content, n_jobs=n_jobs).to_frame(), frame, check_dtype=False)
    with pytest.raises(ValueError, match="line 90002 has 1 cell "):
        read(content + "short\n" + content + "short\n", n_jobs=n_jobs)


def test_categories_keep_their_spelling_however_many_they_are():
    codes = [f"{i:03}" for i in range(100)] + ["7"]
    table = read(saved([["code", "class"], *([code, "a"] for code in codes)]), categorical="code")
    assert table.to_frame()["code"].tolist() == codes


@given(
    st.lists(st.lists(st.text('xy ,;"\n|é', max_size=5).map("w{}w".format), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_writes_comes_back(rows, delimiter):
    cells = {cell for row in rows for cell in row}
    assume(len({tuple(cell.split()) for cell in cells}) == len(cells))  # Those that differ in spacing are merged.
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["a", "b", "c"], *rows])
    table = read(file.getvalue(), None, delimiter=delimiter, header=True, encoding="utf-8", identifiers="keep")
    assert table.to_frame().to_numpy().tolist() == rows


@given(st.text('a1.,,;"\n\n\r #\t', max_size=40).map(str.encode) | st.binary(max_size=40))
def test_any_bytes_give_a_table_or_a_message(content):
    try:
        outcome = repr(read(content, None))
    except ValueError as error:
        outcome = str(error)
    assert " " in outcome


@given(st.text(st.characters(min_codepoint=0xC0, categories=["L", "S"]), min_size=1, max_size=3), st.integers(1, 4))
def test_valid_utf8_is_never_taken_for_another_encoding(letters, rows):
    table = read(f"a,class\nx{letters},p\n" + "y,q\n" * rows, header=True)
    assert (table.to_frame()["a"][0], table.notes) == (f"x{letters}", ())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["high", "High", "high", "HIGH "], ["high"] * 4),
        (["No", "no", "No", "yes"], ["No", "No", "No", "yes"]),
        (["don't", "don\u2019t", "don't"], ["don't"] * 3),
        (["a b", "a\u00a0 b", "a b", " a b"], ["a b"] * 4),
        (["McKay", "MCKAY", "McKay"], ["McKay"] * 3),
        (["Aa", "aa", "AA"], None),
        (["AABB", "aabb", "Aabb"], None),
        (["a", "A", "b"], None),
        (["mW", "MW"], None),
        (["Mbps", "MBps"], None),
    ],
)
def test_lookalikes_merge_unless_case_has_meaning_and_are_reported(cells, expected):
    for order in (1, -1):
        table = read(saved([["x", "class"], *([cell, "p"] for cell in cells[::order])]))
        assert table.to_frame()["x"].tolist()[::order] == (expected or cells)
        assert table.notes[0].startswith("Read" if expected else "Kept apart")


def test_options_settle_lookalikes():
    content = "x,class\nlost,a\nlost,b\nLost,a\nfound,b\n"
    assert read(content, categorical="x").to_frame()["x"].nunique() == 3
    assert read(content, missing_values="Lost").to_frame()["x"].isna().tolist() == [True, True, True, False]


@pytest.mark.parametrize("others", [["1.0"], ["0.5"], [f"{i}.0" for i in range(100)]])
@pytest.mark.parametrize("ending", ["", ".0"])
def test_large_integers_stay_apart_beside_fractions(others, ending):
    cells = [*others, f"{2**53}{ending}", f"{2**53 + 1}{ending}"]
    table = read(saved([["x", "class"], *([cell, "p"] for cell in cells)]), identifiers="keep")
    assert table.to_frame()["x"].nunique() == len(cells)
    assert rr.Table([[0.5], [2**53], [2**53 + 1]], None).to_frame()[0].nunique() == 3


def test_a_file_cut_within_its_last_cell_is_refused():
    content = "x,class\n" + "1,benign\n2,malignant\n" * 10
    with pytest.raises(ValueError, match=r"line 21 looks cut off.*'malig'"):
        read(content[:-5])
    assert len(read(content[:-5] + "\n").classes) == 3


@pytest.mark.parametrize("first", ["nail", '5" nail'])
def test_quoted_line_ends_survive_reading_in_pieces(first):
    cells = [f'{"w" * 40}\n{i % 7},\n"{"v" * 40}' for i in range(110_000)]
    content = f"x,class\n{first},a\n" + "".join('"{}",b\n'.format(cell.replace('"', '""')) for cell in cells)
    assert read(content, n_jobs=2).to_frame()["x"].tolist() == [first, *cells]
    with pytest.raises(ValueError, match="line 330003 has 1 cell"):
        read(content + "short\n", n_jobs=2)


def test_public_tables_reduce_as_they_do_through_pandas(datasets):
    paths = sorted((datasets / "data").glob("*.csv"))
    assert paths
    for path in paths:
        frame, table = pd.read_csv(path, keep_default_na=False), rr.read_table(path)
        expected = rr.Table(frame, table.decision)
        assert (table.kinds, len(table)) == (expected.kinds, len(frame)), path.name
        assert rr.reduce(table).attributes == rr.reduce(expected).attributes, path.name


@given(
    st.lists(st.lists(st.text('x ,"\n', max_size=4) | st.just("y" * 70), min_size=3, max_size=3), min_size=1),
    st.booleans(),
)
def test_long_lines_are_split_as_the_csv_module_splits_them(rows, quotes_all):
    rows = [["a", *row] for row in rows] * 5
    csv.writer(file := io.StringIO(), quoting=int(quotes_all), lineterminator="\n").writerows(rows)
    columns, _ = rr._core.read_delimited(file.getvalue().encode(), (44, None, False, None, False), 46, 0, [True] * 4, 1)
    assert [[labels[codes[i]] for codes, labels in columns] for i in range(len(rows))] == rows
