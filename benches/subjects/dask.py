"""`roughrs.dask.reduce` on a Parquet table that is too large for its workers as a DataFrame."""

import math
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import roughrs as rr

from benches import tables
from benches.harness import Options
from benches.report import duration, megabytes, print_table, shape, verdict

MB = 1_000_000
COLUMNS = 50
WORKERS = 2

# Rows, files, and the memory limit of each worker. A worker takes 300 MB before it holds any data, so only
# on the large table can the limits be less than the table.
CASES = [(2_000_000, 40, 700 * MB), (20_000_000, 40, 3_500 * MB)]


def run(options: Options) -> None:
    print_table(
        ["Table", "As int64", "Workers' limits", "Dask", "One process", "Bytes moved", "Same result"],
        (measure(*case, options.seed) for case in options.cases(CASES)),
    )


def measure(rows: int, files: int, limit: int, seed: int) -> list[str]:
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), rows, files, seed)
        with (
            LocalCluster(
                n_workers=WORKERS, threads_per_worker=1, memory_limit=limit, host="127.0.0.1", dashboard_address=None
            ) as cluster,
            Client(cluster) as client,
        ):
            started = time.perf_counter()
            spread = rr.dask.reduce(dd.read_parquet(folder), "class", client=client, progress=False)
            on_dask = time.perf_counter() - started
            moved = sum(client.run(_bytes_sent).values())
        started = time.perf_counter()
        whole = rr.reduce(_read_as_bytes(Path(folder)), "class", progress=False)
        in_one_process = time.perf_counter() - started
    return [
        shape(rows, COLUMNS),
        megabytes(8 * rows * COLUMNS),
        f"{WORKERS} × {megabytes(limit)}",
        duration(on_dask),
        duration(in_one_process),
        megabytes(moved),
        verdict("yes", _are_alike(spread, whole)),
    ]


def _are_alike(one: rr.Reduct, other: rr.Reduct) -> bool:
    return len(one.steps) == len(other.steps) and all(
        a[:2] == b[:2] and math.isclose(a.value, b.value, rel_tol=1e-12)
        for a, b in zip(one.steps, other.steps, strict=True)
    )


def _write(folder: Path, rows: int, files: int, seed: int) -> None:
    x, y = tables.categorical(rows, COLUMNS, seed)
    for number, (codes, classes) in enumerate(zip(np.array_split(x, files), np.array_split(y, files), strict=True)):
        frame = pd.DataFrame(codes.astype(np.int64, order="F")).add_prefix("a").assign(**{"class": classes})
        frame.to_parquet(folder / f"part.{number:03}.parquet")


def _read_as_bytes(folder: Path) -> pd.DataFrame:
    return pd.concat([pd.read_parquet(path).astype(np.uint8) for path in sorted(folder.iterdir())], ignore_index=True)


def _bytes_sent(dask_worker: Any) -> int:
    return int(dask_worker.transfer_outgoing_bytes_total)
