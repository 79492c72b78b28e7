"""The laws of the theory, as properties of the package alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import oracle
import pytest
import roughrs as rr
from engine import close_to
from hypothesis import given
from hypothesis import strategies as st
from setups import fuzzy_relation, measures_under, randoms, setups
from strategies import cases, for_package, metrics

CRISP = ("equivalence", "tolerance", "neighborhood")
OF_XU = ("boundary_roughness", "majority_granularity", "mixed_uncertainty")


def crisp_set(space, random):
    return np.array([random.random() < 0.5 for _ in range(len(space.table))])


def fuzzy_set(space, random):
    return np.array([random.choice([0, 1, random.random()]) for _ in range(len(space.table))], dtype=float)


def approximations(space, concept):
    return np.array([space.lower(concept), space.upper(concept)], dtype=float)


def assert_same_spaces(first, second, random):
    for concept in (*first.table.classes[:3], crisp_set(first, random)):
        assert approximations(first, concept) == close_to(approximations(second, concept))
    assert first.regions().equals(second.regions())
    measures = measures_under(None)
    assert list(map(first.measure, measures)) == close_to(list(map(second.measure, measures)))


@given(setups(), randoms())
def test_lower_lies_within_upper_and_a_concept_between_them(setup, random):
    space = setup.space(setup.case.names[:2])
    concept = (fuzzy_set if setup.model != oracle.MaxDecision() else crisp_set)(space, random)
    lower, upper = approximations(space, concept)
    assert ((lower >= 0) & (lower <= upper) & (upper <= 1)).all()
    if setup.model in (None, oracle.MaxDecision()):
        assert ((lower <= concept) & (concept <= upper)).all()


@given(
    setups(models=["classical"]),
    st.sampled_from([("min", "kleene-dienes"), ("product", "reichenbach"), ("lukasiewicz", "lukasiewicz")]),
    randoms(),
)
def test_upper_is_the_dual_of_lower(setup, connectives, random):
    if isinstance(setup.relation, oracle.Fuzzy):
        setup = replace(setup, relation=replace(setup.relation, tnorm=connectives[0], implicator=connectives[1]))
    space = setup.space(setup.case.names[:2])
    concept = fuzzy_set(space, random)
    assert space.upper(concept).tolist() == close_to((1 - space.lower(1 - concept)).tolist())


@given(setups(models=["classical"]), st.sampled_from([0.6, 2 / 3, 0.75, 0.9]), randoms())
def test_ziarkos_model_is_dual_too(setup, alpha, random):
    space = replace(setup, model=oracle.Probabilistic(alpha)).space(setup.case.names[:1])
    concept = crisp_set(space, random)
    assert space.upper(concept).tolist() == (~space.lower(~concept)).tolist()


@given(setups(CRISP, ["classical"]), st.sampled_from([oracle.Probabilistic(1, 0), oracle.Losses(1, 1, 0)]), randoms())
def test_pawlaks_model_is_a_special_case(setup, model, random):
    attributes = setup.case.names[:2]
    assert_same_spaces(setup.space(attributes), replace(setup, model=model).space(attributes), random)


@pytest.mark.parametrize(
    ("thresholds", "losses"),
    [((0.75,), (4, 4, 1)), ((0.8, 0.25), (5, 4, 1)), ((0.25, 0.25), (1, 3))],
    ids=["ziarko", "asymmetric", "two-way"],
)
@given(setup=setups(models=["classical"], rows=(1, 16), width=(1, 2)), random=randoms())
def test_thresholds_are_a_special_case_of_losses(thresholds, losses, setup, random):
    models = oracle.Probabilistic(*thresholds), oracle.Losses(*losses)
    assert_same_spaces(*(replace(setup, model=model).space() for model in models), random)


@given(setups(models=["losses"]), randoms())
def test_the_regions_under_losses_are_bayes_decisions(setup, random):
    space, losses = setup.space(setup.case.names[:1]), setup.model.actions
    label = random.choice(space.table.classes)
    share = space.probabilities()[label].to_numpy()
    risks = rr.bayes_decision(np.c_[share, 1 - share], losses).risks
    actions = space.regions(label).map({"positive": "accept", "boundary": "defer", "negative": "reject"})
    assert [risks[action].iloc[row] for row, action in enumerate(actions)] == close_to(risks.min(axis=1).tolist())


@given(setups(models=["losses"]), st.sampled_from([2.0**-70, 2.0**70]))
def test_the_unit_of_losses_does_not_matter(setup, unit):
    losses = {name: loss for name, loss in setup.model.arguments.items() if name != "positive" and loss is not None}
    scaled = oracle.Losses(
        **setup.model.arguments | {name: np.multiply(loss, unit).tolist() for name, loss in losses.items()}
    )
    table = setup.case.table()
    first, second = (replace(setup, model=model).options() for model in (setup.model, scaled))
    assert (rr.significance(table, attributes=[], **second) / unit).equals(
        rr.significance(table, attributes=[], **first)
    )
    assert rr.core(table, **first) == rr.core(table, **second)


@given(setups(["equivalence", "tolerance"], ["classical", "probabilistic", "max-decision"]), randoms())
def test_fuzzy_on_nominal_columns_is_equivalence(setup, random):
    combine = random.choice(["lukasiewicz", "min", "product"])
    fuzzy = replace(fuzzy_relation(random), combine=combine, missing=setup.relation.missing)
    assert_same_spaces(setup.space(), replace(setup, relation=fuzzy).space(), random)


def assert_never_rises_within_0_and_1(values):
    assert all(later <= earlier + 1e-12 for earlier, later in pairwise([1, *values, 0]))


@given(setups(CRISP, ["max-decision"], width=(2, 6)), randoms())
def test_xus_measures_never_rise_as_attributes_are_added(setup, random):
    names, table = random.sample(setup.case.names, len(setup.case.names)), setup.case.table()
    chain = {"subsets": [names[:size] for size in range(len(names) + 1)], "relation": for_package(setup.relation)}
    for measure in OF_XU:
        values = rr.evaluate(table, measure=measure, model=rr.MaxDecision(), **chain)
        assert_never_rises_within_0_and_1(values)
        assert rr.evaluate(table, measure=measure, **chain) == close_to(values)


@given(cases(), metrics)
def test_xus_measures_never_rise_as_the_radius_shrinks(case, metric):
    table = case.table()
    relations = [rr.Neighborhood(radius, metric) for radius in (2, 0.8, 0.5, 0.3, 0.1, 0)]
    spaces = [rr.Space(table, relation=relation, model=rr.MaxDecision()) for relation in relations]
    for measure in OF_XU:
        assert_never_rises_within_0_and_1([space.measure(measure) for space in spaces])


@given(setups().filter(lambda setup: setup.case.decision), randoms())
def test_whole_weights_equal_repeated_rows(setup, random):
    case = replace(setup.case, weights=None)
    weights = [random.choice([1, 1, 2, 5]) for _ in range(len(case))]
    weighted = replace(setup, case=replace(case, weights=weights)).space()
    repeated = replace(setup, case=case.take(np.repeat(range(len(case)), weights).tolist())).space()
    measures = measures_under(setup.model)
    assert list(map(weighted.measure, measures)) == close_to(list(map(repeated.measure, measures)))
    assert weighted.granularity() == close_to(repeated.granularity())
    label = case.decision[0]
    assert approximations(weighted, label).repeat(weights, axis=1) == close_to(approximations(repeated, label))


@given(setups().filter(lambda setup: setup.case.decision), randoms())
def test_row_order_does_not_matter(setup, random):
    case = setup.case
    shuffled = case.take(random.sample(range(len(case)), len(case)))
    options = {"measure": random.choice(measures_under(setup.model)), "attributes": case.names[:1], **setup.options()}
    first, second = (rr.significance(each.table(), **options).fillna(0).to_numpy() for each in (case, shuffled))
    # Fuzzy counts are sums of floats, whose last bit hangs on their order.
    assert first == pytest.approx(second, rel=0, abs=1e-13 * isinstance(setup.relation, oracle.Fuzzy))


@pytest.mark.parametrize("forbidding", [1e9, 1e30, 1e100])
def test_a_forbidding_loss_leaves_the_others_their_precision(forbidding):
    space = rr.Space(np.array([[0], [0], [0], [1]]), list("ynny"), model=rr.Losses(forbidding, 1, positive="y"))
    assert space.measure("cost") == pytest.approx(1 / 4, rel=1e-14, abs=0)


@given(st.integers(1, 4), st.integers(1, 5), randoms())
def test_bayes_decisions_on_many_rows(states, actions, random):
    losses = {f"action {number}": [random.uniform(-5, 5) for _ in range(states)] for number in range(actions)}
    chances = np.random.default_rng(random.randrange(2**32)).dirichlet([1] * states, 6)
    found = rr.bayes_decision(chances, losses)
    for row, of_row in enumerate(chances):
        action, risks = oracle.bayes_decision(of_row, losses)
        assert (found.action[row], found.risks.loc[row].to_dict()) == (action, close_to(risks))
        assert rr.bayes_decision(of_row, losses) == (action, close_to(risks))


def test_bayes_decisions_go_by_the_names_of_states_and_the_first_action_wins_a_tie():
    space = rr.Space(np.array([[0], [0], [1]]), ["ill", "well", "well"])
    losses = {"treat": {"well": 0.1 + 0.2, "ill": 0}, "wait": {"ill": 0.3, "well": 0}}
    assert rr.bayes_decision(space.probabilities(), losses).action.tolist() == ["treat", "treat", "wait"]
    assert rr.bayes_decision({"well": 0.9, "ill": 0.1}, losses).action == "wait"
