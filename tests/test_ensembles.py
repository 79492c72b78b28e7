"""`sample_reducts`, `rank` and `reduce(sample=)`."""

import numpy as np
import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import close_to, on_every_path
from hypothesis import given
from hypothesis import strategies as st
from oracle.ensembles import chance_to_beat_a_shuffle, is_bireduct
from roughrs._ensembles.plan import make_plan, run_plan
from roughrs._problem import Problem
from strategies import Case, for_package, measures, nominal_cases, numeric_cases, related_cases, tangled_cases

tolerances = st.sampled_from([0, 0.1, 0.4])
METHODS = ["greedy", "daar", "bireduct"]


def noisy(rows=700, widths=(2, 3, 4, 5, 9, 40, 3) * 6):
    """Columns 0 and 1 set the class of most rows."""
    random = np.random.default_rng(0)
    x = random.integers(widths, size=(rows, len(widths)))
    return x, np.where(random.random(rows) < 0.1, random.integers(4, size=rows), x[:, 0] + x[:, 1])


@given(related_cases(rows=(1, 24)) | tangled_cases(), measures, tolerances)
def test_greedy_results_are_reducts(related, measure, tolerance):
    (case, relation), options = related, {"n": 3, "seed": 1, "measure": measure, "tolerance": tolerance}
    table, problem = case.table(), case.problem(relation, measure)
    for found in on_every_path(lambda j: rr.sample_reducts(table, relation=for_package(relation), n_jobs=j, **options)):
        assert problem.is_reduct(found.attributes, tolerance)
        assert found.value == close_to(problem.value(found.attributes))


@given(nominal_cases(), tolerances, st.sampled_from([None, 1]), st.booleans(), st.integers(0, 1))
def test_bireducts_are_bireducts(case, tolerance, max_size, by_daar, included):
    table, problem, include = case.table(), case.problem(oracle.Equivalence(), None), case.names[:included]
    options = {"tolerance": tolerance, "max_size": max_size, "include": include, "method": "bireduct", "seed": 2}
    options["test"] = rr.PermutationTest(probes=20, randomness=0.3) if by_daar else None
    for found in on_every_path(lambda j: rr.sample_reducts(table, n=4, n_jobs=j, **options)):
        assert is_bireduct(problem.table, np.flatnonzero(found.row_mask).tolist(), found.attributes, include)
        assert found.value == close_to(problem.value(found.attributes))


@given(related_cases(rows=(1, 20)), measures)
def test_daar_results_have_nothing_to_spare(related, measure):
    (case, relation), test = related, rr.PermutationTest(probes=10, randomness=0.4)
    table, problem = case.table(), case.problem(relation, measure)
    options = {"relation": for_package(relation), "measure": measure, "method": "daar", "test": test, "seed": 3}
    for found in on_every_path(lambda j: rr.sample_reducts(table, n=2, n_jobs=j, **options)):
        assert found.value == close_to(problem.value(found.attributes))
        assert all(problem.inner(name, found.attributes) > 0 for name in found.attributes)


@pytest.mark.parametrize(
    ("relation", "weights", "include"),
    [
        (oracle.Equivalence(), None, []),
        (oracle.Equivalence(), "balanced", []),
        (oracle.Equivalence(), None, ["a"]),
        (oracle.Equivalence(), [1, 2, 1, 3, 1, 1, 2, 1], []),
        (oracle.Neighborhood(0.5), None, ["a"]),
    ],
)
def test_daar_takes_an_attribute_as_often_as_it_beats_a_shuffle(relation, weights, include):
    columns = {"a": [0, 0, 0, 0, 0, 2, 2, 2], "b": [0, 0, 0, 1, 2, 1, 2, 2]}
    case = Case({name: columns[name] for name in [*include, "b"]}, list("xxyxyxyy"), weights)
    chance = chance_to_beat_a_shuffle(case.problem(relation, "entropy"), include, "b")
    test = rr.PermutationTest(probes=1, randomness=0, smoothing=0, patience=1)
    options = {"relation": for_package(relation), "include": include, "method": "daar", "test": test}
    runs = rr.sample_reducts(case.table(), n=3000, seed=0, **options)
    assert 0.1 < chance < 0.95
    assert np.mean(["b" in found.attributes for found in runs]) == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("measure", ["entropy", "granularity", "dependency", "roughness"])
