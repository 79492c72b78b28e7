"""Spaces, models and fuzzy relations on tables whose answers are published."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
import worked


def space_of(example, **options):
    """Rows are numbered from 1."""
    columns, decision = example
    return rr.Space(pd.DataFrame(columns, range(1, len(decision) + 1)), decision, **options)


def rows(inside):
    return set(inside.index[inside])


def values(space, *measures):
    return [space.measure(measure) for measure in measures]


def test_nine_rows():
    space = space_of(worked.NINE_ROWS)
    assert space.granules() == [{1}, {2, 4}, {3, 5}, {6, 7}, {8, 9}]
    assert [space.granularity(), space.relative_granularity()] == pytest.approx([17 / 81, 2 / 81])
    columns, decision = worked.NINE_ROWS
    assert rr.Space(pd.DataFrame(columns).assign(d=decision), None).granularity() == pytest.approx(15 / 81)
    assert values(space, "dependency", "entropy", "gini", "roughness") == pytest.approx([7 / 9, 2 / 9, 1 / 9, 4 / 11])
    information = [f"self_information{side}" for side in ("", "_lower", "_upper", "_sum")]
    assert values(space, *information) == pytest.approx([0.3395, 0.1165, 0.0750, 0.1916], abs=5e-5)


def test_students():
    frame = pd.DataFrame({"贫困": worked.STUDENTS[1]}, [f"s{number}" for number in range(1, 9)])
    space, concept = rr.Space(frame, None), {"s1", "s2", "s7"}
    assert rows(space.lower(concept)) == {"s1", "s2"}
    assert rows(space.upper(concept)) == {"s1", "s2", "s7", "s8"}
    assert space.roughness(concept) == 1 / 2


def test_students_with_a_fuzzy_concept():
    space = space_of(worked.STUDENTS, attributes=["食堂饭钱", "超市花销"])
    concept = [0.9, 0.7, 0.2, 0.6, 0.5, 0.4, 0.8, 0.3]
    assert space.lower(concept).tolist() == [0.7, 0.7, 0.2, 0.2, 0.4, 0.4, 0.3, 0.3]
    assert space.upper(concept).tolist() == [0.9, 0.9, 0.6, 0.6, 0.5, 0.5, 0.8, 0.8]
    assert space.roughness(concept, alpha=0.7, beta=0.6) == pytest.approx(2 / 3)
    assert space.roughness(concept, alpha=1, beta=0.95) == 0
    assert space.roughness(concept) == pytest.approx(3 / 7)


def test_ten_rows_classical():
    space = space_of(worked.TEN_ROWS)
    assert space.granules() == [{1, 5}, {2}, {3, 4}, {6, 7}, {8, 9, 10}]
    assert rows(space.regions() == "positive") == {2, 3, 4, 6, 7}
    assert values(space, "dependency", "mixed_uncertainty") == pytest.approx([1 / 2, 17 / 200])


def test_ten_rows_max_decision():
    space = space_of(worked.TEN_ROWS, model=rr.MaxDecision())
    assert (rows(space.lower("D1")), rows(space.upper("D1"))) == ({2, 8, 9}, {1, 2, 5, 8, 9, 10})
    assert values(
        space, "dependency", "roughness", "boundary_roughness", "majority_granularity", "mixed_uncertainty"
    ) == pytest.approx([7 / 10, 8 / 15, 1 / 2, 17 / 100, 17 / 200])


def test_ten_rows_probabilistic():
    space = space_of(worked.TEN_ROWS, model=rr.Probabilistic(0.6, 0.4))
    regions = space.regions("D1")
    assert (rows(regions == "positive"), rows(regions == "boundary")) == ({2, 8, 9, 10}, {1, 5})
    assert values(space, "dependency", "coverage", "balanced_coverage", None) == pytest.approx(
        [4 / 5, 7 / 10, 25 / 36, 25 / 36]
    )


def test_ten_rows_losses():
    losses = rr.Losses(4, 4, 1)
    assert (losses.alpha, losses.beta, losses.gamma) == (0.75, 0.25, 0.5)
    assert space_of(worked.TEN_ROWS, model=losses).measure() == pytest.approx(1)
    assert space_of(worked.TEN_ROWS, model=rr.Losses(4, 4, 1, positive="D1")).measure() == pytest.approx(1 / 2)


@pytest.mark.parametrize("defer", [None, 2.5])
def test_losses_are_two_way_when_deferring_never_pays(defer):
    losses = rr.Losses(9, 3, defer)
    assert losses.alpha == losses.beta == losses.gamma == 0.75


def test_six_rows():
    spaces = [space_of(worked.SIX_ROWS, attributes=[name]) for name in ("fine", "coarse")]
    assert [space.roughness({1, 6}) for space in spaces] == [1, 1]
    assert [space.measure("boundary_roughness") for space in spaces] == pytest.approx([2 / 3, 1])


def test_parking():
    decision = rr.bayes_decision([0.8, 0.2], {"meter": [2, 12], "lot": [7, 7]})
    assert (decision.action, decision.risks) == ("meter", pytest.approx({"meter": 4, "lot": 7}))


def test_jensen_and_shen():
    table = space_of(worked.JENSEN_SHEN).table
    found = rr.evaluate(table, subsets=[list(subset) for subset in ("a", "b", "c", "ac", "bc")], relation=rr.Fuzzy())
    assert found == pytest.approx([0.1002, 0.3597, 0.4078, 0.5501, 1], abs=5e-5)
    assert rr.reduce(table, relation=rr.Fuzzy()).attributes == ("c", "b")


def test_kryszkiewicz():
    space = space_of(worked.KRYSZKIEWICZ, relation=rr.Equivalence(missing="any"))
    assert space.granules() == [{1}, {2, 6}, {3}, {4, 5}, {4, 5, 6}, {2, 5, 6}]
    assert space.measure("dependency") == 1 / 2


@pytest.mark.parametrize("unit", [1, 10_000])
def test_units_do_not_matter_to_a_fuzzy_relation(unit):
    frame = pd.DataFrame({"x": np.array([1000, 1100, 9000, 9100]) / unit, "z": [0.1, 0.9, 0.1, 0.9]})
    assert rr.reduce(frame, list("nnpp"), relation=rr.Fuzzy()).attributes == ("x",)
