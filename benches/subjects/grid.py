"""Every public call on many kinds of table, ranked by its time over that of its nearest tuned case or peer."""

import sys
from collections.abc import Iterable
from typing import Any

import pandas as pd
from tqdm import tqdm

from benches.grid.catalogue import every_cell
from benches.grid.cells import REAL_LIBRARY, SMALL, Cell, Run
from benches.grid.timing import CUT_OFF, Timing, time_all
from benches.harness import Options
from benches.report import duration, figure, print_table, shape
from benches.variants import PLAINER

LIMIT = 3
SIZES = ["rounds", "results", "bytes"]


def run(options: Options) -> None:
    cells = {cell: area for cell, area in every_cell().items() if _is_wanted(cell, area, options)}
    if not cells:
        raise SystemExit(f"no cell holds {' and '.join(map(repr, options.only))}")
    timings = _time({run for cell in cells for run in cell}, options)
    grid = pd.DataFrame(compare(cell, area, *map(timings.__getitem__, cell)) for cell, area in cells.items())
    grid = grid.sort_values(options.rank, ascending=False)
    if options.csv:
        grid.to_csv(options.csv, index=False, float_format="%.4g")
    ranked, failed = grid[grid.ratio.notna()], grid[grid.ratio.isna()]
    print_table(
        ["Call", "Table", "Time", "Against", "Its time", "Ratio", "The job", "Unexplained"],
        map(_line, ranked.head(options.worst).itertuples()),
    )
    print()
    print_table(
        ["Area", "Cells", "Median ratio", f"Over {LIMIT}", f"Unexplained over {LIMIT}", "Cut off", "Failed"],
        (_summary(str(area), part) for area, part in [*grid.groupby("area"), ("all", grid)]),
    )
    if len(peers := ranked[ranked.against == REAL_LIBRARY]):
        print(f"\nSlower than {REAL_LIBRARY}: {(peers.ratio > 1).sum()} of {len(peers)} cells.")
    if len(failed):
        print()
        print_table(
            ["No ratio, because", "Cells", "The first", "On"],
            (
                [str(problem), str(len(part)), *_place(next(part.itertuples()))]
                for problem, part in failed.groupby("problem")
            ),
        )


def _is_wanted(cell: Cell, area: str, options: Options) -> bool:
    run = cell.run
    if options.quick and (run.table in PLAINER or run.rows != SMALL[0] or cell.reference.is_peer or area == "commands"):
        return False
    text = f"{area} {run.call} {run.table} {shape(run.rows, run.columns)} {REAL_LIBRARY * cell.reference.is_peer}"
    return all(part in text for part in options.only)


def _time(runs: Iterable[Run], options: Options) -> dict[Run, Timing]:
    # Table by table, so that each is made once; small ones first, which take the imports and the compiling.
    ordered, timings = sorted(runs, key=lambda run: (run.rows, run)), {}
    for is_peer in (False, True):
        if part := [run for run in ordered if run.is_peer == is_peer]:
            timed = time_all(part, options.peers_python() if is_peer else sys.executable, options)
            timings.update(zip(part, tqdm(timed, total=len(part), leave=False, disable=None), strict=True))
    return timings


def compare(cell: Cell, area: str, ours: Timing, theirs: Timing) -> dict[str, Any]:
    sizes = {name: (getattr(ours, name), getattr(theirs, name)) for name in SIZES}
    growth = max(1, *(own / other if other else 1 for own, other in (sizes["rounds"], sizes["results"])))
    # Only the time to read them: eight times the bytes are no reason for a search that takes eight times as long.
    explained = growth * theirs.seconds + max(0, ours.seconds_for_bytes - theirs.seconds_for_bytes)
    problem = ours.problem or (theirs.problem and f"reference {theirs.problem}")
    seconds = float("nan") if ours.problem and theirs.problem else ours.seconds
    return {
        "area": area,
        **{name: getattr(cell.run, name) for name in ("call", "table", "rows", "columns")},
        "seconds": ours.seconds,
        "against": cell.against,
        "reference_seconds": theirs.seconds,
        "ratio": seconds / theirs.seconds,
        "unexplained": seconds / explained,
        **{
            f"{prefix}{name}": size
            for name in SIZES
            for prefix, size in zip(("", "reference_"), sizes[name], strict=True)
        },
        "problem": " ".join(problem.split()),
    }


def _place(cell: Any) -> list[str]:
    size = f"{cell.rows * cell.columns:,} cells" if cell.table.endswith("wide") else shape(cell.rows, cell.columns)
    return [f"`{cell.call}`", f"{cell.table}; {size}"]


def _line(cell: Any) -> list[str]:
    bound = "" if not cell.problem else "> " if cell.problem == CUT_OFF else "< "
    sizes = ((name, getattr(cell, name), getattr(cell, f"reference_{name}")) for name in SIZES)
    job = ", ".join(
        f"{own:,} : {other:,} {name}" for name, own, other in sizes if own > other and (other or name == "bytes")
    )
    return [
        *_place(cell),
        duration(cell.seconds),
        cell.against,
        duration(cell.reference_seconds),
        bound + figure(cell.ratio),
        cell.problem or job,
        "" if cell.problem else figure(cell.unexplained),
    ]


def _summary(area: str, cells: pd.DataFrame) -> list[str]:
    marks = [cells.ratio > LIMIT, cells.unexplained > LIMIT, *map(cells.problem.str.contains, (CUT_OFF, "failed"))]
    return [area, f"{len(cells):,}", figure(cells.ratio.median()), *(str(mark.sum()) for mark in marks)]
