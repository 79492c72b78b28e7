"""Builds the last commit into dist/, checks what the files hold, and installs it in every way that users can.

    python scripts/check_release.py [--oldest-python PYTHON] [--newest-python PYTHON]

The wheel, the source archive and a git URL each go into a clean environment outside the checkout, with no extras and
with all, beside the oldest and the newest NumPy and pandas. smoke.py runs in each. It needs the group `release`.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]
# Hidden files and folders serve the repository, and stay out of the source archive.
NOT_IN_ARCHIVE = (".",)
WHEEL_RECORDS = {"METADATA", "RECORD", "WHEEL", "entry_points.txt", "licenses/LICENSE", "sboms/roughrs.cyclonedx.json"}


def run(*command: str | Path, cwd: Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def require_same(file: Path, found: set[str], wanted: set[str]) -> None:
    if found != wanted:
        sys.exit(f"{file.name} lacks {sorted(wanted - found)}, and should not hold {sorted(found - wanted)}")
    print(f"{file.name}: the {len(found)} files that it should hold, {file.stat().st_size / 1e6:.1f} MB", flush=True)


def check_archive(archive: Path, tracked: list[str]) -> None:
    with tarfile.open(archive) as file:
        found = {member.name.partition("/")[2] for member in file if not member.isdir()}
    require_same(archive, found, {"PKG-INFO", *(name for name in tracked if not name.startswith(NOT_IN_ARCHIVE))})


def check_wheel(wheel: Path, tracked: list[str]) -> None:
    records = "-".join(wheel.name.split("-")[:2]) + ".dist-info"
    with zipfile.ZipFile(wheel) as file:
        found = set(file.namelist())
    package = {name.removeprefix("python/") for name in tracked if name.startswith("python/")}
    require_same(wheel, found, {*package, "roughrs/_core.abi3.so", *(f"{records}/{name}" for name in WHEEL_RECORDS)})


def oldest_pins(extras: str, python: str, clone: Path) -> list[str]:
    options = ["--resolution=lowest-direct", f"--python={python}", *["--all-extras"] * bool(extras)]
    listed = run(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", *options, cwd=clone).splitlines()
    return [line for line in listed if line.startswith(("numpy==", "pandas=="))]


def try_install(requirement: str, pins: list[str], python: str, clone: Path) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(*UV, "venv", "--python", python, cwd=folder)
        run(*UV, "pip", "install", "--python", ".venv", requirement, *pins, cwd=folder)
        smoke = [
            folder / ".venv/bin/python",
            "-I",
            clone / "scripts/smoke.py",
            *["--extras"] * ("[all]" in requirement),
        ]
        return subprocess.run(smoke, cwd=folder).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--oldest-python", default=sys.executable, help="for the oldest NumPy, which needs 3.11 or 3.12"
    )
    parser.add_argument("--newest-python", default=sys.executable, help="for the newest NumPy that supports it")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    # The three builds share the crates that roughrs depends on.
    os.environ["CARGO_TARGET_DIR"] = str(CHECKOUT / "target/check-release")

    with tempfile.TemporaryDirectory() as name:
        clone, built = Path(name, "roughrs"), Path(name, "dist")
        run("git", "clone", "--quiet", CHECKOUT, clone, cwd=CHECKOUT)
        tracked = run("git", "ls-files", cwd=clone).splitlines()

        def forget_last_build() -> None:
            run("cargo", "clean", "--quiet", "--release", "--package", "roughrs", cwd=clone)

        run(sys.executable, "-m", "maturin", "sdist", "--out", built, cwd=clone)
        check_archive(archive := next(built.glob("*.tar.gz")), tracked)
        forget_last_build()
        run(sys.executable, "-m", "maturin", "build", "--quiet", "--release", "--locked", "--out", built, cwd=clone)
        check_wheel(wheel := next(built.glob("*.whl")), tracked)
        shutil.copytree(built, CHECKOUT / "dist", dirs_exist_ok=True)

        urls = {"wheel": wheel.as_uri(), "source archive": archive.as_uri(), "git URL": f"git+{clone.as_uri()}"}
        pythons = {"oldest": options.oldest_python, "newest": options.newest_python}
        failed = []
        for source, url in urls.items():
            # uv compiles a source once, and then takes it from its cache.
            forget_last_build()
            for extras, age in itertools.product(("", "[all]"), pythons):
                pins = oldest_pins(extras, pythons[age], clone) if age == "oldest" else []
                print(case := f"{source}, {extras or 'no extras'}, {age}", end=": ", flush=True)
                if not try_install(f"roughrs{extras} @ {url}", pins, pythons[age], clone):
                    failed.append(case)
    sys.exit(f"FAILED: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
