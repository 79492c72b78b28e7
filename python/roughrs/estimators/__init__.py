"""scikit-learn estimators. They take text columns, missing cells and weights as `roughrs.Table` does."""

from roughrs._extras import require

require("sklearn", "sklearn", "roughrs.estimators")

from roughrs.estimators._discretizer import Discretizer  # noqa: E402
from roughrs.estimators._neighbors import FuzzyRoughClassifier, NeighborhoodClassifier  # noqa: E402
from roughrs.estimators._rules import RuleClassifier  # noqa: E402
from roughrs.estimators._selector import ReductSelector  # noqa: E402
from roughrs.estimators._three_way import ThreeWayClassifier  # noqa: E402

__all__ = [
    "Discretizer",
    "FuzzyRoughClassifier",
    "NeighborhoodClassifier",
    "ReductSelector",
    "RuleClassifier",
    "ThreeWayClassifier",
]
