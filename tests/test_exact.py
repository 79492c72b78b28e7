"""All reducts, the shortest ones and the minimal clauses."""

import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import LEVELS, Comparison, on_every_path, tuned
from hypothesis import given
from hypothesis import strategies as st
from oracle import exact
from roughrs._cli import main
from roughrs._exact import GaveUp, list_subsets
from roughrs._problem import Problem
from strategies import MEASURES, cases, neighborhoods, nominal_cases, subsets
from test_runtime import posix_only, run_script

LOANS = Path(__file__).parents[1] / "examples/loans.csv"
LISTS = (rr.all_reducts, rr.shortest_reducts, rr.discernibility)


def twins(pairs):
    """Either column of each pair will do, so there are 2 ** pairs reducts."""
    columns = {f"{side}{i}": np.eye(pairs + 1, dtype=int)[i] for i in range(1, pairs + 1) for side in "ab"}
    return pd.DataFrame(columns), np.arange(pairs + 1) > 0


def assert_like_brute_force(comparison, data):
    problem = comparison.oracle
    reducts, clauses = exact.reducts(problem), exact.clauses(problem)
    assert comparison.ask(rr.all_reducts, limit=len(reducts)) == reducts
    assert comparison.ask(rr.discernibility, limit=max(1, len(clauses))) == clauses

    include = data.draw(subsets(problem.attributes, max_size=2))
    size = data.draw(st.integers(max(1, len(include)), 6))
    short = [reduct for reduct in exact.reducts(problem, include) if len(reduct) <= size]
    options = {"include": include, "max_size": size}
    assert comparison.ask(rr.all_reducts, **options) == short
    assert comparison.ask(rr.shortest_reducts, **options) == [each for each in short if len(each) == len(short[0])]
    open_clauses = [clause for clause in clauses if len(clause) <= size and not set(clause) & set(include)]
    assert comparison.ask(rr.discernibility, **options) == open_clauses


@pytest.mark.parametrize("measure", MEASURES)
@given(case=nominal_cases(rows=(1, 30), width=(2, 7)), data=st.data())
def test_equivalence(measure, case, data):
    exclude = data.draw(subsets(case.names, max_size=1))
    assert_like_brute_force(Comparison(case, oracle.Equivalence(), measure, exclude), data)


@pytest.mark.parametrize("measure", ["dependency", "granularity"])
@given(case=nominal_cases(rows=(1, 16), width=(2, 6)), data=st.data())
def test_tolerance(measure, case, data):
    assert_like_brute_force(Comparison(case, oracle.Equivalence("any"), measure), data)


@pytest.mark.parametrize("measure", ["dependency", "granularity"])
@given(case=cases(rows=(1, 16), width=(2, 6)), data=st.data())
def test_chebyshev(measure, case, data):
    relation = data.draw(neighborhoods(case, metric=st.just("chebyshev")))
    assert_like_brute_force(Comparison(case, relation, measure), data)


@pytest.mark.parametrize("measure", [name for name in oracle.MEASURES if name not in ("cost", "majority_granularity")])
@given(case=cases(rows=(2, 12), width=(2, 5)), data=st.data())
def test_whatever_is_not_refused_agrees_with_is_reduct(measure, case, data):
    relation = data.draw(st.sampled_from([None, rr.Neighborhood(0.3), rr.Neighborhood(0.3, 2), rr.Fuzzy()]))
    model = data.draw(st.sampled_from([None, None, rr.Probabilistic(1), rr.Probabilistic(0.7), rr.MaxDecision()]))
    table, options = case.table(), {"relation": relation, "model": model, "measure": measure}
    try:
        found = rr.all_reducts(table, **options)
    except ValueError as error:
        if "as the `measure`" in str(error):
            return
        raise
    every = [subset for size in range(6) for subset in combinations(case.names, size)]
    assert found == [subset for subset in every if rr.is_reduct(table, attributes=subset, **options)]


