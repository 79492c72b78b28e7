"""Does the roughrs that this Python has installed do its main job, from Python and from the command line?

    python scripts/smoke.py [--extras]

With --extras it also uses something of each extra. It needs nothing else from the checkout.
"""

import contextlib
import importlib.util
import json
import platform
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from unittest import TestCase

import numpy as np
import pandas as pd
import roughrs as rr

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "noise": RANDOM.integers(3, size=400),
        "colour": RANDOM.choice(["red", "grün"], 400),
        "size": RANDOM.integers(4, size=400),
        "length": RANDOM.random(400),
    }
)
FRAME["class"] = np.where((FRAME["colour"] == "red") ^ (FRAME["size"] > 1), "yes", "no")
DISCRETE = FRAME.drop(columns="length")
ANSWER = {"colour", "size"}


def command(*arguments: str) -> str:
    program = Path(sysconfig.get_path("scripts"), "roughrs")
    ran = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", errors="replace")
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def main_job() -> None:
    assert Path(rr.__file__).is_relative_to(sysconfig.get_path("platlib")), f"{rr.__file__} is not an installed copy"
    assert set(rr.reduce(DISCRETE, "class").attributes) == ANSWER
    assert set(rr.reduce(FRAME, "class").attributes) == ANSWER
    assert set(rr.reduce(FRAME, "class", relation=rr.Fuzzy(discrete="exact")).attributes) == ANSWER
    assert rr.all_reducts(DISCRETE, "class") == [("colour", "size")]
    assert list(rr.induce_rules(FRAME, "class").predict(FRAME)) == list(FRAME["class"])

    FRAME.to_csv("table.csv", index=False)
    assert set(json.loads(command("reduce", "table.csv", "--json", "--output", "small.xlsx"))["attributes"]) == ANSWER
    assert set(rr.read_table("small.xlsx").attributes) == ANSWER


def extras() -> None:
    import dask.dataframe as dd
    import h5py
    import scipy.io
    from distributed import Client
    from matplotlib.figure import Figure
    from roughrs.compat.skrough.ranks import compare_ranksum
    from roughrs.estimators import ReductSelector

    X, y = DISCRETE.drop(columns="class"), DISCRETE["class"]
    assert set(ReductSelector().fit_transform(X, y)) == ANSWER
    assert rr.Space(X, y, attributes=["colour"]).matrix(sparse=True).nnz == (X["colour"].value_counts() ** 2).sum()

    codes, labels = X.assign(colour=X["colour"] == "red").to_numpy(float), (y == "yes").to_numpy(float)[:, None]
    scipy.io.savemat("v5.mat", {"X": codes, "Y": labels})
    with h5py.File("v73.mat", "w", userblock_size=512) as file:
        for name, matrix in {"X": codes, "Y": labels}.items():
            file.create_dataset(name, data=matrix.T).attrs["MATLAB_class"] = np.bytes_("double")
    with open("v73.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    for name in ("v5.mat", "v73.mat"):
        assert set(rr.reduce(rr.read_table(name)).attributes) == {1, 2}

    command("reduce", "table.csv", "--output", "small.parquet")
    assert set(rr.read_table("small.parquet").attributes) == ANSWER

    ranks = pd.DataFrame({"column": ["a", "b", "shuffled_a", "shuffled_b"], "rank": [4, 3, 2, 1]})
    assert compare_ranksum(ranks, "column", "rank").statistic > 0

    on_loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(processes=False, n_workers=1, **on_loopback) as client:
        assert set(rr.dask.reduce(dd.from_pandas(DISCRETE, npartitions=3), "class", client=client).attributes) == ANSWER

    assert rr.plot.steps(rr.reduce(X, y), Figure().subplots()).get_xlabel() == "entropy"
    command("report", "table.csv")
    assert "<svg" in Path("table-report.html").read_text(encoding="utf-8")


def missing_extra() -> None:
    with TestCase().assertRaisesRegex(ImportError, r"roughrs\[sklearn\]"):  # noqa: PT027 (pytest is not installed)
        rr.compare(FRAME, "class")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main_job()
        if "--extras" in sys.argv:
            extras()
        elif not importlib.util.find_spec("sklearn"):
            missing_extra()
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}, pandas {pd.__version__}"
    print(f"roughrs {rr.__version__} works on {versions}")
