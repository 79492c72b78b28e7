"""A table seen through some of its attributes."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs import _core, _options
from roughrs._extras import require
from roughrs._measures import MAX_DENSE_CELLS, Measure, class_counts
from roughrs._models import Losses, MaxDecision, Model, Probabilistic
from roughrs._options import Names, points_to_table
from roughrs._problem import Problem
from roughrs._progress import Progress
from roughrs._relations import Equivalence, Fuzzy, Relation
from roughrs._space.concepts import read_concept
from roughrs._space.granules import Granule, Granules, blocks
from roughrs._table import UNSET, Table, as_table
from roughrs._table.cells import Array
from roughrs._words import counted, listed

if TYPE_CHECKING:
    import pandas as pd

MAX_SPARSE_PAIRS = 100_000_000
_REGIONS = np.array(["negative", "boundary", "positive", "positive"], dtype=object)


class Space:
    """The granules of a table, and the approximations made of them.

    A *concept* is a class label, a set of row labels, or a boolean or a membership for each row. Where it may
    be left out, the whole decision is meant. Results are booleans where the model or the relation and the
    concept are crisp, and memberships otherwise.

    Args:
        data: A `Table`, a pandas, polars or Arrow table, or a 2-D array.
        decision: A column name, several names, an array or Series, or None. A `Table` has its own.
        attributes: Those that rows are told apart by; by default all.
        relation: When rows are alike. By default they must agree, or on continuous columns be near.
        model: How granules make approximations. None is the classical model.
        n_jobs: Threads to use. None uses every core.
        progress: Whether to show a bar. None shows one on long calls in a terminal or notebook.
    """

    table: Table
    attributes: tuple[Hashable, ...]
    relation: Relation
    model: Model | None

    @points_to_table
    def __init__(
        self,
        data: Any,
        decision: Any = UNSET,
        *,
        attributes: Names | None = None,
        relation: Relation | None = None,
        model: Model | None = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.table = table = as_table(data, decision, n_jobs)
        only = None if attributes is None else table._lookup.positions("attributes", attributes)
        self._problem, self._progress = Problem(table, UNSET, relation, model, (), n_jobs, only), progress
        self.attributes, self.relation, self.model = (
            tuple(self._problem.attributes.names),
            self._problem.relation,
            model,
        )
        # Whatever does not fit together is refused now, not at the first question.
        self._problem.scene()
        Progress(progress)

    def __repr__(self) -> str:
        model = "" if self.model is None else f" and {self.model!r}"
        heading = f"Space of {counted(len(self.table), 'row')} by {listed(self.attributes) or 'no attributes'}"
        return "\n".join([f"{heading}, under {self.relation!r}{model}", *(f"Note: {note}" for note in self.notes)])

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out of the table, or decided about it."""
        return self.table.notes

    def granules(self, alpha: float | None = None) -> Sequence[Granule]:
        """Sets of row labels: the blocks of an equivalence, else the granule of each row in turn.

        Under `Fuzzy` a granule maps labels to memberships, unless it is cut at `alpha`.
        """
        labels, least = self.table.index.to_numpy(dtype=object), _cut("alpha", alpha)
        if self.relation == Equivalence():
            return blocks(self._problem.scene(), labels)
        return Granules(self._problem.scene(), labels, least or 0, isinstance(self.relation, Fuzzy) and least is None)

    def matrix(self, sparse: bool = False, *, alpha: float | None = None) -> Any:
        """The relation matrix: a DataFrame of floats by row label, or a SciPy CSR array in the order of the rows.

        With `alpha`, a fuzzy relation is cut: 1 where it reaches `alpha`, else 0.
        """
        rows, least = len(self.table), _cut("alpha", alpha)
        if sparse:
            return self._sparse_matrix(least)
        if rows * rows > MAX_DENSE_CELLS:
            raise ValueError(
                f"a dense matrix takes up to {math.isqrt(MAX_DENSE_CELLS):,} rows, and the table has {rows:,}. "
                "Pass sparse=True, or use granules(); nothing else in a Space needs the matrix"
            )
        import pandas as pd

        with Progress(self._progress) as show:
            cells = self._problem.scene().matrix(show).reshape(rows, rows)
        if least is not None:
            cells[:] = _reaches(cells, least)
        return pd.DataFrame(cells, self.table.index, self.table.index, copy=False)

    def _sparse_matrix(self, least: float | None) -> Any:
        scipy_sparse, rows = require("scipy.sparse", "sparse", "a sparse matrix"), len(self.table)
        found = self._problem.scene().pairs(np.arange(rows, dtype=np.uint32), least or 0, MAX_SPARSE_PAIRS)
        if found is None:
            raise ValueError(
                f"the relation holds over {MAX_SPARSE_PAIRS:,} pairs, the limit of a sparse matrix. "
                "Use more attributes or fewer rows, or go through granules() one by one"
            )
        lengths, columns, similarities = found
        values = similarities if len(similarities) and least is None else np.ones(len(columns))
        starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        return scipy_sparse.csr_array((values, columns.view(np.int32), starts), shape=(rows, rows))

    def granularity(self) -> float:
        """Knowledge granularity GP(B): the mean of the relation matrix, from 1/n for the finest space to 1."""
        with Progress(self._progress) as show:
            shares = self._problem.scene().counts(False, True, show)
        return float(self.table._average(shares))

    def relative_granularity(self) -> float:
        """GP(D|B) = GP(B) - GP(B ∪ D), which is the measure `granularity`."""
        return self.measure("granularity")

    def measure(self, measure: Measure | None = None) -> float:
        """The value of a measure, by default the one that `reduce` would use."""
        with Progress(self._progress) as show:
            return self._problem.core(measure).evaluate([list(range(len(self.attributes)))], show)[0]

    def probabilities(self) -> pd.DataFrame:
        """The share of each class in each row's granule."""
        import pandas as pd

        with Progress(self._progress) as show:
            shares = class_counts(self._problem.scene(), self.table, show, in_shares=True)
        shares /= shares.sum(axis=1, keepdims=True)
        classes = pd.Index(list(self.table.classes), tupleize_cols=False)
        return pd.DataFrame(shares, self.table.index, classes, copy=False)

    def lower(self, concept: Any, alpha: float | None = None) -> pd.Series[Any]:
        """The rows that are surely in `concept`. With `alpha`, whether each membership reaches it."""
        return self._series(self._approximate(concept)[0], "lower", _cut("alpha", alpha))

    def upper(self, concept: Any, alpha: float | None = None) -> pd.Series[Any]:
        """The rows that may be in `concept`. With `alpha`, whether each membership reaches it."""
        return self._series(self._approximate(concept)[1], "upper", _cut("alpha", alpha))

    def positive_region(self, concept: Any = None) -> pd.Series[Any]:
        """The lower approximation of `concept`, or the union of those of all classes."""
        return self._series(self._positive_and_boundary(concept)[0], "positive")

    def boundary_region(self, concept: Any = None) -> pd.Series[Any]:
        """The upper approximation less the lower, or the union of these, which may overlap the positive region."""
        return self._series(self._positive_and_boundary(concept)[1], "boundary")

    def negative_region(self, concept: Any = None) -> pd.Series[Any]:
        """What is outside the upper approximation of `concept`, or outside both other regions of the decision."""
        inside = np.maximum(*self._of_decision) if concept is None else self._approximate(concept)[1]
        return self._series(~inside if inside.dtype == bool else 1 - inside, "negative")

    def regions(self, concept: Any = None, alpha: float | None = None, beta: float | None = None) -> pd.Series[Any]:
        """Each row's region: "positive", "boundary" or "negative". A row in both of the first two is positive.

        Of memberships, positive is a lower one of at least `alpha`, by default 1, and negative an upper one
        under `beta`, by default any but 0.
        """
        alpha, beta = _cuts(1.0 if alpha is None else alpha, beta)
        lower, upper = self._of_decision if concept is None else self._approximate(concept)
        is_possible = upper > 0 if beta is None or concept is None else _reaches(upper, beta)
        return self._series(_REGIONS[2 * _reaches(lower, alpha).view(np.uint8) + is_possible], "region")

    def accuracy(self, concept: Any = None, alpha: float | None = None, beta: float | None = None) -> float:
        """The size of the lower approximation over that of the upper, and 1 where the upper is empty.

        Memberships are summed, unless the lower is cut at `alpha` and the upper at `beta`. Either of them
        defaults to the other.
        """
        return 1 - self.roughness(concept, alpha, beta)

    def roughness(self, concept: Any = None, alpha: float | None = None, beta: float | None = None) -> float:
        """1 - `accuracy`."""
        if concept is None and alpha is None and beta is None:
            return self.measure("roughness")
        alpha, beta = _cuts(alpha, beta)
        cuts = alpha or beta, beta or alpha
        sizes = np.zeros(2)
        for each in self.table.classes if concept is None else [concept]:
            cut = [
                rows if least is None else _reaches(rows, least)
                for rows, least in zip(self._approximate(each), cuts, strict=True)
            ]
            sizes += self.table._average(np.array(cut))
        return float((sizes[1] - sizes[0]) / sizes[1]) if sizes[1] else 0.0

    @cached_property
    def _of_decision(self) -> list[Array]:
        with Progress(self._progress) as show:
            return self._typed(self._problem.scene().of_decision(show))

    def _positive_and_boundary(self, concept: Any) -> list[Array]:
        if concept is None:
            return [region.copy() for region in self._of_decision]
        lower, upper = self._approximate(concept)
        return [lower, upper & ~lower if lower.dtype == bool else upper - lower]

    def _approximate(self, concept: Any) -> list[Array]:
        target = read_concept(concept, self.table)
        with Progress(self._progress) as show:
            if isinstance(target, int):
                return self._typed(self._problem.scene().of_class(target, show))
            if target.dtype != bool and not isinstance(self.model, MaxDecision):
                return self._typed(self._problem.scene().of_fuzzy_set(target, show), of_memberships=True)
            if target.dtype != bool and not np.isin(target, (0, 1)).all():
                raise ValueError("MaxDecision has no meaning for a fuzzy `concept`; cut it, or use another `model`")
            # The set takes the place of a class, against what is left of each of them.
            rest = self.table._classes.columns.codes(0).astype(np.int64) if isinstance(self.model, MaxDecision) else 0
            classes = np.where(target, 0, rest + 1)
            decision = _core.Decision(_core.Columns([(classes[:, None], ())], 1), self.table.weights)
            return self._typed(self._problem.scene(decision=decision).of_class(0 if target.any() else 2**32 - 1, show))

    def _typed(self, memberships: list[Array], of_memberships: bool = False) -> list[Array]:
        is_fuzzy = of_memberships or isinstance(self.relation, Fuzzy)
        dtype = np.float64 if is_fuzzy and not isinstance(self.model, Probabilistic | Losses) else bool
        return [values.astype(dtype, copy=False) for values in memberships]

    def _series(self, values: Array, name: str, least: float | None = None) -> pd.Series[Any]:
        import pandas as pd

        values = values if least is None else _reaches(values, least)
        return pd.Series(values, self.table.index, dtype=values.dtype, name=name, copy=False)


def _cut(option: str, level: float | None) -> float | None:
    if level is not None and _options.number(option, level, 0, 1) == 0:
        raise ValueError(f"`{option}` must be above 0, since every membership reaches 0")
    return None if level is None else float(level)


def _cuts(alpha: float | None, beta: float | None) -> tuple[Any, float | None]:
    alpha, beta = _cut("alpha", alpha), _cut("beta", beta)
    if alpha is not None and beta is not None and beta > alpha:
        raise ValueError(f"`beta` is {beta:g}, above `alpha` at {alpha:g}; the upper cut must not be the stricter")
    return alpha, beta


def _reaches(memberships: Array, level: float) -> Array:
    return memberships if memberships.dtype == bool else memberships >= max(level - _core.ROUNDING, level / 2)
