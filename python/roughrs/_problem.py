"""What every question starts from: a table, the attributes in play, a relation and a measure."""

from collections.abc import Iterable, Sequence
from typing import Any

from roughrs import _core, _options
from roughrs._options import Lookup, Names
from roughrs._relations import Relation, choose_relation
from roughrs._table import as_table
from roughrs._words import quoted


class Problem:
    def __init__(
        self,
        data: Any,
        decision: Any,
        relation: Relation | None,
        measure: str | None,
        exclude: Names,
        n_jobs: int | None,
    ) -> None:
        self.threads = _options.threads(n_jobs)
        self.measure = "entropy" if measure is None else _options.choice("measure", measure, _core.MEASURES)
        self.table = as_table(data, decision, n_jobs)
        self.attributes, self.lookup = self.table._attributes, self.table._lookup
        # Excluding a column that is left out anyway is no mistake.
        unwanted = [name for name in self.lookup.each(exclude) if name not in Lookup(list(self.lookup.absent))]
        self.excluded = [self.attributes.names[i] for i in self.lookup.positions("exclude", unwanted or ())]
        if self.excluded:
            absent = dict.fromkeys(self.excluded, "is in `exclude`")
            self.attributes = self.attributes.take(
                [i for i, name in enumerate(self.attributes.names) if name not in absent]
            )
            self.lookup = Lookup(self.attributes.names, self.lookup.absent | absent)
        self.relation = choose_relation(relation, self.attributes)

    def subsets(self, subsets: Iterable[Names]) -> list[list[int]]:
        if isinstance(subsets, str) or not isinstance(subsets, Iterable):
            raise TypeError(f"`subsets` must be a list of lists of attributes, such as [[{quoted(subsets)}]]")
        return [self.lookup.positions("subsets", subset) for subset in subsets]

    def core(self, only: Sequence[int] | None = None) -> _core.Problem:
        """The core's problem, over the attributes in play or `only` some of them."""
        attributes = self.attributes if only is None else self.attributes.take(only)
        relation = self.relation._for_core(attributes, self.table._lookup)
        return _core.Problem(attributes.encoded.columns, self.table._decision, relation, self.measure, self.threads)
