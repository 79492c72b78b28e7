"""Times runs in another process, so that one that hangs or crashes costs only its own cell. Unix only."""

import faulthandler
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benches import variants
from benches.grid.cells import Run
from benches.grid.names import Names, imported
from benches.harness import CHECKOUT, Options, best_time

PATIENCE_SECONDS = 0.05
SETUP_SECONDS = 20
"""Also for a call of a real library, which may have to compile first."""
CUT_OFF = "cut off"


class Timing(NamedTuple):
    seconds: float = np.nan
    problem: str = ""
    rounds: int = 0
    """Steps of the searches."""
    results: int = 0
    """Reducts, clauses or rules, found or applied."""
    bytes: int = 0
    """Of the caller's cells that go in, and of the arrays that come out."""
    seconds_for_bytes: float = 0
    """To read those once."""


def time_all(runs: Sequence[Run], python: Path | str, options: Options) -> Iterator[Timing]:
    """Starts a new process, with the runs that are left, whenever one dies."""
    done = 0
    while done < len(runs):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "runs.json").write_text(json.dumps(runs[done:]))
            settings = [folder, str(options.seed), options.clock, str(options.cut_off)]
            with subprocess.Popen([python, "-m", __name__, *settings], cwd=CHECKOUT, stdout=subprocess.PIPE) as process:
                assert process.stdout
                if not process.stdout.readline():
                    raise SystemExit(f"{python} could not import what the grid needs")
                for line in process.stdout:
                    done += 1
                    yield Timing(*json.loads(line))
        if done < len(runs):
            done += 1
            yield Timing(problem=f"failed: hung or crashed, with exit status {process.returncode}")


class _TooLong(BaseException):
    """No Exception, since `reduce_many` would take that for one table's error."""


class _Stopwatch:
    def __init__(self, clock: str, cut_off: float) -> None:
        self.cut_off = cut_off
        self.clock = _cpu_time if clock == "cpu" else time.perf_counter

    @contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        def stop_if_late(*_: Any) -> None:
            if self.clock() > deadline:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise _TooLong

        deadline = self.clock() + seconds
        # Ends the process if a call never looks at signals.
        faulthandler.dump_traceback_later(30 + 10 * seconds, exit=True, file=sys.__stderr__)
        signal.signal(signal.SIGALRM, stop_if_late)
        # Not a timer of CPU time, which makes Linux's CPU clock too coarse for short calls.
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            faulthandler.cancel_dump_traceback_later()

    def _best(self, call: Callable[[], Any]) -> tuple[float, Any]:
        return best_time(call, self.clock, PATIENCE_SECONDS)

    def time(self, run: Run, names: Names, is_new: bool) -> Timing:
        """A call that `is_new` to this process gets a second chance, since the first may import or compile."""
        limit, used = max(SETUP_SECONDS * run.is_peer, self.cut_off), None
        try:
            with self._within(max(SETUP_SECONDS, limit)):
                used = names.used_by(run.call)
            call = eval(f"lambda: {run.call}", dict(used))
            with self._within(limit):
                seconds, answer = self._best(call)
            if is_new and seconds > PATIENCE_SECONDS / 2:
                with self._within(limit):
                    seconds = min(seconds, self._best(call)[0])
        except _TooLong:
            return Timing(problem="failed: its setup was cut off") if used is None else Timing(limit, CUT_OFF)
        except Exception as error:
            return Timing(problem=f"failed: {type(error).__name__}: {error}")
        held = next((variants.buffers(used[name]) for name in ("X", "frame") if name in used), [])
        if isinstance(answer, np.ndarray | pd.DataFrame | pd.Series):
            held += [buffer for buffer in variants.buffers(answer) if buffer.dtype.kind in "biuf"]
        return Timing(
            seconds,
            rounds=_rounds(answer),
            results=max(map(_results, [answer, *(used[name] for name in used if "rules" in name)])),
            bytes=sum(buffer.nbytes for buffer in held),
            seconds_for_bytes=best_time(lambda: variants.read_once(held), self.clock, 0.005)[0] if held else 0,
        )


def _cpu_time() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _rounds(answer: Any) -> int:
    if isinstance(answer, list):
        return sum(len(getattr(result, "steps", ())) for result in answer)
    return len(getattr(answer, "steps", ()))


def _results(answer: Any) -> int:
    if hasattr(answer, "steps"):
        return 1
    is_list_of_sets = isinstance(answer, list) and answer and isinstance(answer[0], tuple)
    return len(answer) if is_list_of_sets or type(answer).__name__ == "RuleSet" else 0


def _serve(folder: str, seed: str, clock: str, cut_off: str) -> None:
    runs = [Run(*run) for run in json.loads(Path(folder, "runs.json").read_text())]
    if clock == "cpu" and hasattr(os, "sched_setaffinity"):
        # Threads that wait for each other would count as work.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    warnings.simplefilter("ignore")
    stopwatch, answers, seen = _Stopwatch(clock, float(cut_off)), sys.stdout, set()
    imported(runs[0].is_peer)
    print("ready", flush=True)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        for table, group in groupby(runs, lambda run: (run.table, run.rows, run.columns)):
            names = Names(variants.make(*table, int(seed)), Path(tempfile.mkdtemp(dir=folder)), runs[0].is_peer)
            for run in group:
                print(json.dumps(stopwatch.time(run, names, run.call not in seen)), file=answers, flush=True)
                seen.add(run.call)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
