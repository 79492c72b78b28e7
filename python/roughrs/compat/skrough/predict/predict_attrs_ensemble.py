"""Prediction by a vote of reducts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array
from roughrs.compat.skrough.predict._voting import predict
from roughrs.compat.skrough.structs.attrs_subset import AttrsSubset


def predict_attrs_ensemble(
    model_ensemble: Iterable[AttrsSubset],
    reference_data: Array,
    reference_data_y: Array,
    predict_data: Array,
    return_proba: bool = False,
    predict_strategy: str = "majority",
    no_answer_strategy: str = "missing",
    raw_mode: bool = False,
    fill_missing: Any = np.nan,
    preferred_prediction_dtype: Any = None,
    seed: Any = None,
    n_jobs: int | None = None,
) -> Any:
    """The class with most votes or, with `return_proba`, the shares of votes and the classes."""
    return predict(
        [(None, model.attrs) for model in model_ensemble],
        reference_data,
        reference_data_y,
        predict_data,
        return_proba,
        predict_strategy,
        no_answer_strategy,
        raw_mode,
        fill_missing,
        preferred_prediction_dtype,
        seed,
    )


explain_missing(__name__)
