"""`roughrs batch`, and above all what it does with an output that exists."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from roughrs._cli import main, table_options
from test_formats import NAMES, ROWS, WRITERS

XOR = "a,b,c,class\n0,0,1,x\n0,1,1,y\n1,0,1,y\n1,1,1,x\n"
OUT = Path("in/out.txt")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    for name in ("one.csv", "deep/two.CSV", ".hidden.csv", "README.md"):
        Path("in", name).write_text(XOR)


def batch(*options):
    return main(["batch", "in", "--output", str(OUT), *options])


def lines(text=None):
    return [json.loads(line) for line in (OUT.read_text() if text is None else text).splitlines()]


def test_lines_hold_what_reduce_prints(capsys):
    options = ["--radius", "0.2", "--exclude", "3", "--measure", "gini"]
    main(["reduce", "in/one.csv", "--json", *options])
    expected = json.loads(capsys.readouterr().out)
    assert main(["batch", "in", "./in/one.csv", *options]) == 0
    out, err = capsys.readouterr()
    assert sorted(Path(line["file"]).name for line in lines(out)) == ["one.csv", "two.CSV"]
    assert all(line | expected | {"error": None} == line for line in lines(out))
    assert "Passed over 1 file" in err


def test_a_model_may_name_a_class():
    assert batch("--losses", "1,3", "--positive", "x", "--combine", "min") == 0
    assert {line["measure"] for line in lines()} == {"cost"}


def test_failures_get_lines_and_are_tried_again():
    Path("in/bad.csv").write_bytes(b"")
    for _ in range(2):
        assert main(["batch", "in", "gone.csv", "-o", str(OUT)]) == 1
        assert sorted(line["error"] is None for line in lines()) == [False, False, True, True]
    Path("in/bad.csv").write_text(XOR)
    assert batch() == 0
    assert (len(lines()), lines()[-1]["attributes"]) == (5, ["a", "b"])


def test_it_resumes_from_any_cut():
    assert batch("--jobs", "1") == 0
    whole = OUT.read_bytes()
    first = whole.index(b"\n")
    for length in (0, 1, 20, 100, first, first + 1, first + 5, len(whole) - 1, len(whole)):
        OUT.write_bytes(whole[:length])
        assert batch("--jobs", "1", "--no-progress") == 0
        assert OUT.read_bytes() == whole


def test_only_a_changed_file_is_done_again(capsys):
    batch()
    Path("in/one.csv").write_text(XOR.replace("a,b", "p,q"))
    assert main(["batch", str(Path("in").absolute()), "-o", str(OUT), "--jobs", "1"]) == 0
    assert [line["attributes"] for line in lines()] == [["a", "b"], ["a", "b"], ["p", "q"]]
    assert "1 reduced, 1 done before, 0 failed" in capsys.readouterr().err


def test_results_of_other_options_are_not_mixed(capsys):
    batch()
    OUT.write_bytes(before := OUT.read_bytes()[:-9])
    assert batch("--tolerance", "0.5") == 2
    assert OUT.read_bytes() == before
    assert "other options" in capsys.readouterr().err


@pytest.mark.parametrize("content", [XOR.encode(), b"no line end", b'{"options": "mine"}', b"[1]\n", b"\xff\xfe\n"])
def test_another_file_is_never_touched(content):
    OUT.write_bytes(content)
    assert batch() == 2
    assert OUT.read_bytes() == content


@pytest.mark.parametrize(
    "options",
    [
        ["--tolerance", "7"],
        ["--radius", "a=far"],
        ["--encoding", "x"],
        ["--jobs", "0"],
        ["--sample", "0"],
        ["--pattern", "*.no"],
    ],
)
def test_a_bad_option_stops_it_at_once(options, capsys):
    assert batch(*options) == 2
    assert not OUT.exists()
    assert options[0] in capsys.readouterr().err


def test_redirected_output_is_no_input_and_progress_shows():
    with OUT.open("w") as out:
        command = [sys.executable, "-m", "roughrs", "batch", "in", "--progress"]
        ran = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True, check=True, timeout=60)
    assert len(lines()) == 2
    assert "starting" in ran.stderr


def test_a_sample_applies_to_each_file():
    assert batch("--sample", "3") == 0
    assert {line["steps"][0]["action"] for line in lines()} == {"sample"}


def test_a_folder_gives_every_format():
    endings = {
        "keel": "dat",
        "rses": "tab",
        "rseslib": "rses",
        "lers": "d",
        "sparse_arff": "arff",
        "utf-16": "arff",
        "gzip": "gz",
    }
    Path("formats").mkdir()
    for form, write in WRITERS.items():
        content = write(NAMES, ROWS)
        content = content.encode() if isinstance(content, str) else content
        Path("formats", f"{form}.{endings.get(form, form)}").write_bytes(content)
    Path("formats/~$open.xlsx").write_bytes(b"\0")
    assert main(["batch", "formats", "-o", str(OUT)]) == 0
    assert len(lines()) == len(WRITERS)


def test_it_resumes_after_being_killed(capsys):
    for i in range(300):
        Path(f"in/{i}.csv").write_text(XOR)
    with subprocess.Popen([sys.executable, "-m", "roughrs", "batch", "in", "-o", str(OUT), "--jobs", "1"]) as process:
        while process.poll() is None and not (OUT.exists() and b"\n" in OUT.read_bytes()):
            time.sleep(0.001)
        process.kill()
    whole_lines = OUT.read_bytes().rpartition(b"\n")[0]
    assert batch() == 0
    assert f"{len(whole_lines.splitlines())} done before" in capsys.readouterr().err
    assert OUT.read_bytes().startswith(whole_lines)
    assert len(lines()) == len({line["file"] for line in lines()}) == 302


def test_running_out_of_memory_fails_one_file(monkeypatch, capsys):
    def load(options, file, n_jobs, real=table_options.load):
        return np.empty(2**60, np.uint8) if file.endswith("two.CSV") else real(options, file, n_jobs)

    monkeypatch.setattr(table_options, "load", load)
    monkeypatch.setattr(table_options, "open_source", lambda *_: bytearray(2**60))
    message = "out of memory; free some, or use fewer rows or columns"
    assert batch() == 1
    assert {Path(line["file"]).name: line["error"] for line in lines()} == {"one.csv": None, "two.CSV": message}
    capsys.readouterr()
    assert main(["reduce", "in/one.csv"]) == 2
    assert capsys.readouterr() == ("", f"roughrs: error: {message}\n")


@pytest.mark.parametrize("command", [["reduce"], ["rules", "--csv"]])
def test_a_command_loads_only_what_it_needs(command):
    code = "import sys; from roughrs._cli import main; main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, *command, "in/one.csv"], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "roughrs._reduction" in loaded
    assert not loaded & {"pandas", "roughrs._public", "roughrs._batch", "roughrs.plot", "roughrs._incremental"}
