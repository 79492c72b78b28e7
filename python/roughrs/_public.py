"""The public names."""

from roughrs._batch import reduce_many, sweep
from roughrs._bayes import BayesDecision, bayes_decision
from roughrs._compare import compare
from roughrs._core import VERSION as __version__
from roughrs._ensembles import Bireduct, PermutationTest, rank, sample_reducts
from roughrs._exact import all_reducts, discernibility, shortest_reducts
from roughrs._files import read_table
from roughrs._incremental import IncrementalReducer
from roughrs._models import Losses, MaxDecision, Probabilistic
from roughrs._reduction import core, evaluate, is_reduct, reduce, significance
from roughrs._relations import Equivalence, Fuzzy, Neighborhood
from roughrs._result import Reduct, Step
from roughrs._rules import Condition, Rule, RuleSet, induce_rules
from roughrs._space import Space
from roughrs._table import Table

__all__ = [
    "BayesDecision",
    "Bireduct",
    "Condition",
    "Equivalence",
    "Fuzzy",
    "IncrementalReducer",
    "Losses",
    "MaxDecision",
    "Neighborhood",
    "PermutationTest",
    "Probabilistic",
    "Reduct",
    "Rule",
    "RuleSet",
    "Space",
    "Step",
    "Table",
    "__version__",
    "all_reducts",
    "bayes_decision",
    "compare",
    "core",
    "discernibility",
    "evaluate",
    "induce_rules",
    "is_reduct",
    "rank",
    "read_table",
    "reduce",
    "reduce_many",
    "sample_reducts",
    "shortest_reducts",
    "significance",
    "sweep",
]
