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
