"""The oracle is trusted because it gives the published answers."""

import csv
from math import exp, sqrt

import oracle
import pytest
import worked
from oracle.scales import scaled_gap


def numbered(memberships):
    return {row for row, share in enumerate(memberships, 1) if share}


def blocks(space):
    return sorted({tuple(sorted(numbered(degrees))) for degrees in space.matrix})


def values(space, *measures):
    return [oracle.value_of(space, measure) for measure in measures]


def test_nine_rows_granules_and_measures():
    columns, decision = worked.NINE_ROWS
    space = oracle.Space(oracle.Table(columns, decision))
    assert blocks(space) == [(1,), (2, 4), (3, 5), (6, 7), (8, 9)]
    assert space.granularity() == pytest.approx(17 / 81)
    assert oracle.Space(oracle.Table({**columns, "d": decision})).granularity() == pytest.approx(15 / 81)
    assert values(space, "granularity", "dependency", "entropy", "gini", "roughness") == pytest.approx(
        [2 / 81, 7 / 9, 2 / 9, 1 / 9, 4 / 11]
    )
    information = [f"self_information{side}" for side in ("", "_lower", "_upper", "_sum")]
    assert values(space, *information) == pytest.approx([0.3395, 0.1165, 0.0750, 0.1916], abs=5e-5)


def test_nine_rows_significance_and_reduct():
    problem = oracle.Problem(oracle.Table(*worked.NINE_ROWS), measure="granularity")
    assert [81 * problem.inner(name, "abcef") for name in "abcef"] == pytest.approx([0, 4, 0, 0, 4])
    assert [81 * problem.outer(name, "f") for name in "abce"] == pytest.approx([2, 6, 2, 0])
    assert problem.core() == ("b", "f")
    assert problem.all_reducts() == [("b", "f")]
    assert problem.reduce().attributes == ("f", "b")


def test_search_options():
    problem = oracle.Problem(oracle.Table(*worked.NINE_ROWS), measure="granularity")
    assert problem.reduce(start="core").attributes == ("b", "f")
    assert problem.reduce(include=["e"]).attributes[0] == "e"
    assert problem.reduce(tolerance=0.5).attributes == ("f",)
    assert problem.reduce(max_size=1) == oracle.search.Reduction(("f",), (("add", "f", pytest.approx(8 / 81)),), False)


def test_search_goes_on_when_nothing_gains():
    bits = {name: [row >> place & 1 for row in range(8)] for place, name in enumerate("abc")}
    parity = [row.bit_count() % 2 for row in range(8)]
    assert oracle.Problem(oracle.Table(bits, parity)).reduce().attributes == ("a", "b", "c")


def test_a_measure_that_prefers_no_attributes_is_refused():
    table = oracle.Table({"a": list("ppppqq")}, list("yyyyyn"))
    with pytest.raises(ValueError, match="no attributes"):
        oracle.Problem(table, model=oracle.Probabilistic(0.8), measure="dependency").reduce()


def test_students():
    columns, decision = worked.STUDENTS
    assert oracle.Problem(oracle.Table(columns, decision)).all_reducts() == [("食堂饭钱", "超市花销")]

    space = oracle.Space(oracle.Table({"贫困": decision}))
    concept = [1, 1, 0, 0, 0, 0, 1, 0]
    assert numbered(space.lower(concept)) == {1, 2}
    assert numbered(space.upper(concept)) == {1, 2, 7, 8}
    assert space.roughness(concept) == 1 / 2


def test_students_with_a_fuzzy_concept():
    space = oracle.Space(oracle.Table(*worked.STUDENTS), ["食堂饭钱", "超市花销"])
    concept = [0.9, 0.7, 0.2, 0.6, 0.5, 0.4, 0.8, 0.3]
    assert space.lower(concept) == [0.7, 0.7, 0.2, 0.2, 0.4, 0.4, 0.3, 0.3]
    assert space.upper(concept) == [0.9, 0.9, 0.6, 0.6, 0.5, 0.5, 0.8, 0.8]
    assert space.roughness(concept, 0.7, 0.6) == pytest.approx(2 / 3)
    assert space.roughness(concept, 1, 0.95) == 0
    assert space.roughness(concept) == pytest.approx(3 / 7)


def ten_rows(model=None):
    table = oracle.Table(*worked.TEN_ROWS)
    return oracle.Space(table, model=model), table.members("D1")


def test_ten_rows_classical():
    space, _ = ten_rows()
    assert blocks(space) == [(1, 5), (2,), (3, 4), (6, 7), (8, 9, 10)]
    assert numbered(space.positive_region()) == {2, 3, 4, 6, 7}
    assert not any(space.negative_region())
    assert values(space, "dependency", "mixed_uncertainty") == pytest.approx([1 / 2, 17 / 200])


def test_ten_rows_max_decision():
    space, first = ten_rows(oracle.MaxDecision())
    assert numbered(space.lower(first)) == {2, 8, 9}
    assert numbered(space.upper(first)) == {1, 2, 5, 8, 9, 10}
    assert values(
        space, "dependency", "roughness", "boundary_roughness", "majority_granularity", "mixed_uncertainty"
    ) == pytest.approx([7 / 10, 8 / 15, 1 / 2, 17 / 100, 17 / 200])


