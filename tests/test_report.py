"""`roughrs report`, as its reader meets it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from roughrs._cli import main
from roughrs._report import findings

LOANS = Path(__file__).parents[1] / "examples/loans.csv"
MARKUP = ["<script>document.title=1</script>", "</svg><u>$a_1$ &amp; {{ 7*7 }}", "纹理"]


class Page(HTMLParser):
    """The text of each section and of the pictures, and every tag."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.drawn, self._parts, self._id = html, [], [], defaultdict(str), None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._id = dict(attrs)["id"] if tag == "section" else self._id
        self._parts[self._id] += " " * (tag in ("td", "th", "li", "br", "text"))

    def handle_data(self, data):
        self._parts[self._id] += data
        self.drawn += [data] * (self.tags[-1:] == ["text"])

    def __getitem__(self, section):
        return " ".join(self._parts[section].split())


@pytest.fixture(autouse=True)
def _quickly_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(findings, "_TREES", 5)


def report(table, *options):
    if isinstance(table, pd.DataFrame):
        table.to_csv("table.csv", index=False)
    elif isinstance(table, str):
        Path("table.csv").write_text(table, encoding="utf-8")
    assert main(["report", str(table) if isinstance(table, Path) else "table.csv", "-o", "page.html", *options]) == 0
    return Page(Path("page.html").read_text(encoding="utf-8"))


def with_markup():
    rows = [(f"<i>{a}</i>", "pq"[b], "清模"[c], "是否"[a ^ b ^ c]) for a, b, c in np.ndindex(2, 2, 2)]
    return pd.DataFrame([*rows, (*rows[0][:3], "<u>odd</u>")], columns=[*MARKUP, "<i>好瓜</i>"])


def test_the_page_agrees_with_the_library():
    page, table = report(LOANS), rr.read_table(LOANS)
    assert "3 of the 7 columns are enough" in page["summary"]
    assert ", ".join(rr.reduce(table).attributes) in page["summary"]
    assert "age measurements 30 1" in page["read"]
    assert "Left out 'id'" in page["read"]
    assert f"stand in for {', '.join(rr.core(table))}." in page["alternatives"]
    assert all(", ".join(reduct) in page["alternatives"] for reduct in rr.all_reducts(table))
    assert "decline 32 32 0 approve 28 28 0" in page["regions"]
    poor = pd.read_csv(LOANS).query("credit_history == 'poor'")
    assert f"credit_history is poor decline {sum(poor.decision == 'decline')} of {len(poor)}" in page["rules"]
    assert {"53.3%", "+ income"} <= set(page.drawn)
    assert page.tags.count("svg") == 3
    assert not re.search(r'(src|href)="(?!#)|url\((?!#)|@import', page.html)
    ids = re.findall(r' id="([^"]*)"', page.html)
    assert len(ids) == len(set(ids))


def test_the_command_repeats_the_page():
    name = "my 'own' $(table) <b>.csv"
    Path(name).write_text("a b,c,d\nx,p,1\ny,p,2\n")
    assert main(["report", name, "--include", "a b"]) == 0
    path = Path("my 'own' $(table) <b>-report.html")
    first = path.read_text(encoding="utf-8")
    path.unlink()
    command = shlex.split(Page(first)["command"].removeprefix("To repeat this").partition("Made by")[0])
    assert command == ["roughrs", "report", name, "--include", "a b"]
    assert main(command[1:]) == 0
    assert path.read_text(encoding="utf-8") == first


def check_names_stay_text(page):
    assert not {"script", "u", "i"} & set(page.tags)
    assert all(name in page["summary"] for name in MARKUP)
    assert {"+ 纹理", f"+ {MARKUP[1]}", "<u>odd</u>", "是"} <= set(page.drawn)
    assert "line 2 是 <i>0</i>" in page["conflicts"]


def test_markup_stays_text():
    check_names_stay_text(report(with_markup()))


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium is on the PATH")
def test_in_a_browser(tmp_path):
    with_markup().to_csv("西瓜.csv", index=False, encoding="gbk")
    report(Path("西瓜.csv"), "--encoding", "gbk")
    options = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --dump-dom".split()
    offline = ["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", *options, *offline, f"--user-data-dir={tmp_path}/profile", (tmp_path / "page.html").as_uri()]
    page = Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)
    check_names_stay_text(page)
    assert "<title>Which columns matter in 西瓜.csv</title>" in page.html


