"""Random combinations of a table, a relation and a model, in the oracle's form."""

from dataclasses import dataclass, replace
from random import Random

import oracle
import roughrs as rr
from engine import Comparison
from hypothesis import strategies as st
from oracle.relations import COMBINATIONS, IMPLICATORS, SIMILARITIES, TNORMS
from strategies import SCALES, Case, cases, for_package, neighborhoods, nominal_cases

RELATIONS = ("equivalence", "tolerance", "neighborhood", "fuzzy")
MODELS = ("classical", "probabilistic", "losses", "max-decision")

# Small granules have round shares, so these thresholds are often met exactly.
THRESHOLDS = [(0.6, 0.4), (0.75, None), (0.5, None), (1, 0), (2 / 3, 1 / 3), (0.3, 0.1), (0.9, 0.5), (0.25, 0.25)]
EVEN_LOSSES = [(4, 4, 1, 0, 0), (1, 1, None, 0, 0), (3, 3, 2, 0, 0), (10, 10, 2, 1, 1), (2, 2, 0, -1, -1)]
UNEVEN_LOSSES = [(9, 3, None, 0, 0), (6, 4, (1, 2), 0, 0), (1, 20, 0.5, 0, 0.25), (5, 2, 1, -3, 0)]


@dataclass(frozen=True)
class Setup:
    case: Case
    relation: object
    model: object = None

    @property
    def grains(self):
        """Fuzzy counts are sums of floats. The two grains add them in different orders, so a table takes one."""
        return [len(self.case) % 2 == 1] if isinstance(self.relation, oracle.Fuzzy) else [False, True]

    def comparison(self, measure, grains=None):
        return Comparison(self.case, self.relation, measure, grains=grains or self.grains, model=self.model)

    def options(self):
        return {"relation": for_package(self.relation), "model": for_package(self.model)}

    def space(self, attributes=None, **options):
        return rr.Space(self.case.table(), attributes=attributes, **self.options(), **options)

    def oracle_space(self, attributes=None):
        return oracle.Space(self.case.oracle_table(), attributes, self.relation, self.model)


def measures_under(model):
    return [name for name in oracle.MEASURES if name != "cost" or isinstance(model, oracle.Losses)]


@st.composite
def randoms(draw):
    """Options come from a seed, since those drawn one by one are mostly the first."""
    return Random(draw(st.integers(0, 2**32)))


def fuzzy_relation(random):
    options = (SIMILARITIES, SCALES, COMBINATIONS, TNORMS, IMPLICATORS, ("value", "any"))
    relation = oracle.Fuzzy(*(random.choice(list(names)) for names in options))
    # The default way to compare rows has code of its own.
    return replace(relation, similarity="linear", combine="lukasiewicz") if random.random() < 0.3 else relation


def _model(kind, classes, random):
    if kind == "probabilistic":
        return oracle.Probabilistic(*random.choice(THRESHOLDS))
    if kind == "losses":
        positive = random.choice(classes) if random.random() < 0.5 else None
        uneven = UNEVEN_LOSSES if positive is not None or len(classes) != 2 else []
        *losses, true_accept, true_reject = random.choice(EVEN_LOSSES + uneven)
        return oracle.Losses(*losses, true_accept=true_accept, true_reject=true_reject, positive=positive)
    return oracle.MaxDecision() if kind == "max-decision" else None


@st.composite
def setups(draw, relations=RELATIONS, models=MODELS, rows=(1, 24), width=(1, 4)):
    kind = draw(st.sampled_from(relations))
    case = draw((nominal_cases if kind in ("equivalence", "tolerance") else cases)(rows=rows, width=width))
    # Hypothesis repeats its draws, so the table takes part in the seed.
    random = Random(f"{draw(st.integers(0, 2**32))} {case}")
    if case.decision and random.random() < 0.2:
        case = replace(case, decision=["rare", *case.decision[1:]])
    if kind == "neighborhood":
        relation = draw(neighborhoods(case))
    elif kind == "fuzzy":
        relation = fuzzy_relation(random)
    else:
        relation = oracle.Equivalence("any" if kind == "tolerance" else "value")
    classes = case.oracle_table().classes if case.decision else case.table().classes
    model = _model(random.choice(models), classes, random)
    return Setup(case, relation, model)
