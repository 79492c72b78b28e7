"""Every relation with every model and measure, against the oracle."""

import pytest
import roughrs as rr
from engine import close_to, on_every_path
from hypothesis import given, settings
from setups import MODELS, RELATIONS, measures_under, randoms, setups

each_relation = pytest.mark.parametrize("relation", RELATIONS)
each_model = pytest.mark.parametrize("model", MODELS)


def compare_on(relation, model, share, check):
    """Runs `check(setup, random)` on a `share` of the usual number of examples."""

    @settings(max_examples=max(1, round(share * settings().max_examples)))
    @given(setups([relation], [model], rows=(1, 18)), randoms())
    def run(setup, random):
        check(setup, random)

    run()


def some_of(names, random):
    return random.sample(names, random.randint(0, len(names)))


@each_relation
@each_model
def test_values(relation, model):
    def check(setup, random):
        subsets = [setup.case.names, some_of(setup.case.names, random)]
        for measure in measures_under(setup.model):
            setup.comparison(measure).assert_same_values(subsets)

    compare_on(relation, model, 1 / 8, check)


@each_relation
@each_model
def test_significance(relation, model):
    def check(setup, random):
        for measure in random.sample(measures_under(setup.model), 4):
            setup.comparison(measure).assert_same_significance(some_of(setup.case.names, random))

    compare_on(relation, model, 1 / 8, check)


@each_relation
@each_model
def test_cores_and_reducts(relation, model):
    def check(setup, random):
        names = setup.case.names
        for measure in [None, *random.sample(measures_under(setup.model), 3)]:
            comparison = setup.comparison(measure)
            if comparison.oracle.is_misled():
                with pytest.raises(ValueError, match="no attributes"):
                    comparison.ask(rr.reduce)
                continue
            tolerance = random.choice([0, 0, 0.13])
            comparison.assert_same_search(
                tolerance=tolerance,
                start=random.choice(["empty", "empty", "core"]),
                include=random.sample(names, random.random() < 0.2),
            )
            comparison.assert_same_core()
            comparison.assert_same_verdict(comparison.oracle.reduce().attributes)
            comparison.assert_same_verdict(some_of(names, random), tolerance)

    compare_on(relation, model, 1 / 8, check)


def test_weighted_classes_add_up_in_one_order():
    table = rr.Table({"a": [None] * 3}, ["x", "y", "z"], weights=[0.1, 0.1, 1.7], categorical=["a"])
    options = {"relation": rr.Equivalence(missing="any"), "model": rr.Losses(6, 4, (1, 2), positive="x")}
    found = on_every_path(lambda n_jobs: rr.evaluate(table, subsets=[["a"]], n_jobs=n_jobs, **options))
    assert found == close_to([4 * 0.1 / 1.9])
