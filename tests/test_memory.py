"""Running out of memory is a MemoryError, after which the same job succeeds on the same objects."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


@pytest.mark.parametrize(
    ("shape", "jobs"),
    [
        ("tall", "floats words csv reduce weighted space all_reducts bireducts rules incremental"),
        ("wide", "objects box fuzzy rank"),
    ],
    ids=["tall", "wide"],
)
def test_jobs_outlive_a_cap_on_memory(shape, jobs):
    # With few addresses set aside, they are soon used up.
    environment = os.environ | {"MIMALLOC_ARENA_RESERVE": "32MiB"}
    command = [sys.executable, Path(__file__).with_name("starving.py"), shape, "2", *jobs.split()]
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    lines = [line.split() for line in run.stdout.splitlines()]
    assert [[name, *mishaps] for name, _, *mishaps in lines] == [[job] for job in jobs.split()], run.stderr
    assert sum(int(failures) > 0 for _, failures in lines) > len(lines) / 2
