"""Running independent jobs on threads or on a Dask cluster, only a few at a time."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent import futures
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from threading import Event
from typing import Any, Generic, TypeVar

from roughrs import _options
from roughrs._extras import require
from roughrs._progress import Progress, stop_signal
from roughrs._table.sources import is_instance

K = TypeVar("K")
T = TypeVar("T")

LARGE_CELLS = 500_000
"""From here one table keeps all cores busy, and its memory matters."""
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Job(Generic[K, T]):
    key: K
    run: Callable[..., T]
    """Takes `n_jobs`, after any `shared` value."""
    is_large: bool
    size: int = 1
    """How far it moves the progress bar."""


def attempt(function: Callable[..., T], /, *arguments: Any, **options: Any) -> T | Exception:
    try:
        return function(*arguments, **options)
    except Exception as error:
        return _without_frames(error)


def _without_frames(error: Exception) -> Exception:
    """A traceback would keep its table in memory."""
    link: BaseException | None = error
    while link is not None and link.__traceback__ is not None:
        link.__traceback__, link = None, link.__cause__ or link.__context__
    return error


class Crew:
    """Small jobs run side by side with a thread each. A large one gets every thread.

    With `in_turn`, local jobs run one after another on the caller's thread, as users' own functions expect.
    """

    def __init__(self, n_jobs: int | None, client: Any, in_turn: bool = False) -> None:
        self._n_jobs, self._client = n_jobs, client
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._threads = _options.threads(n_jobs) or cores or 1
        self.hands = 1 if in_turn else self._threads
        if client is not None:
            if not is_instance(client, "distributed", "Client"):
                require("distributed", "dask", "`client`")
                raise TypeError(f"`client` must be a distributed.Client, not {type(client).__name__}")
            self._workers = client.nthreads()
            self.hands = max(1, sum(self._workers.values()))

    def work(
        self, jobs: Iterable[Job[K, T]], show: Progress, stage: str, total: int | None, *shared: Any
    ) -> Generator[tuple[K, T | Exception], None, None]:
        """Each job's key and answer, as it finishes. Close the iterator to stop the rest."""
        done, shown = 0, time.monotonic()
        with closing(self._finished(iter(jobs), shared)) as rounds:
            for finished in rounds:
                for job, answer in finished:
                    done += job.size
                    yield job.key, answer
                if time.monotonic() - shown > _POLL_SECONDS:
                    show(stage, done, total)
                    shown = time.monotonic()

    def _finished(
        self, jobs: Iterator[Job[K, T]], shared: tuple[Any, ...]
    ) -> Generator[list[tuple[Job[K, T], T | Exception]], None, None]:
        if self._client is None and self.hands == 1:
            yield from ([(job, attempt(job.run, *shared, self._n_jobs))] for job in jobs)
            return
        stop = Event()
        if self._client is None:
            jobs, count = _count_ahead(jobs, self.hands)
            share, most_large = self._threads // max(1, count), 2
            executor = futures.ThreadPoolExecutor(self.hands, "roughrs", stop_signal.set, (stop,))
        else:
            share, most_large = 1, len(self._workers) + 1
            executor = self._client.get_executor(pure=False)
            shared = tuple(self._client.scatter(value, broadcast=True, hash=False) for value in shared)
        running: dict[futures.Future[T | Exception], Job[K, T]] = {}
        try:
            while True:
                load = Counter(job.is_large for job in running.values())
                if len(running) < 2 * self.hands and load[True] < most_large and (job := next(jobs, None)):
                    threads = self._n_jobs if job.is_large else share
                    future = attempt(executor.submit, _Attempt(job.run), *shared, threads)
                    if isinstance(future, Exception):
                        yield [(job, future)]
                    else:
                        running[future] = job
                    patience = 0.0
                elif running:
                    patience = _POLL_SECONDS
                else:
                    return
                ready = futures.wait(running, patience, futures.FIRST_COMPLETED).done
                yield [(running.pop(future), attempt(future.result)) for future in ready]
        finally:
            stop.set()
            for future in running:
                future.cancel()
            executor.shutdown(wait=False)


def _count_ahead(jobs: Iterator[Job[K, T]], most: int) -> tuple[Iterator[Job[K, T]], int]:
    """The same jobs, and how many there are, up to `most`. Large ones are not piled up to find out."""
    ahead = []
    for job in islice(jobs, most):
        ahead.append(job)
        if job.is_large:
            return chain(iter(ahead), jobs), most
    return chain(iter(ahead), jobs), len(ahead)


@dataclass(frozen=True)
class _Attempt:
    """Dask looks into arguments and logs errors, but leaves a plain callable and its answer alone."""

    run: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return attempt(self.run, *arguments)
