"""Settings and fixtures that all tests share."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a failure repeats. ROUGHRS_EXAMPLES=20 searches twenty times as long.
settings.register_profile(
    "roughrs",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=max(1, round(40 * float(os.environ.get("ROUGHRS_EXAMPLES") or 1))),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.data_too_large],
)
settings.load_profile("roughrs")


@pytest.fixture(scope="session")
def datasets():
    """The folder that holds the public tables, in data/ and formats/."""
    folder = os.environ.get("ROUGHRS_DATASETS")
    if not folder:
        pytest.skip("set ROUGHRS_DATASETS to a folder that holds data/ and formats/")
    return Path(folder)


@pytest.fixture(scope="session")
def client():
    """A Dask client of two worker processes on loopback. A worker that is killed comes back."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # The scheduler serves HTTP even with no dashboard, by default on a fixed port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="session")
def peers():
    """The libraries that `roughrs.compat` stands in for, in one process of their own environment."""
    from peers import Peers

    python = os.environ.get("ROUGHRS_PEERS")
    if not python:
        pytest.skip("set ROUGHRS_PEERS to a Python that has the packages of benches/peers.txt")
    with Peers.start(python) as process:
        yield Peers(process)
