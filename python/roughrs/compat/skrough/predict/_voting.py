"""One model is an ensemble of one, so every prediction is a vote."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from roughrs import _options
from roughrs.compat._groups import Array, Positions, first_in_order, group, majorities, matrix, one_per_row, positions
from roughrs.compat.skrough.dataprep import prepare_factorized_vector

Model = tuple[Positions | None, Positions]
"""The reference rows, None being all of them, and the attributes."""


def predict(
    models: Iterable[Model],
    reference: Array,
    reference_y: Array,
    data: Array,
    return_proba: bool,
    strategy: str,
    no_answer_strategy: str,
    raw_mode: bool,
    fill: Any,
    preferred_dtype: Any,
    seed: Any,
) -> Any:
    _options.choice("predict_strategy", strategy, ("majority", "original_order", "randomized_order"))
    _options.choice("no_answer_strategy", no_answer_strategy, ("missing", "most_frequent"))
    reference, data = matrix(reference), matrix(data)
    reference_y = one_per_row(reference_y, len(reference))
    if raw_mode:
        classes, y = np.unique(reference_y, return_inverse=True)
    else:
        y, _, classes = prepare_factorized_vector(reference_y, return_unique_values=True)
    random = np.random.default_rng(seed) if strategy == "randomized_order" else None
    models = list(models)

    def answers_of(objs: Positions | None, attrs: Positions) -> Array:
        own, attrs = slice(None) if objs is None else positions(objs), positions(attrs)
        return _answers(reference[:, attrs][own], y[own], len(classes), data[:, attrs], strategy, random)

    if return_proba or not 0 < len(models) < len(classes):
        # The last column takes the rows that a model has no answer for.
        votes, rows = np.zeros((len(data), len(classes) + 1)), np.arange(len(data))
        for model in models:
            votes[rows, answers_of(*model)] += 1
        votes[:, -1] = 0
        totals = votes.sum(axis=1, keepdims=True)
        if return_proba:
            return votes[:, :-1] / np.where(totals > 0, totals, np.nan), classes
        winners, answered = votes.argmax(axis=1), totals[:, 0] > 0
    else:
        answers = np.array([answers_of(*model) for model in models])
        given = answers >= 0
        winners, answered = answers[0].clip(0), given.any(axis=0)
        if len(models) > 1 and answered.any():
            winners = majorities(given.nonzero()[1], len(data), answers[given], len(classes))
    if no_answer_strategy == "most_frequent" and len(y):
        winners[~answered], answered[:] = np.bincount(y).argmax(), True
    if raw_mode:
        result = np.full(len(data), np.nan)
    else:
        result = np.empty(len(data), _dtype(reference_y.dtype, fill, preferred_dtype))
        result.fill(fill)
    result[answered] = classes[winners[answered]]
    return result


def _answers(
    known: Array, y: Array, classes: int, data: Array, strategy: str, random: np.random.Generator | None
) -> Array:
    """The class of each row of `data`, or -1."""
    if not len(known):
        return np.full(len(data), -1)
    numbers, firsts = group(np.concatenate([known, data]))
    own, asked = numbers[: len(known)], numbers[len(known) :]
    # Groups are numbered as first seen, so those with a known row come first.
    groups, answers = int(own.max()) + 1, np.full(len(firsts), -1)
    if strategy == "majority":
        answers[:groups] = majorities(own, groups, y, classes)
    else:
        answers[:groups] = y[first_in_order(own, groups, random.permutation(len(own))) if random else firsts[:groups]]
    return answers[asked]


def _dtype(classes: np.dtype[Any], fill: Any, preferred: Any) -> Any:
    if isinstance(fill, str):
        return object
    wanted = [np.float64 if fill is None else np.asarray(fill).dtype, *([] if preferred is None else [preferred])]
    try:
        return np.result_type(classes, *wanted)
    except TypeError:
        return object
