"""The package as a guest in a process: signals, forks, threads, imports and the caller's data."""

import os
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from engine import summary

# Only a hang should run into this.
PATIENCE = 60
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def run_script(script):
    """What the script prints in a fresh interpreter."""
    command = [sys.executable, "-c", textwrap.dedent(script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            output, _ = process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # Any child that it forked goes too.
            raise
    assert process.returncode == 0
    return output.strip()


def test_import_loads_no_other_table_library():
    script = """
        import sys, roughrs
        print(sorted({"pandas", "polars", "pyarrow", "scipy", "sklearn"} & set(sys.modules)))
    """
    assert run_script(script) == "[]"


@posix_only
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_long_call_and_later_calls_work(n_jobs):
    # Left alone, the search would run for hours. The timer can fire only if the call releases the GIL.
    script = f"""
        import os, signal, threading
        import numpy as np, roughrs as rr

        signal.signal(signal.SIGINT, signal.default_int_handler)
        random = np.random.default_rng(0)
        table = rr.Table(random.random((200_000, 20)), random.integers(2, size=200_000))
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            rr.reduce(table, relation=rr.Neighborhood(0.9, "euclidean"), n_jobs={n_jobs})
        except KeyboardInterrupt:
            print("stopped")
        cells = random.integers(3, size=(20_000, 10))
        print(rr.reduce(cells, cells[:, 4], n_jobs={n_jobs}).attributes)
    """
    assert run_script(script).splitlines() == ["stopped", "(4,)"]


@posix_only
def test_a_forked_child_works_after_the_parent_used_threads():
    script = """
        import os, warnings
        import numpy as np, roughrs as rr

        warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, on forking with threads.
        cells = np.random.default_rng(0).integers(3, size=(50_000, 20))

        def search():
            return sorted(rr.reduce(cells, cells[:, 3] + cells[:, 7], n_jobs=2).attributes)

        print(search(), flush=True)
        if child := os.fork():
            os.waitpid(child, 0)
        print(search(), flush=True)
    """
    assert run_script(script).splitlines() == ["[3, 7]"] * 3


def test_python_threads_share_a_table():
    random = np.random.default_rng(0)
    table = rr.Table(random.integers(6, size=(3000, 12)), random.integers(3, size=3000))
    calls = [
        {"relation": relation, "measure": measure, "n_jobs": n_jobs}
        for relation in (rr.Equivalence(), rr.Neighborhood(0.2))
        for measure in ("entropy", "dependency")
        for n_jobs in (1, 2, None)
    ]

    def search(options):
        return summary(rr.reduce(table, **options))

    with ThreadPoolExecutor(4) as threads:
        at_once = list(threads.map(search, calls, timeout=PATIENCE))
    assert at_once == [search(options) for options in calls]


def ask_everything(table):
    found = rr.reduce(table).attributes
    rr.evaluate(table, subsets=[found])
    rr.significance(table)
    rr.core(table)
    rr.is_reduct(table, attributes=found)


def test_a_frame_is_left_as_it_was():
    frame = pd.DataFrame(
        {
            "size": [0.5, np.nan, -0.0, 9.5, -1.0, 2.5],
            "price": ["$1", "?", "$3", "$4", "$2", "$1"],
            "color": pd.Categorical(["red", "blue", None, "red", "blue", "red"]),
            "weight": [1.0, 0.0, 2.0, 0.5, 1.0, 1.0],
            "class": list("npnppn"),
        },
        index=[5, 3, 1, 0, 2, 4],
    )
    before = frame.copy(deep=True)
    ask_everything(rr.Table(frame, "class", weights="weight", missing_values=[-1]))
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("writeable", [True, False])
def test_arrays_are_left_as_they_were(order, writeable):
    random = np.random.default_rng(0)
    arrays = [random.normal(size=(50, 4)).round(1).copy(order), random.integers(2, size=50), random.random(50)]
    before = [(array.tobytes(), writeable) for array in arrays]
    for array in arrays:
        array.flags.writeable = writeable
    cells, decision, weights = arrays
    ask_everything(rr.Table(cells, decision, weights=weights, missing_values=[0.1]))
    assert [(array.tobytes(), array.flags.writeable) for array in arrays] == before
