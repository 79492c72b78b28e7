"""Each limit of docs/limits.md is refused at its true size, within a cap on memory and on processor time.

Those of a table's own shape are in test_table_strain.py, and those that only the work itself can reach, such as
the lines of an explanation, are tried at a lowered size beside their features.
"""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
import scipy.io
import scipy.sparse
from roughrs import estimators

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def table(rows, classes=2, columns=1):
    return rr.Table(
        np.broadcast_to(np.arange(rows)[:, None] % 2, (rows, columns)), pd.Categorical(np.arange(rows) % classes)
    )


def zeros(*shape):
    return np.broadcast_to(np.uint8(0), shape)


def sparse_matlab():
    scipy.io.savemat(file := io.BytesIO(), {"X": scipy.sparse.csc_array((5_000_001, 100))})
    return rr.read_table(io.BytesIO(file.getvalue()), None)


def sparse_arff():
    head = "@relation r\n" + "".join(f"@attribute a{i} numeric\n" for i in range(10_000))
    return rr.read_table(io.StringIO(head + "@data\n" + "{}\n" * 400_001))


def plot_matrix():
    rr.plot.matrix(rr.Space(table(3_001)))


def uniform(bins, columns):
    estimators.Discretizer("uniform", bins=bins).fit(np.random.default_rng(0).random((30, columns)))


# The call, the limit as the message gives it, and the way out.
LIMITS = {
    "rows": (lambda: rr.reduce(zeros(250_000_001, 2), 0), "250,000,000", "take a sample"),
    "columns": (lambda: rr.reduce(zeros(2, 10_000_001), 0), "10,000,000", "in groups"),
    "cells": (lambda: rr.reduce(zeros(10**8, 1002), 0), "100,000,000,000", "take a sample"),
    "sparse": (lambda: rr.reduce(scipy.sparse.coo_array((10**6, 4002)), 0), "4,000,000,000", "sample its rows"),
    "matlab": (sparse_matlab, "500,000,000", "pass it to Table"),
    "arff": (sparse_arff, "4,000,000,000", "take a sample"),
    "self_information": (lambda: rr.reduce(table(30_003, 10_001), measure="self_information"), "10000", "`measure`"),
    "rule_classes": (lambda: rr.induce_rules(table(3_003, 1_001)), "1,000", "merge"),
    "probabilities": (lambda: rr.Space(table(40_001, 10_000)).probabilities(), "400,000,000", "merge"),
    "own_measure": (lambda: rr.reduce(table(40_001, 10_000), measure=np.sum), "400,000,000", "merge"),
    "matrix": (lambda: rr.Space(table(20_001)).matrix(), "20,000", "sparse=True"),
    "pairs": (lambda: rr.Space(table(14_143)).matrix(sparse=True), "100,000,000", "granules()"),
    "reducts": (
        lambda: rr.all_reducts(np.eye(19, 18, dtype=int).repeat(2, 1), np.arange(19) < 18),
        "100,000",
        "`limit`",
    ),
    "runs": (lambda: rr.sample_reducts(table(9), n=1_000_001), "1,000,000", "`n`"),
    "rank": (lambda: rr.rank(table(9), n=1_000_001), "1,000,000", "`n`"),
    "probes": (lambda: rr.PermutationTest(probes=1_000_001), "1,000,000", "`probes`"),
    "bireducts": (lambda: rr.sample_reducts(table(20_001), n=10**6, method="bireduct"), "20,000,000,000", "lower `n`"),
    "sweep": (
        lambda: rr.sweep(table(9), max_size=[*range(1, 1002)], tolerance=[i / 100 for i in range(100)]),
        "100,000",
        "fewer",
    ),
    "bins": (lambda: uniform(100_001, 1), "100,000", "`bins`"),
    "cuts": (lambda: uniform(100_000, 51), "5,000,000", "fewer"),
    "plot": (plot_matrix, "3,000", "sample"),
}


@pytest.fixture(scope="module")
def refusals():
    environment = os.environ | {"MIMALLOC_ARENA_RESERVE": "32MiB"}
    run = subprocess.run([sys.executable, Path(__file__)], capture_output=True, text=True, env=environment)
    assert run.returncode == 0, run.stdout + run.stderr
    return dict(line.split(" ", 1) for line in run.stdout.splitlines())


@pytest.mark.parametrize("name", LIMITS)
def test_the_refusal_names_the_limit_and_the_way_out(name, refusals):
    _, limit, way_out = LIMITS[name]
    assert f" {limit}" in refusals[name]
    assert way_out in refusals[name]


if __name__ == "__main__":
    import matplotlib.figure  # noqa: F401
    from starving import spare

    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    for name, (call, _, _) in LIMITS.items():
        try:
            with spare((1500 if name == "pairs" else 400) << 20):
                call()
        except Exception as error:
            print(name, repr(error))
