"""What the form of a table costs: DataFrames beside the uint8 array, and `reduce` beside one read of its bytes."""

from collections.abc import Iterator
from typing import Any

import roughrs as rr

from benches import tables, variants
from benches.harness import Options, best_time, in_fresh_process
from benches.report import duration, figure, megabytes, print_table, race, shape, verdict

ROWS, COLUMNS = [20_000, 1_000_000], 50
FRAMES = ["int64 frame", "categories", "strings", "string objects"]
TINY, TINY_TARGET, TINY_REPEATS = (150, 4), 5, 200


def run(options: Options) -> None:
    sizes = options.cases(ROWS)
    print_table(
        ["Table", "Given as", "`Table`", "Over the uint8 array", "One pass or `factorize`", "Multiple", "Target"],
        (line for rows in sizes for line in _frames(rows, options.seed)),
    )
    print()
    print_table(
        ["Table", "Bytes", "One read", "`reduce`", "Multiple", "1 thread", "Multiple", "Rounds"],
        (_beside_one_read(rows, options.seed) for rows in sizes),
    )
    print()
    print_table(["DataFrame", "scikit-rough", "roughrs", "Times as fast", "Target"], _tiny(options))


def _one_read(cells: Any) -> float:
    held = variants.buffers(cells)
    return best_time(lambda: variants.read_once(held))[0]


def _frames(rows: int, seed: int) -> Iterator[list[str]]:
    def encoding(data: variants.Data) -> float:
        return best_time(lambda: len(rr.Table(data.X, data.y)))[0]

    plain = encoding(variants.make("codes", rows, COLUMNS, seed))
    for form in FRAMES:
        data = variants.make(form, rows, COLUMNS, seed)
        seconds, allowed = encoding(data), _one_read(data.X)
        extra = max(0, seconds - plain)
        times = map(duration, (seconds, extra, allowed))
        yield [shape(rows, COLUMNS), form, *times, figure(extra / allowed), verdict("1", extra <= allowed)]


def _beside_one_read(rows: int, seed: int) -> list[str]:
    x, y = tables.categorical(rows, COLUMNS, seed)
    read = _one_read(x)
    line = [shape(rows, COLUMNS), megabytes(x.nbytes), duration(read)]
    for n_jobs in (None, 1):
        seconds, result = best_time(lambda n_jobs=n_jobs: rr.reduce(x, y, n_jobs=n_jobs, progress=False))
        line += [duration(seconds), figure(seconds / read)]
    return [*line, str(len(result.steps))]


def _tiny(options: Options) -> Iterator[list[str]]:
    x, y = tables.categorical(*TINY, options.seed)
    rival = "benches.rivals.scikit_rough:greedy_reduct_of_frame"
    for form, cells in {"int64": x.astype("int64"), "strings": variants.WORDS[x].astype(str)}.items():
        their_time = in_fresh_process(rival, (cells, y), options.peers_python(), repeats=TINY_REPEATS)
        frame = variants.as_frame(cells).assign(label=y)
        seconds, _ = best_time(lambda frame=frame: [rr.reduce(frame, "label") for _ in range(TINY_REPEATS)])
        yield [f"{shape(*TINY)}, {form}", *race(their_time, seconds / TINY_REPEATS, TINY_TARGET)]
