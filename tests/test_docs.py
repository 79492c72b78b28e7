"""The examples in the docs are true: `pycon` blocks are doctests, and `console` blocks are run. `sh` blocks are not."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SCRIPTS = sorted(CHECKOUT.glob("examples/*.py"))
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONUTF8", "1")
    # So that stdout and stderr come in the order that a terminal shows.
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")


def check_python(block, page, line, names):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), line)
    report = []
    outcome = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


def check_console(block):
    commands = COMMAND.findall(block)
    assert commands, f"no line starts with '$ ' in:\n{block}"
    for command, shown in commands:
        assert shlex.split(command)[0] == "roughrs", f"put other commands in an sh block: {command}"
        line = f"{shlex.quote(sys.executable)} -m {command}"
        ran = subprocess.run(
            line, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=120
        )
        assert doctest.OutputChecker().check_output(shown, ran.stdout, FLAGS), f"$ {command}\n{ran.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_shows_what_happens(page):
    """Blocks run in order, so each may use the names and files that earlier ones made."""
    text, names = page.read_text(encoding="utf-8"), {}
    for block in BLOCK.finditer(text):
        if block[1] == "pycon":
            check_python(block[2], page, text.count("\n", 0, block.start(2)), names)
        else:
            check_console(block[2])


def test_the_links_of_the_readme_lead_somewhere():
    """Sphinx checks those of the other pages."""
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[0].read_text(encoding="utf-8"))
    assert links
    for name, anchor in links:
        target = CHECKOUT / (name or "README.md")
        assert target.is_file()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_api_pages_have_every_module_with_public_names():
    pages = "".join(page.read_text(encoding="utf-8") for page in CHECKOUT.glob("docs/api*.md"))
    package = CHECKOUT / "python"
    paths = [
        path.relative_to(package)
        for path in package.rglob("[!_]*.py")
        if re.search("^(def|class) [A-Za-z]", path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    public = {".".join(path.with_suffix("").parts) for path in paths if "/_" not in path.as_posix()}
    assert "roughrs.dask" in public
    assert public <= set(re.findall(r"automodule:: (\S+)", pages))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_script_runs(script):
    subprocess.run([sys.executable, "-W", "error", Path("examples", script.name)], check=True, timeout=120)
