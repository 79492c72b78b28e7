"""The few things that we ask of Dask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from roughrs._extras import require

dask = require("dask", "dask", "roughrs.dask")

Task: TypeAlias = Any
"""A `dask.delayed` value."""


def task(function: Callable[..., Any], *inputs: Task | Sequence[Task], **constants: Any) -> Task:
    """Dask never sees `constants`, where it would take a column's name for that of a task."""
    return dask.delayed(partial(function, **constants), pure=False)(*inputs)


@dataclass(frozen=True)
class Runner:
    client: Any
    """None leaves the choice to Dask."""
    threads: int
    """Of each task."""

    def keep(self, tasks: Sequence[Task]) -> list[Task]:
        """Their results stay where they are made, for as long as these are held.

        A task does not always hold the kept tasks that it reads, so the caller must until this returns.
        """
        if self.client is None:
            return list(dask.persist(*tasks, optimize_graph=False))
        return list(self.client.persist(list(tasks), optimize_graph=False))

    def fetch(self, tasks: Sequence[Task]) -> list[Any]:
        return list(dask.compute(*tasks, scheduler=self.client, optimize_graph=False))
