"""The command on a large CSV, beside pandas only loading it."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import roughrs as rr

from benches import tables
from benches.harness import Options, best_time
from benches.report import duration, print_table, race, shape
from benches.variants import WORDS

COLUMNS = 50
SPELLINGS = {"whole numbers": ["0", "1", "2", "3"], "words": WORDS, "quoted words": [f'"{word}"' for word in WORDS]}


def run(options: Options) -> None:
    rows, races, growths = 20_000 if options.quick else 1_000_000, [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for cells in options.cases(list(SPELLINGS)):
            seconds = []
            for size in (rows // 10, rows):
                write(path, size, cells, options.seed)
                seconds.append(best_time(lambda: len(rr.read_table(path)))[0])
            growths.append([cells, *map(duration, seconds), f"{seconds[1] / seconds[0]:.1f}"])
            theirs = _process_time("-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", str(path))
            ours = _process_time("-m", "roughrs", "reduce", str(path))
            races.append([shape(rows, COLUMNS), cells, *race(theirs, ours, 1)])
    print_table(["Table", "Cells", "pandas loads", "roughrs reduces", "Times as fast", "Target"], races)
    print()
    print_table(["Cells", f"{rows // 10:,} rows", f"{rows:,} rows", "Times as long"], growths)


def write(path: Path, rows: int, cells: str, seed: int) -> None:
    codes, words = np.column_stack(tables.categorical(rows, COLUMNS, seed)), np.array(SPELLINGS[cells], dtype=object)
    names = [*(f"a{i}" for i in range(COLUMNS)), "class"]
    as_r = cells == "quoted words"
    with path.open("w") as file:
        print(",".join([f'"{name}"' for name in ["", *names]] if as_r else names), file=file)
        for number, row in enumerate(codes, 1):
            file.write(f'"{number}",' * as_r + ",".join(words[row].tolist()) + "\n")


def _process_time(*arguments: str) -> float:
    return best_time(lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True))[0]
