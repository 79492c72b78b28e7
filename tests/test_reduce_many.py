"""`reduce_many` gives what `reduce` gives, table by table, whichever way a table goes."""

import _thread
import gc
import itertools
import signal
import threading
import weakref
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import close_to
from hypothesis import given
from hypothesis import strategies as st
from roughrs._batch import arrays

LOANS = Path(__file__).parents[1] / "examples/loans.csv"

OPTIONS = [
    {},
    {"relation": rr.Equivalence(), "measure": "gini", "tolerance": 0.2},
    {"relation": rr.Equivalence("any"), "start": "core", "max_size": 2},
    {"relation": rr.Neighborhood({1: 0.3}), "include": [2], "exclude": [0]},
    {"relation": rr.Fuzzy()},
    {"model": rr.Probabilistic(0.6), "measure": "dependency"},
    {"model": rr.Losses(1, 3)},
    {"model": rr.Losses(1, 3, positive=1)},
]


def pair(random, rows=40, columns=5):
    return random.integers(3, size=(rows, columns)), random.integers(3, size=rows)


def odd_pair(random):
    """Near the edge of some rule about kinds, refusals or notes."""
    rows = random.choice([3, 20, 21, 99, 100, 130])
    x, y = pair(random, rows, random.choice([4, 4, 4, 3]))
    x, y = x.astype(float), y.astype(float)
    match random.integers(16):
        case 0:
            x[:, 1] = random.random(rows)
        case 1:
            x[:, 1] *= 50
        case 2:
            x[:, 1] /= 2
        case 3:
            x[:, 1] = np.nan
        case 4:
            x[0, 1] = random.choice([np.inf, np.nan])
        case 5:
            x[:, 1] = np.append(random.random(rows - 1), 1e6 * random.random())
        case 6:
            y = np.arange(rows) % random.choice([20, 21, 26])
        case 7:
            y[0] = random.choice([np.inf, np.nan])
        case 8:
            y = np.zeros(rows)
        case 9:
            y = y > 0
        case 10:
            x = x > 0
        case 11:
            x = np.asfortranarray(x.astype(random.choice(["i1", "u8", "f4", ">i4", "f2"])))
        case 12:
            x[:] = 1
        case 13:
            y = y[1:]
    return x, y


def outcome(answer):
    return (type(answer), str(answer)) if isinstance(answer, Exception) else (answer, repr(answer), list(answer.mask))


def one_by_one(pairs, **options):
    def one(x, y):
        try:
            return outcome(rr.reduce(x, y, **options))
        except (ValueError, TypeError) as error:
            return outcome(error)

    return [one(x, y) for x, y in pairs]


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_every_answer_is_that_of_reduce(options):
    random = np.random.default_rng(0)
    pairs = [odd_pair(random) for _ in range(300)]
    expected = one_by_one(pairs, **options)
    assert list(map(outcome, rr.reduce_many(iter(pairs), n_jobs=2, **options))) == expected
    assert list(map(outcome, rr.reduce_many(pairs[:100], n_jobs=1, **options))) == expected[:100]
    if arrays.suit(options):
        plain = [i for i, each in enumerate(pairs) if arrays.are_plain(*each)]
        quick = arrays.reduce_arrays([pairs[i] for i in plain], options, 2)
        assert len(quick) > 30
        assert [outcome(result) for result in quick.values()] == [expected[plain[i]] for i in quick]


@given(st.integers(0, 2**32), st.sampled_from(["entropy", "gini", "dependency"]))
def test_a_lot_agrees_with_the_oracle(seed, measure):
    random = np.random.default_rng(seed)
    pairs = [pair(random, rows) for rows in (6, 17, 30)]
    results = arrays.reduce_arrays(pairs * 2, {"measure": measure}, 1)
    for i, (x, y) in enumerate(pairs):
        table = oracle.Table(dict(enumerate(x.T.tolist())), y.tolist(), None, tuple(range(5)))
        problem = oracle.Problem(table, oracle.Equivalence(), measure=measure)
        assert results[i].attributes == problem.reduce().attributes
        assert results[i].value == close_to(problem.value(results[i].attributes))


def test_every_form_of_table():
    frame = pd.read_csv(LOANS)
    name, table = frame.columns[-1], rr.read_table(LOANS)
    items = [LOANS, str(LOANS), (LOANS, name), table, frame, (frame, name), [frame, name], (frame, frame[name])]
    assert {result.attributes for result in rr.reduce_many(items, name)} == {rr.reduce(table).attributes}


