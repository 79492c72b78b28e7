"""Runs every kind of job with ever more memory to spare, until it has enough. Linux only.

    MIMALLOC_ARENA_RESERVE=32MiB python starving.py SHAPE SCALE [JOB ...]

It prints a line for each job: the name, how often memory ran out, and what else happened, which should be nothing.
Each job has a forked process to itself, so that an abort costs only that job.
"""

import contextlib
import io
import os
import pickle
import resource
import signal
import sys
import tempfile
import traceback
import warnings
from functools import cached_property, partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import roughrs as rr
import scipy.sparse
from roughrs import _core, estimators
from roughrs._cli.program import main
from roughrs.compat import roughsets_base
from roughrs.compat.frlearn import classifiers, feature_preprocessors, instance_preprocessors
from roughrs.compat.skrough import checks, rough
from roughrs.compat.skrough.algorithms import bireducts, reducts
from roughrs.compat.skrough.disorder_measures import entropy

# Rows, columns and classes at scale 1.
SHAPES = {"tall": (100_000, 6, 3), "wide": (24, 10_000, 2), "classes": (40_000, 6, 300)}
RELATIONS = {
    "box": rr.Neighborhood(0.002),
    "ball": rr.Neighborhood(0.002, "euclidean"),
    "any": rr.Neighborhood(0.002, missing="any"),
    "fuzzy": rr.Fuzzy(scale="none"),
}
THREADED = rr.Table(np.arange(60_000).reshape(-1, 3) % 7, np.arange(20_000) % 2, n_jobs=1)
LONG = _core.Columns([(np.zeros((1 << 20, 1), np.uint8), ())], 1)


class Data:
    """The inputs, each made when it is first asked for."""

    def __init__(self, shape, scale, folder):
        rows, columns, classes = SHAPES[shape]
        rows, columns = (rows, int(columns * scale)) if shape == "wide" else (int(rows * scale), columns)
        self.x = np.random.default_rng(0).integers(0, 3 if shape == "wide" else 10, (rows, columns))
        self.y = self.x[:, :3] @ [101, 10, 1] % classes
        self.folder = folder

    floats = cached_property(lambda self: self.x * 8 + np.random.default_rng(1).random(self.x.shape) * 6)
    words = cached_property(lambda self: np.strings.add("w", self.x.astype("U2")))
    objects = cached_property(lambda self: self.words.astype(object))
    frame = cached_property(lambda self: pd.DataFrame(self.x).add_prefix("a").assign(y=self.y))
    arrow = cached_property(lambda self: pa.table({f"a{i}": pa.array(c) for i, c in enumerate(self.words.T)}))
    sparse = cached_property(lambda self: scipy.sparse.csr_array(self.x % 2))
    codes = cached_property(lambda self: rr.Table(self.x, self.y, n_jobs=1))
    weighted = cached_property(lambda self: rr.Table(self.x, self.y, weights=self.floats[:, 0] + 1, n_jobs=1))
    numbers = cached_property(lambda self: rr.Table(self.floats, self.y, n_jobs=1))
    rules = cached_property(lambda self: rr.induce_rules(self.codes, attributes=[0, 1], n_jobs=1))

    @cached_property
    def csv(self):
        path = Path(self.folder, "table.csv")
        cells = np.column_stack([self.x, self.y]).astype("U8")
        cells[:, 2], cells[:, 3] = self.words[:, 2], self.floats[:, 3].round(3)
        path.write_text("\n".join(map(",".join, [self.frame.columns, *cells.tolist()])))
        return str(path)


def change_rows(frame):
    """The reducer outlives each failure, which must leave it as it was or as it would have been."""
    half = len(frame) // 2
    reducer, later = rr.IncrementalReducer(frame[:half], "y", n_jobs=1), frame[half:]

    def job():
        if len(reducer.index) == half:
            reducer.add_rows(later[:2])
        if len(reducer.index) == half + 2:
            reducer.add_rows(later[2:])
        if len(reducer.index) == len(frame):
            reducer.remove_rows(frame.index[:1])
        assert np.array_equal(reducer.to_frame(), frame[1:])
        assert rr.is_reduct(frame[1:], "y", attributes=reducer.reduct.attributes)

    return job


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as complaint:
        status = main(arguments)
    if "memory" in complaint.getvalue():
        raise MemoryError
    assert not status, complaint.getvalue()


def in_batch(results):
    for result in results:
        if str(result) == "can't start new thread":  # Python's own word for no room for a stack.
            raise MemoryError
        if isinstance(result, Exception):
            raise result


def space(table, **options):
    space = rr.Space(table, attributes=range(6), **options)
    return space.regions(), space.lower(0), space.granularity(), space.probabilities(), space.matrix(sparse=True)


def fit_and_predict(estimator, x, y):
    return estimator.fit(x, y).predict(x)


