"""What every question starts from: a table, the attributes in play, a relation and a model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from roughrs import _core, _options
from roughrs._measures import Measure, as_loss_function, choose_measure
from roughrs._models import Model, ModelForCore, check_model
from roughrs._options import Lookup, Names
from roughrs._relations import Relation, choose_relation
from roughrs._table import as_table
from roughrs._words import quoted


class Problem:
    """The core numbers the attributes in play from 0: all but those in `exclude`, or `only` these."""

    def __init__(
        self,
        data: Any,
        decision: Any,
        relation: Relation | None,
        model: Model | None,
        exclude: Names,
        n_jobs: int | None,
        only: Sequence[int] | None = None,
    ) -> None:
        self.threads, self.model = _options.threads(n_jobs), check_model(model)
        self.table = as_table(data, decision, n_jobs)
        self.attributes, self.lookup = self.table._attributes, self.table._lookup
        # Excluding a column that is left out anyway is no mistake.
        left_out = Lookup(list(self.lookup.absent))
        unwanted = [name for name in self.lookup.each(exclude) if name not in left_out]
        self.excluded = [self.attributes.names[i] for i in self.lookup.positions("exclude", unwanted or ())]
        absent = dict.fromkeys(self.excluded, "is in `exclude`")
        if absent:
            only = [i for i, name in enumerate(self.attributes.names) if name not in absent]
        self._only = only
        if only is not None:
            self.attributes = self.attributes.take(only)
            self.lookup = Lookup(self.attributes.names, self.lookup.absent | absent)
        self.relation = choose_relation(relation, self.attributes)

    def prepare_to_draw(self) -> None:
        """Samples and shuffles go by the rows as their codes sort them, so the codes must not hang on row order."""
        encoded = self.table._attributes.encoded.in_label_order
        self.attributes = replace(self.attributes, encoded=encoded if self._only is None else encoded.take(self._only))

    def subsets(self, subsets: Iterable[Names]) -> list[list[int]]:
        if isinstance(subsets, str) or not isinstance(subsets, Iterable):
            raise TypeError(f"`subsets` must be a list of lists of attributes, such as [[{quoted(subsets)}]]")
        return [self.lookup.positions("subsets", subset) for subset in subsets]

    def measure(self, measure: Measure | None) -> Measure:
        return choose_measure(measure, self.relation, self.model, self.table)

    def scene(self, only: Sequence[int] | None = None, decision: _core.Decision | None = None) -> _core.Scene:
        """The core's view of the attributes in play, or of `only` some of them."""
        attributes = self.attributes if only is None else self.attributes.take(only)
        relation = self.relation._for_core(attributes, self.table._lookup)
        model = ModelForCore() if self.model is None else self.model._for_core(self.table)
        return _core.Scene(attributes.encoded.columns, decision or self.table._decision, relation, model, self.threads)

    def core(self, measure: Measure | None, only: Sequence[int] | None = None) -> _core.Problem:
        """`scene` with a measure."""
        measure, positions = self.measure(measure), range(len(self.attributes.names)) if only is None else only
        if callable(measure):
            measure = as_loss_function(measure, self.table, lambda subset: self.scene([positions[i] for i in subset]))
        return _core.Problem(self.scene(only), measure)
