"""Choosing a measure, and measures of the user's own."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from roughrs import _core, _options
from roughrs._models import Losses, Model
from roughrs._relations import Fuzzy, Relation
from roughrs._table import Table
from roughrs._table.cells import Array
from roughrs._words import quoted

Measure = str | Callable[..., Any]

MAX_DENSE_CELLS = 400_000_000
"""Of any array that grows with the rows times the rows, or times the classes."""


def choose_measure(measure: Measure | None, relation: Relation, model: Model | None, table: Table) -> Measure:
    if callable(measure):
        return measure
    if measure is not None:
        measure = _options.choice("measure", measure, _core.MEASURES)
    elif model is not None:
        measure = "cost" if isinstance(model, Losses) else "balanced_coverage"
    else:
        measure = "dependency" if isinstance(relation, Fuzzy) else "entropy"
    if measure == "cost" and not isinstance(model, Losses):
        raise ValueError("the `measure` cost needs the loss of each decision; pass Losses as the `model`")
    is_lopsided = isinstance(model, Losses) and model.positive is None and not model._are_symmetric
    if measure == "cost" and is_lopsided and table._class_count == 2:
        raise ValueError(
            "unequal losses cancel when cost is summed over two classes; name the one that they are "
            f"about as `positive`: {' or '.join(map(quoted, table.classes))}"
        )
    return measure


def name_of(measure: Measure) -> str:
    return measure if isinstance(measure, str) else getattr(measure, "__name__", type(measure).__name__)


def class_counts(scene: _core.Scene, table: Table, progress: Any = None, *, in_shares: bool = False) -> Array:
    """c(x, k), with a row for each row of the table and a column for each class."""
    if len(table) * table._class_count > MAX_DENSE_CELLS:
        raise ValueError(
            f"the counts of {table._class_count:,} classes in {len(table):,} rows pass the limit of "
            f"{MAX_DENSE_CELLS:,} numbers; merge rare classes, or take a sample of the rows"
        )
    return scene.counts(True, in_shares, progress).reshape(len(table), -1)


def as_loss_function(
    measure: Callable[..., Any], table: Table, scene_of: Callable[[list[int]], _core.Scene]
) -> Callable[[list[int]], float]:
    """From attributes to their loss, by a function of the class counts."""
    weights = np.ones(len(table)) if table.weights is None else table.weights
    offered = {"classes": table._classes.columns.codes(0).astype(np.intp), "weights": weights}
    for array in offered.values():
        array.flags.writeable = False
    try:
        wanted = {name: offered[name] for name in list(inspect.signature(measure).parameters)[1:] if name in offered}
    except ValueError:  # Some built-in functions have no signature.
        wanted = {}

    def loss_of(subset: list[int]) -> float:
        answer = measure(class_counts(scene_of(subset), table), **wanted)
        try:
            loss = np.asarray(answer)
        except ValueError:  # Rows of unequal length.
            loss = np.asarray(None)
        if loss.dtype.kind not in "biuf" or loss.shape not in ((), (len(table),)):
            what = f"an array of shape {loss.shape}" if loss.shape else quoted(answer)
            raise TypeError(f"the `measure` {name_of(measure)} must return a number, or one for each row, not {what}")
        if not np.isfinite(loss).all():
            raise ValueError(
                f"the `measure` {name_of(measure)} returned NaN or an infinity; mind that a count may be 0"
            )
        return float(table._average(loss) if loss.shape else loss)

    return loss_of