# Each takes the inputs and gives the job.
JOBS = {
    "integers": lambda d: partial(rr.Table, d.x, d.y),
    "floats": lambda d: partial(rr.Table, d.floats, d.y, weights=d.floats[:, 0]),
    "words": lambda d: partial(rr.Table, d.words, d.y),
    "objects": lambda d: partial(rr.Table, d.objects, d.y),
    "frame": lambda d: partial(rr.Table, d.frame, "y"),
    "arrow": lambda d: partial(rr.Table, d.arrow, d.y),
    "sparse": lambda d: partial(rr.Table, d.sparse, d.y),
    "pickle": lambda d: partial(pickle.loads, pickle.dumps(d.numbers)),
    "to_frame": lambda d: d.numbers.to_frame,
    "csv": lambda d: partial(rr.read_table, d.csv),
    "reduce": lambda d: partial(rr.reduce, d.codes),
    "weighted": lambda d: partial(rr.reduce, d.weighted, measure="roughness", model=rr.Probabilistic(0.8)),
    "significance": lambda d: partial(rr.significance, d.codes, attributes=[0, 2]),
    "core": lambda d: partial(rr.core, d.codes),
    **{name: lambda d, r=r: partial(rr.reduce, d.numbers, relation=r, max_size=2) for name, r in RELATIONS.items()},
    "space": lambda d: partial(space, d.codes),
    **{f"{name}_space": lambda d, r=r: partial(space, d.numbers, relation=r) for name, r in RELATIONS.items()},
    "all_reducts": lambda d: partial(rr.all_reducts, d.codes, max_size=1 if d.x.shape[1] > 9 else 9),
    "box_reducts": lambda d: partial(rr.shortest_reducts, d.numbers, relation=RELATIONS["box"], max_size=1),
    "daar": lambda d: partial(rr.sample_reducts, d.codes, n=2, method="daar", max_size=2, seed=0),
    "bireducts": lambda d: partial(rr.sample_reducts, d.codes, n=2, method="bireduct", max_size=2, seed=0),
    "rank": lambda d: partial(rr.rank, d.codes, n=2, seed=0),
    "rules": lambda d: partial(rr.induce_rules, d.codes),
    "numeric_rules": lambda d: partial(rr.induce_rules, d.numbers),
    "vote": lambda d: partial(d.rules.predict_proba, d.x),
    "explain": lambda d: partial(d.rules.explain, d.x),
    **{
        method: lambda d, method=method: partial(estimators.Discretizer(method).fit_transform, d.floats, d.y)
        for method in ("mdl", "global", "local", "quantile")
    },
    "near": lambda d: partial(fit_and_predict, estimators.NeighborhoodClassifier(), d.floats[:, :3], d.y),
    "owa": lambda d: partial(fit_and_predict, estimators.FuzzyRoughClassifier(), d.floats[:, :3], d.y % 9),
    "incremental": lambda d: change_rows(d.frame),
    "many": lambda d: lambda: in_batch(rr.reduce_many([(d.x, d.y)] * 3)),
    "sweep": lambda d: partial(rr.sweep, d.codes, measure=["entropy", "gini"]),
    "skrough": lambda d: partial(reducts.get_approx_reduct_greedy_heuristic, d.x, d.y, entropy, 0.0),
    "skrough_bireducts": lambda d: partial(bireducts.get_bireduct_greedy_heuristic, d.x, d.y, entropy, 0.0),
    "skrough_groups": lambda d: (
        lambda: (
            checks.check_if_consistent_table(d.x, d.y),
            rough.get_positive_region(d.x, d.x.max(axis=0) + 1, d.y, d.y.max() + 1, [0, 1, 2]),
        )
    ),
    "roughsets_base": lambda d: partial(
        lambda x, y: roughsets_base.RoughSetDT(x, y).get_approximation_indices(), pd.DataFrame(d.x), pd.Series(d.y)
    ),
    "frnn": lambda d: partial(lambda x, y: classifiers.FRNN()(x, y)(x[:99]), d.floats, d.y % 9),
    "frfs": lambda d: partial(feature_preprocessors.FRFS(n_features=1), d.floats[:2000], d.y[:2000]),
    "frps": lambda d: partial(instance_preprocessors.FRPS(), d.floats[:2000], d.y[:2000]),
    "command": lambda d: partial(command, "reduce", d.csv, "--max-size", "1"),
}


@contextlib.contextmanager
def spare(size):
    """Caps the address space at so many bytes over what is in use."""
    before = resource.getrlimit(resource.RLIMIT_AS)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def failures_until_enough(job):
    """The first tries find no threads running, and the rest do. Those start from the 16 MB that the core keeps free."""
    for size in (1, 8, 40):
        with contextlib.suppress(MemoryError), spare(size << 20):
            rr.reduce(THREADED)
    rr.reduce(THREADED)
    ballast = []
    # The allocator has set addresses aside, which the cap would not reach.
    with contextlib.suppress(MemoryError), spare(1 << 20):
        while True:
            ballast.append(LONG.codes(0))
    for failures in count():
        try:
            with spare(int((16 + 1.4**failures if failures else 1) * 2**20)):
                job()
            return failures
        except MemoryError:
            pass


def report(name, job):
    if child := os.fork():
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            print(name, 0, "ended with", status, flush=True)
        return
    signal.alarm(120)
    try:
        print(name, failures_until_enough(job), flush=True)
    except BaseException as error:
        traceback.print_exc(-3)
        print(name, 0, ascii(error), flush=True)
    os._exit(0)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        data = Data(sys.argv[1], float(sys.argv[2]), folder)
        for name in sys.argv[3:] or JOBS:
            report(name, JOBS[name](data))
