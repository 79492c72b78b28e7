"""A function of the class counts as the measure."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
import worked
from engine import close_to, summary
from hypothesis import given
from hypothesis import strategies as st
from setups import setups
from strategies import for_package

NINE_ROWS = pd.DataFrame(worked.NINE_ROWS[0]), worked.NINE_ROWS[1]


def own_and_other(counts, classes):
    is_own = classes[:, None] == np.arange(counts.shape[1])
    return counts[is_own], counts.sum(axis=1, where=~is_own)


def entropy(counts, classes):
    own, other = own_and_other(counts, classes)
    return np.log1p(other / own) / np.log(2)


def granularity(counts, *, weights, classes):
    return weights @ own_and_other(counts, classes)[1] / weights.sum() ** 2


def majority_granularity(counts, weights):
    return counts.max(axis=1) / weights.sum()


def impure(counts):
    return (counts > 0).sum(axis=1) > 1


@given(setups(models=["classical"]), st.sampled_from([entropy, granularity, majority_granularity]))
def test_a_function_reproduces_a_built_in_measure(setup, function):
    table, relation, names = setup.case.table(), for_package(setup.relation), setup.case.names

    def both(ask, **options):
        return [ask(table, relation=relation, measure=each, **options) for each in (function, function.__name__)]

    found, expected = both(rr.evaluate, subsets=[[], names[-1:], names[::-1]])
    assert found == close_to(expected)
    found, expected = map(summary, both(rr.reduce))
    assert found == expected | {"values": close_to(expected["values"])}
    found, expected = both(rr.significance, attributes=names[:2])
    assert found.fillna(0).to_numpy() == close_to(expected.fillna(0).to_numpy())
    found, expected = both(rr.core, exclude=names[1:2])
    assert found == expected


def test_a_function_works_wherever_a_name_does():
    result = rr.reduce(*NINE_ROWS, measure=impure, exclude=["a"])
    assert (set(result.attributes), result.value) == ({"b", "f"}, pytest.approx(2 / 9))
    assert "impure" in repr(result)
    assert rr.is_reduct(*NINE_ROWS, attributes=["b", "f"], measure=impure)
    assert rr.Space(*NINE_ROWS, attributes=["f", "b"]).measure(impure) == pytest.approx(2 / 9)


def test_a_loss_may_be_negative():
    result = rr.reduce(*NINE_ROWS, measure=lambda counts: impure(counts) - 5)
    assert (set(result.attributes), result.value) == ({"b", "f"}, pytest.approx(2 / 9 - 5))


def test_the_columns_of_the_counts_are_the_tables_classes():
    space, seen = rr.Space(pd.DataFrame({"a": list("uuuv")}), list("zbzm")), []
    space.measure(lambda counts: seen.append(counts) or 0)
    assert dict(zip(space.table.classes, seen[0][0], strict=True)) == {"z": 2, "b": 1, "m": 0}


@pytest.mark.parametrize("error", [ZeroDivisionError("mine"), KeyboardInterrupt(), StopIteration()])
@pytest.mark.parametrize("calls", [0, 4])
@pytest.mark.parametrize("ask", [rr.reduce, rr.core, rr.significance])
def test_its_exceptions_reach_the_caller(ask, calls, error):
    allowed = list(range(calls))

    def failing(counts):
        if not allowed:
            raise error
        allowed.pop()
        return impure(counts)

    with pytest.raises(type(error)) as caught:
        ask(*NINE_ROWS, measure=failing, n_jobs=2)
    assert caught.value is error


def test_it_may_call_the_package():
    result = rr.reduce(*NINE_ROWS, measure=lambda counts: impure(counts) * len(rr.core(*NINE_ROWS, n_jobs=2)), n_jobs=2)
    assert result.value == pytest.approx(4 / 9)


@pytest.mark.parametrize("answer", [None, "0.5", 1j, [1, 2], np.zeros((9, 2)), {"loss": 1}, [[1], [1, 2]]], ids=repr)
def test_what_is_no_loss_is_refused(answer):
    with pytest.raises(TypeError, match=r"`measure`.*must return a number"):
        rr.reduce(*NINE_ROWS, measure=lambda counts: answer)


@pytest.mark.parametrize("answer", [np.nan, np.inf, [0] * 8 + [np.nan]], ids=repr)
def test_a_loss_must_be_finite(answer):
    with pytest.raises(ValueError, match=r"`measure`.*NaN or an infinity"):
        rr.reduce(*NINE_ROWS, measure=lambda counts: answer)


def test_it_cannot_change_the_table():
    def meddling(counts, weights):
        weights[0] = 100

    table = rr.Table(*NINE_ROWS, weights=np.arange(1.0, 10))
    with pytest.raises(ValueError, match="read-only"):
        rr.reduce(table, measure=meddling)
    assert table.weights[0] == 1
