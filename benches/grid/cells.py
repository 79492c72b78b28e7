"""What a cell of the grid is, and how a line of the catalogue becomes cells."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benches.variants import PLAINER

Shape = tuple[int, int]
SMALL, MEDIUM, LONG = (150, 8), (4_000, 20), (100_000, 20)
REAL_LIBRARY = "the real library"
"""As a reference: the same call, under the library that `roughrs.compat` stands in for."""


class Run(NamedTuple):
    """A Python expression in the names of `names.py`, on one table."""

    table: str
    rows: int
    columns: int
    call: str
    is_peer: bool = False


class Cell(NamedTuple):
    run: Run
    reference: Run

    @property
    def against(self) -> str:
        if self.reference.is_peer:
            return REAL_LIBRARY
        return self.reference.table if self.reference.call == self.run.call else f"`{self.reference.call}`"


def beside(call: str, reference: str, tables: Sequence[str], large: Shape) -> Iterator[Cell]:
    """`call` against `reference` on every table: for a wrapper, or where a peer takes the same tables."""
    for shape in (SMALL, large):
        for table in tables:
            run = Run(table, *shape, call)
            yield Cell(run, run._replace(is_peer=True) if reference == REAL_LIBRARY else run._replace(call=reference))


def across(call: str, reference: str, tables: Sequence[str], large: Shape) -> Iterator[Cell]:
    """`call` against `reference` on the plain tables, and on each variant against itself on the plainer table."""
    yield from beside(call, reference, [table for table in tables if table not in PLAINER], large)
    for shape in (SMALL, large):
        for table in filter(PLAINER.__contains__, tables):
            yield Cell(Run(table, *shape, call), Run(PLAINER[table], *shape, call))