@pytest.mark.parametrize("measure", ["entropy", "gini"])
@pytest.mark.parametrize(("last", "expected"), [(0.7, [()]), (0.7 + 1e-9, [()]), (0.7001, [(0,)])])
def test_shares_that_only_rounding_parts_are_equal(measure, last, expected):
    table = rr.Table(np.array([[0], [0], [0], [1], [1]]), list("aabab"), weights=[0.1, 0.2, 0.7, 0.3, last])
    assert rr.all_reducts(table, measure=measure) == expected
    assert rr.is_reduct(table, attributes=expected[0], measure=measure)


@pytest.mark.parametrize("relation", [rr.Equivalence(), rr.Neighborhood(0.2)])
def test_long_tables(relation):
    random = np.random.default_rng(0)
    x = random.integers(9, size=(6000 if relation == rr.Equivalence() else 700, 9))
    table, options = rr.Table(x, x[:, :3].sum(axis=1) + random.integers(2, size=len(x)) > 12), {"relation": relation}
    options["measure"] = "dependency"
    every = [subset for size in range(10) for subset in combinations(range(9), size)]
    values = rr.evaluate(table, subsets=every, **options)
    enough = {subset for subset, value in zip(every, values, strict=True) if value == values[-1]}
    expected = [each for each in every if each in enough and not enough & set(combinations(each, len(each) - 1))]
    assert on_every_path(lambda n_jobs: rr.all_reducts(table, n_jobs=n_jobs, **options), [False]) == expected


@pytest.mark.parametrize("fine_grained", [False, True])
@pytest.mark.parametrize("width", [12, 64, 65, 130])
def test_wide_tables(width, fine_grained):
    random = np.random.default_rng(width)
    x, y = random.integers(3, size=(30, width)), np.arange(30) % 2
    x[:, -1] = (x[:, 0] + y) % 3
    pairs = {frozenset(np.flatnonzero(a != b).tolist()) for a, b in product(x[y == 0], x[y == 1])}
    clauses = sorted(tuple(sorted(clause)) for clause in pairs if not any(other < clause for other in pairs))
    short = [two for two in combinations(range(width), 2) if all(not pair.isdisjoint(two) for pair in pairs)]
    with tuned(LEVELS[-1], fine_grained):
        assert rr.discernibility(x, y, limit=len(clauses)) == sorted(clauses, key=len)
        assert rr.shortest_reducts(x, y) == rr.all_reducts(x, y, max_size=2) == short
        with pytest.raises(ValueError, match="minimal clauses"):
            rr.discernibility(x, y, limit=len(clauses) - 1)


def test_thousands_of_minimal_clauses():
    x, y = np.random.default_rng(0).integers(3, size=(130, 40)), np.arange(130) % 2
    pairs = np.unique((x[y == 0, None] != x[y == 1]).reshape(-1, 40) @ (1 << np.arange(40)))
    minimal = {int(pair) for pair in pairs if np.count_nonzero(pairs & ~pair == 0) == 1}
    assert 2048 < len(minimal) < len(pairs)
    assert {sum(1 << place for place in clause) for clause in rr.discernibility(x, y)} == minimal


@pytest.mark.parametrize(
    ("name", "count", "core", "shortest"),
    [
        ("zoo", 33, 2, 5),
        ("lymphography", 424, 0, 6),
        ("mushroom", 292, 0, 4),
        ("kr-vs-kp", 4, 27, 29),
        ("vote", 3, 7, 9),
        ("tic-tac-toe", 9, 0, 8),
        ("breast-cancer-wisconsin", 19, 1, 4),
        ("soybean", 570, 8, 11),
    ],
)
def test_public_tables(datasets, name, count, core, shortest):
    table = rr.read_table(datasets / f"data/{name}.csv")
    options = {"relation": rr.Equivalence(), "measure": "dependency"}
    reducts, clauses = rr.all_reducts(table, **options), rr.discernibility(table, **options)
    assert (len(set(reducts)), len(reducts), len(reducts[0])) == (count, count, shortest)
    assert len(set(table.attributes).intersection(*reducts)) == sum(len(clause) == 1 for clause in clauses) == core
    assert rr.shortest_reducts(table, **options) == [reduct for reduct in reducts if len(reduct) == shortest]
    assert all(rr.is_reduct(table, attributes=reduct, **options) for reduct in reducts[::20])


def test_two_thousand_attributes_reach_the_limit(datasets):
    with pytest.raises(ValueError, match=r"more than 100,000 reducts.*`max_size`"):
        rr.all_reducts(rr.read_table(datasets / "data/colon.csv"))


