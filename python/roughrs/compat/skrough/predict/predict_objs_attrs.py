"""Prediction by one bireduct."""

from typing import Any

import numpy as np

from roughrs.compat import explain_missing
from roughrs.compat._groups import Array
from roughrs.compat.skrough.predict._voting import predict
from roughrs.compat.skrough.structs.objs_attrs_subset import ObjsAttrsSubset


def predict_objs_attrs(
    model: ObjsAttrsSubset,
    reference_data: Array,
    reference_data_y: Array,
    predict_data: Array,
    predict_strategy: str = "original_order",
    no_answer_strategy: str = "missing",
    raw_mode: bool = False,
    fill_missing: Any = np.nan,
    preferred_prediction_dtype: Any = None,
    seed: Any = None,
) -> Any:
    """The class of each row of `predict_data`, or `fill_missing` where no reference row matches."""
    return predict(
        [(model.objs, model.attrs)],
        reference_data,
        reference_data_y,
        predict_data,
        False,
        predict_strategy,
        no_answer_strategy,
        raw_mode,
        fill_missing,
        preferred_prediction_dtype,
        seed,
    )


explain_missing(__name__)
