"""The checked options of an ensemble, from which any of its runs can be made, in any process."""

from __future__ import annotations

import math
import secrets
from typing import NamedTuple

from roughrs import _core, _options
from roughrs._ensembles.permutation import PermutationTest
from roughrs._ensembles.results import describe_runs
from roughrs._measures import Measure
from roughrs._options import Names
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._result import Reduct
from roughrs._words import quoted


class Plan(NamedTuple):
    tolerance: float
    max_size: int | None
    include: list[int]
    start_from_core: bool
    seed: int
    candidates: int
    test: tuple[int, int, int, int] | None
    bireducts: bool
    weighs: bool = False
    """Whether runs also tell each attribute's significance."""


def make_plan(
    problem: Problem,
    *,
    method: str = "greedy",
    candidates: int | None = None,
    test: PermutationTest | None = None,
    seed: int | None = None,
    tolerance: float = 0.0,
    max_size: int | None = None,
    include: Names = (),
    start: str = "empty",
    probes: int = 0,
) -> Plan:
    """The options are those of `sample_reducts`. `probes` is how many shuffled attributes join the real ones."""
    attributes = len(problem.attributes.names) + probes
    _options.choice("method", method, ("greedy", "daar", "bireduct"))
    if not isinstance(test, PermutationTest | None):
        raise TypeError(f"`test` must be a PermutationTest, not {quoted(test)}")
    if test is not None and method == "greedy":
        raise ValueError('a `test` plays no part in the `method` "greedy"; choose "daar" or "bireduct"')
    if test is None and method == "daar":
        test = PermutationTest()
    drawn = math.isqrt(attributes) if candidates is None else _options.whole_number("candidates", candidates, 1)
    drawn = max(1, min(drawn, attributes))
    seed = secrets.randbits(64) if seed is None else _options.whole_number("seed", seed, 0)
    if seed >= 2**64:
        raise ValueError(f"`seed` must be below 2**64, not {quoted(seed)}")
    for_core = None if test is None else test._for_core(attributes, drawn)
    if for_core is not None and for_core[1] > for_core[0]:
        raise ValueError(
            f"no attribute could pass the `test`, which asks for {for_core[1]:,} wins over {for_core[0]:,} shuffles; "
            "raise `probes` or `randomness`, or lower `smoothing`"
        )
    return Plan(
        tolerance=_options.number("tolerance", tolerance, 0, 1),
        max_size=None if max_size is None else min(_options.whole_number("max_size", max_size, 1), 2**32),
        include=problem.lookup.positions("include", include),
        start_from_core=_options.choice("start", start, ("empty", "core")) == "core",
        seed=seed,
        candidates=drawn,
        test=for_core,
        bireducts=method == "bireduct",
    )


def run_plan(
    problem: Problem, measure: Measure | None, plan: Plan, n: int, first: int = 0, progress: bool | None = False
) -> list[Reduct]:
    """The `n` runs from number `first` on. Each is the same whichever others are made with it."""
    with Progress(progress) as show:
        runs = _core.sample_reducts(problem.core(measure), plan, first, n, show)
    return describe_runs(problem, measure, runs, plan.tolerance)