def test_options_of_tables_and_files_apply(tmp_path):
    (tmp_path / "t.csv").write_text("title\na:b:c\n1:1:x\n2:2:y\n")
    items = [tmp_path / "t.csv", (pd.DataFrame({"a": [1, 2], "b": [1, 2]}), ["x", "y"]), rr.read_table(LOANS)]
    *results, error = rr.reduce_many(items, delimiter=":", skip_rows=1, ignore=iter(["a"]))
    assert [result.attributes for result in results] == [("b",), ("b",)]
    assert "`ignore` cannot change a Table" in str(error)


def test_bad_tables_lose_nothing_else(tmp_path):
    good = pair(np.random.default_rng(0))
    items = [None, good, tmp_path / "none.csv", good[0], (), (rr.Table(*good), "y"), "a\0b", good]
    answers = rr.reduce_many(iter(items))
    assert [i for i, answer in enumerate(answers) if not isinstance(answer, Exception)] == [1, 7]
    assert isinstance(answers[2], FileNotFoundError)
    assert rr.reduce_many([]) == []


def test_an_iterable_that_raises_keeps_what_it_gave():
    paths = [LOANS, "none.csv", LOANS]
    assert [type(each) for each in rr.reduce_many(map(rr.read_table, paths))] == [
        rr.Reduct,
        FileNotFoundError,
        rr.Reduct,
    ]
    with pytest.warns(UserWarning, match="ended with an error after 1 table"):
        assert len(rr.reduce_many(rr.read_table(path) for path in paths)) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"tolerence": 0.1},
        {"tolerance": 2},
        {"measure": "best"},
        {"measure": "cost"},
        {"relation": "near"},
        {"model": 0.8},
        {"max_size": 0},
        {"n_jobs": 0},
        {"progress": "yes"},
        {"identifiers": "all"},
        {"delimiter": ";;"},
        {"encoding": "klingon"},
        {"client": "here"},
    ],
    ids=str,
)
def test_a_bad_option_raises_before_any_table_is_taken(options):
    tables = iter([LOANS])
    with pytest.raises((ValueError, TypeError), match=f"`{next(iter(options))}`"):
        rr.reduce_many(tables, **options)
    assert list(tables) == [LOANS]


@pytest.mark.parametrize("tables", [LOANS, str(LOANS), np.eye(3), pd.DataFrame({"a": [1]}), {"a": LOANS}, 3])
def test_one_table_is_not_many(tables):
    with pytest.raises(TypeError, match="`tables` must be"):
        rr.reduce_many(tables)


def test_an_iterable_may_reuse_its_arrays():
    def shuffled():
        random = np.random.default_rng(0)
        x, y = pair(random)
        for _ in range(100):
            random.shuffle(y)
            yield x, y

    assert rr.reduce_many(shuffled(), n_jobs=2) == [rr.reduce(x, y) for x, y in shuffled()]


@pytest.mark.parametrize("include", [(), "absent"])
def test_few_large_tables_are_held_at_once(include):
    alive, counts = weakref.WeakSet(), []

    def tables():
        for _ in range(12):
            gc.collect(1)
            counts.append(len(alive))
            table = rr.Table(np.zeros((1000, 600), np.uint8), np.arange(1000) % 2)
            alive.add(table)
            yield table

    assert len(rr.reduce_many(tables(), n_jobs=2, include=include)) == 12
    assert max(counts) <= 5


def test_ctrl_c_stops_it_and_its_threads(request):
    # A process that was started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    random = np.random.default_rng(0)
    slow = random.random((20_000, 20)), random.integers(2, size=20_000)

    def endless():
        for count in itertools.count():
            if count == 3:
                _thread.interrupt_main()
            yield slow

    with pytest.raises(KeyboardInterrupt):
        rr.reduce_many(endless(), relation=rr.Fuzzy(combine="mean"), n_jobs=2)
    for thread in threading.enumerate():
        if thread.name.startswith("roughrs"):
            thread.join(30)
            assert not thread.is_alive()


def test_a_function_as_measure_runs_on_the_callers_thread():
    threads, random = set(), np.random.default_rng(0)

    def impurity(counts):
        threads.add(threading.current_thread())
        return 1 - counts.max(axis=1) / counts.sum(axis=1)

    pairs = [pair(random) for _ in range(12)]
    assert rr.reduce_many(pairs, measure=impurity) == [rr.reduce(*each, measure=impurity) for each in pairs]
    assert threads == {threading.main_thread()}


def test_a_cluster_gives_the_same_answers(client):
    random = np.random.default_rng(1)
    items = [pair(random) for _ in range(80)]
    items[40:40] = [LOANS, rr.read_table(LOANS), Path("none.csv").absolute(), (np.eye(2), [1])]
    expected = list(map(outcome, rr.reduce_many(items, tolerance=0.1)))
    items.insert(70, threading.Lock())
    answers = rr.reduce_many(items, tolerance=0.1, client=client)
    assert isinstance(answers.pop(70), Exception)
    assert list(map(outcome, answers)) == expected
