"""scikit-rough's heuristics as searches of the core."""

import math
from typing import Any, NamedTuple

import numpy as np

from roughrs import _core, _options
from roughrs._ensembles.plan import Plan
from roughrs._models import ModelForCore
from roughrs._progress import Progress
from roughrs._relations import RelationForCore
from roughrs.compat._groups import Array, encode, matrix, one_per_row
from roughrs.compat.skrough._scores import Disorder, check_epsilon, measure_name, scorer
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset


class Daar(NamedTuple):
    selected_count: int | None
    consecutive_daar_reps: int
    allowed_randomness: float | None
    probes_count: int | None
    smoothing_parameter: float | None

    def for_core(self, attributes: int) -> tuple[int, int, int, int]:
        """The shuffles, the wins needed, the candidates tested in a round, and the idle rounds allowed."""
        probes = _count("probes_count", self.probes_count, 0, max(attributes, 100))
        randomness, smoothing = self.allowed_randomness, self.smoothing_parameter
        randomness = 1 / max(attributes, 1) if randomness is None else _options.number("allowed_randomness", randomness)
        smoothing = 1 if smoothing is None else _options.number("smoothing_parameter", smoothing, 0)
        wins = min(max((1 - randomness) * (probes + 2 * smoothing) - smoothing, 0), probes + 1) if probes else 0
        tries = _count("selected_count", self.selected_count, 0, attributes)
        return probes, math.ceil(wins), tries, _count("consecutive_daar_reps", self.consecutive_daar_reps, 0, 1)


def search(
    x: Array,
    y: Array,
    disorder_fun: Disorder,
    *,
    epsilon: float | None,
    candidates_count: int | None,
    count: int,
    seed: Any,
    n_jobs: int | None,
    daar: Daar | None = None,
    attrs_max_count: int | None = None,
    bireducts: bool = False,
) -> list[ObjsAttrsSubset]:
    """`count` results, with rows only if `bireducts`."""
    x, name = matrix(x), measure_name(disorder_fun)
    if not callable(disorder_fun):
        raise TypeError(f"`disorder_fun` must be a function such as `entropy`, not {disorder_fun!r}")
    if daar and not name:
        raise ValueError(
            "DAAR takes only `entropy`, `gini_impurity` or `conflicts_count` of roughrs.compat.skrough as "
            "`disorder_fun`; see docs/migration.md"
        )
    (rows, attributes), y, random = x.shape, one_per_row(y, len(x)), np.random.default_rng(seed)
    plan = Plan(
        tolerance=check_epsilon(epsilon or 0.0),
        max_size=_count("attrs_max_count", attrs_max_count, 0, attributes),
        include=[],
        start_from_core=False,
        seed=int(random.integers(2**63)),
        candidates=_count("candidates_count", candidates_count, 1, attributes),
        test=daar.for_core(attributes) if daar else None,
        bireducts=bireducts,
    )
    count = _count("n_bireducts" if bireducts else "n_reducts", count, 0, 1)
    if not rows:
        return [ObjsAttrsSubset([], []) for _ in range(count)]
    threads = _options.threads(-1 if n_jobs is not None and n_jobs < 0 else n_jobs)
    columns, classes = encode(x, threads), encode(y[:, None], threads)
    decision, equivalence = _core.Decision(classes, None), RelationForCore(np.zeros(attributes), False)

    def problem(columns: _core.Columns) -> _core.Problem:
        scene = _core.Scene(columns, decision, equivalence, ModelForCore(), threads)
        if name:
            return _core.Problem(scene, name)
        codes, firsts = _core.group_rows(classes, rows)
        return _core.Problem(scene, scorer(columns, codes, len(firsts), disorder_fun))

    with Progress(None) as progress:
        if plan.candidates >= attributes and not daar and not bireducts:
            # With every attribute a candidate this is the plain search, which need not measure them all first.
            # It settles ties by column order, so a random order settles them at random.
            found = []
            for _ in range(count):
                order = random.permutation(attributes).tolist()
                outcome = problem(columns.take(order)).reduce(plan.tolerance, None, [], False, progress)
                found.append(ObjsAttrsSubset([], [order[place] for place in outcome["attributes"]]))
            return found
        runs = _core.sample_reducts(problem(columns), plan, 0, count, progress)
    return [ObjsAttrsSubset(_rows(bits), outcome["attributes"]) for outcome, _, bits, _ in runs]


def _count(option: str, value: int | None, least: int, default: int) -> int:
    return default if value is None else min(_options.whole_number(option, value, least), 2**32 - 1)


def _rows(bits: bytes | None) -> list[int]:
    rows: list[int] = np.unpackbits(np.frombuffer(bits or b"", np.uint8), bitorder="little").nonzero()[0].tolist()
    return rows
