"""Ways to run the engine on each of its code paths, and to hold its answers against the oracle's."""

from contextlib import contextmanager
from itertools import product

import pytest
import roughrs as rr
from roughrs import _core
from strategies import for_package

LEVELS = _core.vector_levels()


@contextmanager
def tuned(level, fine_grained):
    _core.tune(level, fine_grained)
    try:
        yield
    finally:
        _core.tune(LEVELS[-1], False)


def on_every_path(ask, grains=(False, True)):
    """The answer to `ask(n_jobs)`, which must be the same to the last bit however the engine runs.

    Fine-grained runs send small tables down the paths that are meant for large ones.
    """
    answers = {}
    for level, fine_grained, n_jobs in product(LEVELS, grains, (1, 2)):
        with tuned(level, fine_grained):
            answers[level, fine_grained, n_jobs] = ask(n_jobs)
    first = next(iter(answers.values()))
    assert answers == dict.fromkeys(answers, first)
    return first


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-11)


def summary(result):
    """A result as plain values."""
    return {
        "attributes": result.attributes,
        "steps": [(step.action, step.attribute) for step in result.steps],
        "reached": result.reached,
        "values": [*(step.value for step in result.steps), result.value, result.full_value],
    }


class Comparison:
    """Asks one table the same question through the package and through the oracle."""

    def __init__(self, case, relation, measure, exclude=(), grains=(False, True), model=None):
        self.table, self.grains = case.table(), grains
        self.oracle = case.problem(relation, measure, exclude, model)
        self.options = {"relation": for_package(relation), "measure": measure, "exclude": exclude}
        if model is not None:
            self.options["model"] = for_package(model)

    def ask(self, function, keep=lambda answer: answer, **options):
        return on_every_path(
            lambda n_jobs: keep(function(self.table, n_jobs=n_jobs, **self.options, **options)), self.grains
        )

    def assert_same_values(self, subsets):
        assert self.ask(rr.evaluate, subsets=subsets) == close_to([self.oracle.value(each) for each in subsets])

    def assert_same_search(self, **options):
        expected = self.oracle.reduce(**options)
        values = [value for _, _, value in expected.steps]
        assert self.ask(rr.reduce, summary, **options) == {
            "attributes": expected.attributes,
            "steps": [(action, name) for action, name, _ in expected.steps],
            "reached": expected.reached,
            "values": close_to([*values, *map(self.oracle.value, [expected.attributes, self.oracle.attributes])]),
        }

    def assert_same_significance(self, subset=None):
        inside = self.oracle.attributes if subset is None else subset
        inner = {name: self.oracle.inner(name, inside) for name in inside}
        outer = {name: self.oracle.outer(name, inside) for name in self.oracle.attributes if name not in inside}
        found = self.ask(
            rr.significance,
            lambda frame: [frame[side].dropna().to_dict() for side in ("inner", "outer")],
            attributes=subset,
        )
        assert found == [close_to(inner), close_to(outer)]

    def assert_same_core(self):
        assert self.ask(rr.core) == self.oracle.core()

    def assert_same_verdict(self, subset, tolerance=0.0):
        expected = self.oracle.is_reduct(subset, tolerance)
        assert self.ask(rr.is_reduct, attributes=subset, tolerance=tolerance) is expected
