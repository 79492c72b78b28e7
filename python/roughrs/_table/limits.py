"""The most that a table may hold. Classes need no limit of their own, as each has a row."""

from roughrs import _core

MAX_ROWS = _core.MAX_ROWS
MAX_COLUMNS = 10_000_000
MAX_CELLS = 100_000_000_000
MAX_SPARSE_CELLS = 4_000_000_000
"""With the zeros, which are encoded like any other cell."""
MAX_FILE_BYTES = 100_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000
"""A small file may hold more than any memory."""


class TooLarge(ValueError):
    """Unlike other errors in reading a file, it is no sign of damage."""


def check_sides(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise TooLarge(f"the table has {rows:,} rows, and the limit is {MAX_ROWS:,}; take a sample")
    if columns > MAX_COLUMNS:
        raise TooLarge(
            f"the table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}; reduce them in groups, "
            "and then reduce what the groups keep"
        )


def check_shape(rows: int, columns: int, *, is_sparse: bool = False) -> None:
    """For a table that one machine is to hold."""
    check_sides(rows, columns)
    if is_sparse and rows * columns > MAX_SPARSE_CELLS:
        raise TooLarge(
            f"the sparse matrix has {rows * columns:,} cells with its zeros, and the limit is "
            f"{MAX_SPARSE_CELLS:,}. Drop its rarest columns, or sample its rows"
        )
    if rows * columns > MAX_CELLS:
        raise TooLarge(
            f"the table has {rows * columns:,} cells, and the limit is {MAX_CELLS:,}; take a sample, "
            "or spread it over machines with `roughrs.dask`"
        )
