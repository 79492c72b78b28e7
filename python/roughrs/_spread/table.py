"""A `Table` whose rows stay in their partitions."""

from typing import Any

import numpy as np

from roughrs import _options
from roughrs._options import Lookup, Names
from roughrs._spread import classes, survey
from roughrs._spread.pieces import Piece, read_piece
from roughrs._spread.shards import Shard
from roughrs._spread.tasks import Runner, Task, task
from roughrs._table import Table, roles
from roughrs._table.attributes import IS_IDENTIFIER, AttributeReader
from roughrs._table.cells import Array, Numbers
from roughrs._table.encoded import Encoded, Summary
from roughrs._table.labels import Interpreter, MissingValues
from roughrs._table.sources import PandasSource


class SpreadTable(Table):
    """It knows all that a `Problem` and a result ask of a table.

    In place of the rows, `_classes` has one for each class, and `_attributes` two, which differ where any do.
    """

    def __init__(
        self,
        runner: Runner,
        frame: Any,
        decision: Names,
        categorical: Names,
        numeric: Names,
        ignore: Names,
        weights: Any,
        missing_values: Any,
        identifiers: str,
    ) -> None:
        _options.choice("identifiers", identifiers, ("drop", "keep"))
        source, missing, threads = PandasSource(frame._meta), MissingValues(missing_values), runner.threads
        lookup, notes = Lookup(source.names), list(source.notes)
        as_names, as_numbers, taken = roles.declared_columns(lookup, categorical, numeric, ignore, notes)
        deciding = _named("decision", decision, lookup)
        is_balanced = roles.asks_for_balance(weights, lookup)
        weighing = [] if weights is None or is_balanced else _named("weights", weights, lookup)
        if len(weighing) > 1:
            raise TypeError('`weights` must name one column, or be "balanced"')
        taken |= dict.fromkeys(deciding, "is the decision") | dict.fromkeys(weighing, "holds the weights")
        self._width, self._is_named = len(source.names), True
        self._positions = positions = roles.attribute_positions(self._width, taken)
        self._part_names = tuple(source.names[i] for i in deciding)
        self.decision = self._part_names if len(deciding) > 1 else self._part_names[0]

        read = {position: i for i, position in enumerate(sorted({*positions, *deciding, *weighing}))}
        partitions = (frame if len(read) == self._width else frame[[source.names[i] for i in read]]).to_delayed()
        places = {
            "attributes": [read[i] for i in positions],
            "decision": [read[i] for i in deciding],
            "weights": read[weighing[0]] if weighing else None,
        }
        pieces = runner.keep([task(read_piece, part, **places, threads=threads) for part in partitions])
        outlines = runner.fetch([task(survey.outline, piece) for piece in pieces])
        self._pieces = [piece for piece, (rows, _) in zip(pieces, outlines, strict=True) if rows]
        source.rows = sum(rows for rows, _ in outlines)
        roles.check_size(source)

        declared = [i for i, position in enumerate(deciding) if position in as_names]
        classed = self._read_classes(runner, declared, missing, is_balanced, source.rows, notes)

        rules = survey.Rules(
            [source.names[i] for i in positions],
            {i for i, position in enumerate(positions) if position in as_names},
            {i for i, position in enumerate(positions) if position in as_numbers},
            missing,
            threads,
        )
        lots = list(survey.plan([columns for rows, columns in outlines if rows]))
        self._survey = survey.Survey(runner, self._pieces, self._class_of, lots, rules)
        interpreter = Interpreter(missing, None, False)
        reader = AttributeReader(source, interpreter, as_names - set(taken), as_numbers - set(taken), None, 1, notes)
        self._attributes, left_out = reader.settle(
            positions, *self._overview(interpreter), classed, identifiers == "drop"
        )
        self._absent = {source.names[i]: why for i, why in taken.items()} | dict.fromkeys(left_out, IS_IDENTIFIER)
        if self._length < classed:
            notes.append(roles.note_on_weightless(classed - self._length))
        self.notes = tuple(notes)

    def _read_classes(
        self,
        runner: Runner,
        declared: list[int],
        missing: MissingValues,
        is_balanced: bool,
        given_rows: int,
        notes: list[str],
    ) -> int:
        """Returns how many rows have one."""
        found = [task(classes.decision_values, piece) for piece in self._pieces]
        settled = task(
            classes.read_classes, found, names=self._part_names, declared=declared, missing=missing, threads=1
        )
        every_class, *self._class_of = runner.keep([settled[0], *(settled[1][i] for i in range(len(found)))])
        (encoded,) = runner.fetch([every_class])
        count = 0 if encoded is None else len(encoded.columns.levels(0))
        inputs = zip(self._pieces, self._class_of, strict=True)
        censuses: list[classes.Census] = runner.fetch(
            [task(classes.take_census, *each, classes=count) for each in inputs]
        )
        classed = sum(census.rows for census in censuses)
        if classed < given_rows:
            notes.append(roles.note_on_missing_decision(self.decision, classed, given_rows))
        self.weighing = classes.Weighing.of(censuses, is_balanced)
        self._parts = self._classes = encoded.select_rows(np.flatnonzero(self.weighing.sizes), 1)
        self._length = int(self.weighing.sizes.sum())
        return classed

    def _overview(self, interpreter: Interpreter) -> tuple[Encoded, Summary]:
        """Of the attributes. `interpreter` gets the notes on them."""
        findings = [finding for _, finding in sorted(self._survey.findings.items())]
        for finding in findings:
            interpreter.take_notes_of(finding.interpreter)
        two_rows = np.array([[0] * len(findings), [finding.weighed > 1 for finding in findings]])
        forms = {i: finding.form for i, finding in enumerate(findings) if finding.form is not None}
        summary = Summary(*map(np.concatenate, zip(*(finding.summary for finding in findings), strict=True)))
        return Encoded(Encoded.of([(range(len(findings)), Numbers(two_rows))], 1).columns, forms), summary

    def take_shards(self, runner: Runner, positions: list[int]) -> tuple[list[Task], list[int]]:
        """The rows with the attributes at `positions`, and how many codes each has. The table lets go of them."""
        attributes = np.searchsorted(self._positions, positions).tolist()
        inputs = zip(self._pieces, self._class_of, self._survey.codebooks(attributes, len(self._pieces)), strict=True)
        shards = runner.keep([task(_shard, *each, weighing=self.weighing) for each in inputs])
        widths = [self._survey.width(attribute) for attribute in attributes]
        del self._pieces, self._class_of, self._survey
        return shards, widths


def _named(option: str, names: Any, lookup: Lookup) -> list[int]:
    are_names = names in lookup or isinstance(names, str | int | list | tuple | set | frozenset)
    if not are_names or not (positions := lookup.positions(option, names)):
        raise TypeError(
            f"on Dask, `{option}` must name columns of the frame; add a separate one with `assign` and pass its name"
        )
    return positions


def _shard(piece: Piece, class_of: Array, codebook: dict[int, Array], *, weighing: classes.Weighing) -> Shard:
    _, weighed = classes.rows_in_play(piece, class_of)
    rows = slice(None) if weighed is None else weighed
    columns = [code_of.take(piece.attributes[attribute].codes[rows]) for attribute, code_of in codebook.items()]
    return Shard(dict(enumerate(columns)), *weighing.classes_and_masses(piece, class_of, rows))