def test_notes_say_what_was_left_out_or_decided():
    frame = pd.DataFrame({"size": [*np.linspace(0, 1, 39), 9999], "other": 0.5})
    notes = rr.all_reducts(frame, np.arange(40) > 20, measure="dependency", exclude="other").notes
    assert [note.split(",")[0] for note in notes] == ["Excluded 'other'", "Scaled 'size' by rank"]


def test_with_no_attributes_the_only_reduct_is_empty():
    frame, decision = twins(1)
    assert [function(frame, decision, exclude=list(frame)) for function in LISTS] == [[()], [()], []]


def test_long_results():
    reducts = rr.all_reducts(*twins(4))
    assert isinstance(reducts, list)
    assert reducts == list(product(["a1", "b1"], ["a2", "b2"], ["a3", "b3"], ["a4", "b4"]))
    assert rr.core(*twins(4)) == ()
    assert str(reducts).endswith("... 6 more, 16 in all]")
    assert repr(rr.discernibility(*twins(2))) == "[('a1', 'b1'), ('a2', 'b2')]"


@pytest.mark.parametrize(("function", "count"), list(zip(LISTS, [16, 16, 4], strict=True)))
def test_the_limit_is_an_error_and_never_a_cut(function, count):
    assert len(function(*twins(4), limit=count)) == count
    with pytest.raises(ValueError, match=rf"more than {count - 1} .*`max_size`.*`limit`"):
        function(*twins(4), limit=count - 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"relation": rr.Neighborhood(0.9), "measure": "gini", "exclude": "purpose"}, "gini is not.*dependency"),
        ({"relation": rr.Neighborhood(metric="euclidean")}, "chebyshev as the `metric`"),
        ({"relation": rr.Fuzzy()}, "chebyshev as the `metric`"),
        ({"model": rr.Probabilistic(0.8)}, "under this `model`"),
        ({"measure": "majority_granularity"}, "use dependency"),
        ({"measure": lambda counts: 0}, "use dependency"),
        ({"limit": 0}, "`limit` must be at least 1"),
        ({"include": ["age", "region"], "max_size": 1}, "`include` names 2"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        rr.all_reducts(rr.read_table(LOANS), **options)


@pytest.mark.parametrize("wanted", ["all", "shortest", "clauses"])
def test_a_budget_gives_up(wanted):
    problem = Problem(*twins(12), None, None, (), None)
    assert list_subsets(problem, wanted, budget=10**8) == list_subsets(problem, wanted)
    with pytest.raises(GaveUp):
        list_subsets(problem, wanted, budget=1000)


@posix_only
def test_ctrl_c():
    script = """
        import os, signal, threading
        import numpy as np, roughrs as rr

        signal.signal(signal.SIGINT, signal.default_int_handler)
        cells = np.random.default_rng(0).integers(2, size=(20_000, 300), dtype=np.uint8)
        table = rr.Table(cells[:, 1:], cells[:, 0])
        for function in (rr.all_reducts, rr.shortest_reducts, rr.discernibility):
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                function(table, limit=10**9)
            except KeyboardInterrupt:
                print("stopped")
    """
    assert run_script(script).split() == ["stopped"] * 3


def test_the_command(capsys, tmp_path):
    def run(*options):
        return main(["reducts", str(tmp_path / "table.csv"), *options]), *capsys.readouterr()

    (tmp_path / "table.csv").write_text("0,0,0,0,a\n1,0,0,0,b\n0,1,1,0,b\n0,1,0,1,b\n")
    assert run()[:2] == (0, "Core: 1\n2 reducts, by entropy under Equivalence():\n  1, 2\n  1, 3, 4\n")
    found = json.loads(run("--json", "--shortest")[1])
    assert (found["core"], found["reducts"], found["decision"], found["rows"]) == ([1], [[1, 2]], 5, 4)
    assert "0 reducts of at most 1 attribute," in run("--max-size", "1")[1]
    status, output, errors = run("--limit", "1")
    assert (status, output) == (2, "")
    assert errors.endswith("keep to short ones with --max-size, or raise --limit\n")