def test_a_cut_group_still_shows_its_contradiction():
    page = report("a,d\n" + "x,yes\n" * 6 + "y,no\nx,no\n")
    assert "7 rows (87.5%)" in page["conflicts"]
    assert "line 2 yes x line 3 yes x line 4 yes x line 9 no x and 3 more" in page["conflicts"]
    assert "yes 6 0 6 no 2 1 1" in page["regions"]


def test_columns_are_chosen_without_the_rows_that_they_are_tested_on(monkeypatch):
    sizes = []
    monkeypatch.setattr(findings, "reduce", lambda part, **search: sizes.append(len(part)) or rr.reduce(part, **search))
    report(LOANS)
    assert sizes == [48] * 5


def test_nothing_learns_from_an_excluded_column():
    frame = pd.DataFrame({"a": list("xy") * 20, "leak": list("ppqq") * 10, "d": list("uuvv") * 10})
    page = report(frame, "--exclude", "leak")
    assert "No column was chosen" in page["summary"]
    assert "does not show that the choice holds" in page["summary"]
    assert "100% with all columns" not in page["summary"]
    assert "40 rows (100%)" in page["conflicts"]


@pytest.mark.parametrize(
    ("table", "options", "section", "words"),
    [
        ("a,d\nx,1\ny,1\n", "", "summary", "because all rows are in one class"),
        ("a,d\nx,1\nx,2\n", "", "rules", "no column was chosen"),
        ("a,b\nx,p\ny,p\ny,p\n", "--no-decision", "conflicts", "line 3 y p line 4 y p"),
        ("a,d\n" + "x,u\ny,v\n" * 6 + "z,rare\n", "", "accuracy", "fewer than 5 rows of rare,"),
        ("1,5,a\n2,5,b\n1,6,a\n", "--no-header", "rules", "column 1 is 1 a 2 of 2"),
        ("a,d,e\nx,1,p\ny,2,p\n", "--decision d,e", "read", "d and e, which has 2 values: 1 / p, 2 / p"),
        ("a,w,d\nx,3,u\ny,1,v\n", "--weights w", "rules", "a is x u 3 of 3"),
        ("a,d\n0.1,u\n0.1,v\n0.9,v\n", "--relation fuzzy", "conflicts", "2 rows (66.7%) are the same"),
        ("a,d\nx,u\nx,v\ny,v\n", "--losses 6,3,1 --positive u", "regions", "accepts 0 rows, defers 2 and rejects 1"),
        ("a,b,d\nx,p,1\nx,q,2\ny,p,2\n", "--max-size 1", "summary", "too few"),
    ],
)
def test_unusual_tables(table, options, section, words):
    assert words in report(table, *options.split())[section]


def test_a_large_table_says_what_was_cut(monkeypatch):
    for bound, value in {"_TRIAL_ROWS": 100, "_RULE_ROWS": 200, "_EXACT_STEPS": 1000, "_CORE_WORK": 1000}.items():
        monkeypatch.setattr(findings, bound, value)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 2, (300, 60))).add_prefix("c")
    page = report(pd.concat([frame, frame]).assign(d=random.integers(0, 30, 600)))
    assert "Only 40 of the 60 columns" in page["read"]
    assert page["alternatives"].count("would take long") == 2
    assert "Only the 12 commonest of the 30" in page["regions"]
    assert "Only the first 6 groups" in page["conflicts"]
    assert "only 100 rows" in page["accuracy"]
    assert len(page.html) < 100_000


@pytest.mark.parametrize(
    ("output", "words"),
    [("table.csv", "being read"), ("link.html", "being read"), ("other.csv", ".html"), ("no/page.html", "folder")],
)
def test_bad_outputs_are_refused_at_once(output, words, capsys):
    shutil.copy(LOANS, "table.csv")
    os.link("table.csv", "link.html")
    assert main(["report", "table.csv", "--output", output]) == 2
    assert words in capsys.readouterr().err.splitlines()[0]
    assert Path("table.csv").read_bytes() == LOANS.read_bytes()


def test_a_failed_write_keeps_the_old_page(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("table.csv").write_text("a,d\nx,1\n")
    Path("table-report.html").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert main(["report", "table.csv"]) == 2
    assert Path("table-report.html").read_text() == "old"
    assert sorted(os.listdir()) == ["table-report.html", "table.csv"]


@pytest.mark.parametrize("library", ["jinja2", "matplotlib", "sklearn"])
def test_a_missing_extra_says_what_to_install(library, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, library, None)
    assert main(["report", str(LOANS)]) == 2
    assert capsys.readouterr().err == f'roughrs: error: roughrs report needs {library}: pip install "roughrs[report]"\n'