@pytest.mark.parametrize(("rows", "candidates"), [(129, 5), (3001, 42)])
def test_every_step_of_a_run_is_measured_rightly(measure, rows, candidates):
    table = rr.Table(*noisy(rows, (2, 3, 4, 5, 9, 2, 3) * 5 + (40, 2, 2, 2, 2, 2, 2)))
    options = {"relation": rr.Equivalence(), "measure": measure}
    for found in on_every_path(
        lambda j: rr.sample_reducts(table, n=2, candidates=candidates, seed=0, tolerance=0.05, n_jobs=j, **options)
    ):
        added = [step for step in found.steps if step.action == "add"]
        prefixes = [[step.attribute for step in added[: i + 1]] for i in range(len(added))]
        assert [step.value for step in added] == close_to(rr.evaluate(table, subsets=prefixes, **options))
        assert rr.is_reduct(table, attributes=found.attributes, tolerance=0.05, **options)


@pytest.mark.parametrize("method", METHODS)
def test_a_run_hangs_only_on_the_seed_and_its_number(method):
    (x, y), order = noisy(), np.random.default_rng(1).permutation(700)
    frame, options = pd.DataFrame(x).assign(y=y), {"relation": rr.Equivalence(), "method": method, "seed": 5}
    runs = on_every_path(lambda j: rr.sample_reducts(frame, "y", n=6, n_jobs=j, **options), grains=[False])
    problem = Problem(frame, "y", rr.Equivalence(), None, (), None)
    assert run_plan(problem, None, make_plan(problem, method=method, seed=5), 2, first=3) == runs[3:5]
    assert rr.sample_reducts(frame, "y", n=6, **options | {"seed": 6}) != runs
    for found, moved in zip(runs, rr.sample_reducts(frame.iloc[order], "y", n=6, **options), strict=True):
        assert found.attributes == moved.attributes
        assert method != "bireduct" or set(found.row_labels) == set(moved.row_labels)


def test_results_vary_by_default_and_ties_are_random():
    assert len({frozenset(found.attributes) for found in rr.sample_reducts(*noisy(200), seed=0)}) > 50
    twins = np.repeat([[0], [1]], 3, axis=1)
    assert {found.attributes for found in rr.sample_reducts(twins, [0, 1], candidates=3, seed=0)} == {(0,), (1,), (2,)}


def test_daar_stops_before_the_noise():
    test = rr.PermutationTest(probes=2000, randomness=0.0005, patience=40)
    runs = rr.sample_reducts(*noisy(widths=(2, 3) * 5), n=5, method="daar", test=test, seed=0)
    assert {frozenset(found.attributes) for found in runs} == {frozenset([0, 1])}
    assert "shuffles" in runs[0].stopped


def impurity(counts):
    return 1 - counts.max(axis=1) / counts.sum(axis=1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"relation": rr.Neighborhood({0: 0.1}, "euclidean")},
        {"relation": rr.Fuzzy()},
        {"model": rr.Probabilistic(0.8)},
        {"model": rr.Losses(4, 4, 1)},
        {"model": rr.MaxDecision(), "measure": "roughness"},
        {"measure": impurity},
    ],
)
def test_every_kind_of_problem_has_ensembles_and_ranks(options):
    table, options = rr.Table(*noisy(150, (2, 3, 2, 3, 2, 3))), options | {"tolerance": 0.2}
    for found in rr.sample_reducts(table, n=3, seed=0, **options):
        assert rr.is_reduct(table, attributes=found.attributes, **options)
    ranks = rr.rank(table, n=20, seed=0, **options)
    assert set(ranks.index[:2]) == {0, 1}
    assert ranks["beats_chance"].iloc[:2].all()


@given(related_cases(rows=(1, 20)), measures)
def test_rank_averages_the_significance_in_each_reduct(related, measure):
    case, relation = related
    table, problem = case.table(), case.problem(relation, measure)
    options = {"relation": for_package(relation), "measure": measure, "n": 4, "seed": 0}
    subsets = [found.attributes for found in rr.sample_reducts(table, **options)]
    ranks = rr.rank(table, probes=False, **options)
    rises = {name: [problem.inner(name, each) for each in subsets if name in each] for name in case.names}
    assert ranks["importance"].to_dict() == close_to({name: sum(rises[name]) / 4 for name in rises})
    assert ranks["frequency"].to_dict() == {name: len(rises[name]) / 4 for name in rises}
    assert ranks["importance"].is_monotonic_decreasing
    on_every_path(lambda j: rr.rank(table, n_jobs=j, **options).to_dict())


