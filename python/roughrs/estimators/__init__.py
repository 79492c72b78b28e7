"""scikit-learn estimators. They take text columns, missing cells and weights as `roughrs.Table` does."""

from roughrs._extras import require

require("sklearn", "sklearn", "roughrs.estimators")

from roughrs.estimators._selector import ReductSelector  # noqa: E402

__all__ = [
    "ReductSelector",
]