def test_ten_rows_probabilistic():
    space, first = ten_rows(oracle.Probabilistic(0.6, 0.4))
    assert numbered(space.lower(first)) == {2, 8, 9, 10}
    assert numbered(space.boundary(first)) == {1, 5}
    assert numbered(space.negative(first)) == {3, 4, 6, 7}
    assert values(space, "dependency", "coverage", "balanced_coverage") == pytest.approx([4 / 5, 7 / 10, 25 / 36])


def test_ten_rows_losses():
    losses = oracle.Losses(4, 4, 1)
    assert (losses.alpha, losses.beta, losses.gamma) == (0.75, 0.25, 0.5)
    assert values(ten_rows(losses)[0], "cost") == pytest.approx([1])
    assert values(ten_rows(oracle.Losses(4, 4, 1, positive="D1"))[0], "cost") == pytest.approx([1 / 2])


@pytest.mark.parametrize("defer", [None, 2.5])
def test_losses_are_two_way_when_deferring_never_pays(defer):
    losses = oracle.Losses(9, 3, defer)
    assert losses.alpha == losses.beta == losses.gamma == 0.75


def test_six_rows():
    table = oracle.Table(*worked.SIX_ROWS)
    spaces = [oracle.Space(table, [name]) for name in ("fine", "coarse")]
    assert [space.roughness(table.members("in")) for space in spaces] == [1, 1]
    assert [oracle.value_of(space, "boundary_roughness") for space in spaces] == pytest.approx([2 / 3, 1])


def test_parking():
    action, risks = oracle.bayes_decision([0.8, 0.2], {"meter": [2, 12], "lot": [7, 7]})
    assert action == "meter"
    assert risks == pytest.approx({"meter": 4, "lot": 7})


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (oracle.Fuzzy(), [0.1002, 0.3597, 0.4078, 0.5501, 1]),
        (oracle.Neighborhood(0.1, scale="none"), [0, 1 / 3, 1 / 3, 1 / 2, 1]),
    ],
)
def test_jensen_and_shen(relation, expected):
    problem = oracle.Problem(oracle.Table(*worked.JENSEN_SHEN), relation, measure="dependency")
    assert [problem.value(subset) for subset in ("a", "b", "c", "ac", "bc")] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"combine": "lukasiewicz"}, 0.25),
        ({"combine": "min"}, 0.5),
        ({"combine": "product"}, 0.375),
        ({"combine": "mean"}, 0.625),
        ({"combine": "min", "similarity": "gaussian"}, exp(-1 / 8)),
    ],
)
def test_fuzzy_degrees(options, expected):
    table = oracle.Table({"a": [0, 0.5], "b": [0, 0.25]})
    assert oracle.Fuzzy(scale="none", **options).matrix(table, "ab")[0] == pytest.approx([1, expected])


def test_kryszkiewicz():
    table, relation = oracle.Table(*worked.KRYSZKIEWICZ), oracle.Equivalence(missing="any")
    granules = [numbered(degrees) for degrees in oracle.Space(table, relation=relation).matrix]
    assert granules == [{1}, {2, 6}, {3}, {4, 5}, {4, 5, 6}, {2, 5, 6}]
    problem = oracle.Problem(table, relation, measure="dependency")
    assert problem.value(table.attributes) == 1 / 2
    assert problem.is_reduct(["size", "speed"])


def test_hu_on_wine(datasets):
    with open(datasets / "data" / "wine.csv", newline="", encoding="utf-8") as file:
        *columns, decision = zip(*list(csv.reader(file))[1:], strict=True)
    table = oracle.Table({place: list(map(float, cells)) for place, cells in enumerate(columns, 1)}, decision)
    radius, added, _ = worked.HU_SELECTIONS["wine"]
    problem = oracle.Problem(table, oracle.Neighborhood(radius, "euclidean", "range"), measure="dependency")
    assert list(problem.reduce().attributes) == added


@pytest.mark.parametrize(
    ("scale", "expected"), [("none", 2), ("range", 1 / 2), ("auto", 1 / 2), ("std", 2 / sqrt(11 / 3)), ("rank", 3 / 8)]
)
def test_scales_skip_missing_cells_and_repeat_weighted_ones(scale, expected):
    assert scaled_gap([0, 0, 2, None, 4], [1] * 5, scale)(0, 2) == pytest.approx(expected)
    assert scaled_gap([0, 2, 4], [2, 1, 1], scale)(0, 2) == pytest.approx(expected)


def test_auto_ranks_a_column_once_its_outlier_is_cut():
    assert scaled_gap([*range(18), 1000], [1] * 19, "auto")(0, 1) == pytest.approx(1 / 1000)
    assert scaled_gap([*range(19), 1000], [1] * 20, "auto")(0, 1) == pytest.approx(1 / 20)
    assert scaled_gap([*range(19), 1000], [1] * 20, "auto", fuzzy=True)(0, 1) == pytest.approx(1 / sqrt(35))


@pytest.mark.parametrize("table", [worked.NINE_ROWS, worked.TEN_ROWS, worked.KRYSZKIEWICZ])
def test_grouping_agrees_with_the_matrix(table):
    weights = [0.5 + row % 3 for row in range(len(table[1]))]
    weighted = oracle.Table(*table, weights)
    space = oracle.Space(weighted, weighted.attributes[:2])
    assert [each.counts for each in space.granules_by_grouping()] == [
        each.counts for each in space.granules_by_matrix()
    ]
    assert oracle.value_of(space, "dependency") == weighted.mean(space.positive_region())