@given(related_cases() | st.tuples(numeric_cases(), st.just(oracle.Fuzzy())), measures, tolerances, st.integers(1, 20))
def test_a_sample_leads_to_a_reduct_of_all_rows(related, measure, tolerance, sample):
    case, relation = related
    table, problem = case.table(), case.problem(relation, measure)
    options = {"relation": for_package(relation), "measure": measure, "tolerance": tolerance, "sample": sample}
    # Sums of fuzzy degrees may differ in the last bit from path to path.
    on_every_path(lambda j: rr.reduce(table, n_jobs=j, **options).attributes)
    found = rr.reduce(table, **options)
    assert problem.is_reduct(found.attributes, tolerance)
    assert found.value == close_to(problem.value(found.attributes))
    if not isinstance(case.weights, list) and case.decision is not None:
        backwards = case.take(range(len(case))[::-1])
        assert rr.reduce(backwards.table(), **options).attributes == found.attributes


def test_a_sample_keeps_the_scales_of_all_rows():
    # Only a sample that lacked the far row, and took its own range, could tell the classes apart by column 0.
    random = np.random.default_rng(0)
    x = np.c_[np.r_[1000, random.random(999)], random.random(1000)]
    y = x[:, 0] > 0.5
    x[:, 1] += y / 2
    found = rr.reduce(x, y, relation=rr.Neighborhood(scale="range"), sample=50)
    assert found.steps[0][:2] == ("sample", 1)


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (rr.sample_reducts, {"n": 0}, "`n`"),
        (rr.sample_reducts, {"n": 10**9}, "`n`"),
        (rr.sample_reducts, {"candidates": 0}, "`candidates`"),
        (rr.sample_reducts, {"seed": 2**64}, "`seed`"),
        (rr.sample_reducts, {"method": "best"}, "`method`"),
        (rr.sample_reducts, {"test": rr.PermutationTest()}, "`test`"),
        (rr.sample_reducts, {"method": "daar", "test": rr.PermutationTest(probes=2)}, "`probes`"),
        (rr.sample_reducts, {"method": "daar", "measure": impurity}, "DAAR"),
        (rr.sample_reducts, {"method": "bireduct", "relation": rr.Neighborhood()}, "bireducts"),
        (rr.rank, {"probes": 3}, "`probes`"),
        (rr.reduce, {"sample": 0}, "`sample`"),
        (rr.reduce, {"sample": 5, "measure": impurity}, "`sample`"),
    ],
)
def test_refusals_name_the_cause(function, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        function(*noisy(60), **options)


def test_bireducts_that_would_not_fit_are_refused():
    with pytest.raises(ValueError, match="lower `n` to 800,000"):
        rr.sample_reducts(*noisy(25_000), n=1_000_000, method="bireduct")


@pytest.mark.parametrize("method", METHODS)
def test_a_cluster_gives_the_same_runs(client, method):
    options = {"n": 11, "seed": 5, "method": method, "tolerance": 0.2, "relation": rr.Equivalence(), "exclude": 3}
    assert rr.sample_reducts(*noisy(), **options, client=client) == rr.sample_reducts(*noisy(), **options)


def test_a_refusal_on_a_cluster_reaches_the_caller(client):
    with pytest.raises(ValueError, match="bireducts need"):
        rr.sample_reducts(*noisy(), method="bireduct", relation=rr.Neighborhood(), client=client)


def test_draws_on_text_do_not_hang_on_the_order_of_rows():
    x, y = noisy(60, (2, 3, 4, 5, 3, 4))
    frame = pd.DataFrame(np.array(["u", "v", "w", None, "z"], dtype=object)[x]).add_prefix("a").assign(y=y)
    frame["number"] = x[::-1, 3]

    def answers(rows):
        return (
            [rr.reduce(rows, "y", sample=size).attributes for size in range(2, 12)],
            [found.attributes for found in rr.sample_reducts(rows, "y", n=8, seed=1, method="daar")],
            rr.rank(rows, "y", seed=1).round(12).to_dict(),
        )

    assert answers(frame[::-1]) == answers(frame)
    found = rr.reduce(frame, "y", sample=5)
    assert found.value == close_to(rr.evaluate(frame, "y", subsets=[found.attributes])[0])
