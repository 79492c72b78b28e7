"""What a search found, and its account for a reader."""

from __future__ import annotations

import html
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from roughrs import _core
from roughrs._measures import Measure, name_of
from roughrs._models import Model
from roughrs._options import Lookup
from roughrs._problem import Problem
from roughrs._relations import Relation
from roughrs._table import Table
from roughrs._table.cells import Array, objects
from roughrs._table.sources import open_source
from roughrs._words import aligned, counted, listed, printable, quoted

if TYPE_CHECKING:
    from roughrs._core import Outcome

_STEPS_SHOWN = 40
_SQUASHED_NOTED = 3


class Step(NamedTuple):
    """One attribute that a search took or dropped."""

    action: str
    """One of "include", "core", "keep", "sample", "add" and "drop"."""
    attribute: Hashable
    value: float
    """The measure after this step."""
    gain: float
    """How much better this step made the measure."""


@dataclass(frozen=True, repr=False)
class Reduct:
    """The attributes that `reduce` chose, and how it came to them."""

    attributes: tuple[Hashable, ...]
    """In the order chosen."""
    positions: tuple[int, ...]
    """Of `attributes`, among the columns of the data as it was given."""
    value: float
    full_value: float
    """The measure on all attributes."""
    empty_value: float
    """The measure on no attributes."""
    steps: tuple[Step, ...]
    reached: bool
    """False if `max_size` stopped the search short of its target, so that this is no reduct."""
    stopped: str
    """Why the search stopped."""
    notes: tuple[str, ...]
    relation: Relation
    model: Model | None
    measure: str
    decision: Hashable
    rows: int
    _candidates: Sequence[Hashable] = field(compare=False)
    _width: int = field(compare=False)
    _is_named: bool = field(compare=False)

    @property
    def mask(self) -> Array:
        """Marks `positions` among the columns of the data as it was given."""
        return np.isin(np.arange(self._width), self.positions)

    def transform(self, data: Any) -> Any:
        """The chosen columns of `data`, unchanged: by name where both have names, else by position."""
        if isinstance(data, Table):
            return data.to_frame().iloc[:, data._lookup.positions("the reduct", list(self.attributes))]
        source = open_source(data)
        if source.is_named and self._is_named:
            lookup = Lookup(source.names)
            if lacking := [name for name in self.attributes if name not in lookup]:
                raise ValueError(f"the data has no column {listed(lacking)}; pass a table with the reduct's columns")
            return source.select(lookup.positions("the reduct", list(self.attributes)))
        if len(source.names) != self._width:
            raise ValueError(
                f"the data has {counted(len(source.names), 'column')}, but the reduced table had {self._width:,}; "
                "without names, columns must be in the same places"
            )
        return source.select(self.positions)

    def __repr__(self) -> str:
        return "\n".join([self._account(), *(f"Note: {note}" for note in self.notes)])

    def _account(self) -> str:
        steps = aligned(self._step_rows(), right=(2, 3))
        return "\n".join([*self._heading(), "", *(f"  {line}" for line in steps), "", *self._ending()])

    def _repr_html_(self) -> str:
        def tags(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        (title, *heading), (header, *rows) = self._heading(), self._step_rows()
        body = "".join(f"<tr>{tags('td', row)}</tr>" for row in rows)
        # The classes keep notebooks from typesetting what lies between dollar signs in a name.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{tags("strong", [title])}</p>{tags("p", heading)}'
            f"<table><thead><tr>{tags('th', header)}</tr></thead><tbody>{body}</tbody></table>"
            f"{tags('p', self._ending())}<ul>{tags('li', self.notes)}</ul></div>"
        )

    def _title(self, share: str) -> str:
        return f"Reduct of {share}" if self.reached else f"Not yet a reduct, at {share}"

    def _heading(self) -> list[str]:
        what = self._title(f"{len(self.attributes):,} of {counted(len(self._candidates), 'attribute')}")
        decision = "" if self.decision is None else f" for {quoted(self.decision)}"
        model = "" if self.model is None else f" and {self.model!r}"
        return [
            f"{what}: {_names(self.attributes, _STEPS_SHOWN)}" if self.attributes else what,
            f"By {self.measure} under {self.relation!r}{model}, on {counted(self.rows, 'row')}{decision}",
        ]

    def _step_rows(self) -> list[list[str]]:
        rows = [
            [step.action, printable(step.attribute), f"{step.value:.4g}", f"{step.gain:.4g}"] for step in self.steps
        ]
        if len(rows) > _STEPS_SHOWN:
            rows[_STEPS_SHOWN - 10 : -9] = [["...", f"({len(rows):,} steps in all)", "", ""]]
        return [
            ["step", "attribute", self.measure, "gain"],
            ["start", "", f"{self.empty_value:.4g}", ""],
            *rows,
        ]

    def _ending(self) -> list[str]:
        chosen = set(self.attributes)
        rest = [name for name in self._candidates if name not in chosen]
        lines = [
            f"Stopped: {self.stopped} ({self.measure} {self.value:.4g}; all attributes give {self.full_value:.4g})."
        ]
        return [*lines, f"Left out: {_names(rest, 12)}."] if rest else lines


def _names(names: Sequence[Hashable], most: int) -> str:
    shown = ", ".join(map(printable, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def refuse_empty_measure(problem: Problem, measure: Measure, outcome: Outcome) -> None:
    if outcome["empty_is_better"] and problem.model is not None and measure in _core.MEASURES_BY_MODEL:
        raise ValueError(
            f"under {problem.model!r}, {measure} is better with no attributes ({outcome['empty_value']:.4g}) than with "
            f"all of them ({outcome['full_value']:.4g}), so it says nothing about this table. Choose a stricter "
            "`model`, or another `measure`, such as "
            + ("entropy" if measure == "balanced_coverage" else "balanced_coverage")
        )


def describe(
    problem: Problem,
    measure: Measure | None,
    outcome: Outcome,
    tolerance: float,
    rows: int | None = None,
    *,
    why_empty: str | None = None,
) -> Reduct:
    """`rows` is given if the outcome is of another table, which was understood just as that of `problem`."""
    table, names, measure = problem.table, problem.attributes.names, problem.measure(measure)
    refuse_empty_measure(problem, measure, outcome)
    if not outcome["reached"]:
        stopped = "max_size was reached before the target"
    elif outcome["value"] == outcome["full_value"]:
        stopped = "these decide as well as all attributes"
    else:
        stopped = (
            "these are within the tolerance of all attributes" if tolerance else "these do better than all attributes"
        )
    return Reduct(
        attributes=tuple([names[i] for i in outcome["attributes"]]),
        positions=tuple([problem.attributes.positions[i] for i in outcome["attributes"]]),
        value=outcome["value"],
        full_value=outcome["full_value"],
        empty_value=outcome["empty_value"],
        steps=tuple([Step(action, names[i], value, gain) for action, i, value, gain in outcome["steps"]]),
        reached=outcome["reached"],
        stopped=stopped,
        notes=(*table.notes, *_notes(problem, measure, outcome, tolerance, why_empty)),
        relation=problem.relation,
        model=problem.model,
        measure=name_of(measure),
        decision=table.decision,
        rows=rows or len(table),
        _candidates=names,
        _width=table._width,
        _is_named=table._is_named,
    )


def setting_notes(problem: Problem, measure: Measure, squashed: list[tuple[int, int]]) -> Iterator[str]:
    """What was left out or decided before any search."""
    table, attributes = problem.table, problem.attributes
    if problem.model is not None and measure not in _core.MEASURES_BY_MODEL:
        yield f"The `model` made no difference, since {name_of(measure)} is worked out from the class counts alone."
    if problem.excluded:
        yield f"Excluded {listed(problem.excluded)}, as asked."
    for position, row in squashed[:_SQUASHED_NOTED]:
        extreme = attributes.encoded.levels(position)[attributes.encoded.columns.codes(position)[row]]
        shown = f"{extreme:.12g}" if isinstance(extreme, float) else extreme
        yield (
            f"Scaled {quoted(attributes.names[position])} by rank, because extreme values such as {shown} "
            f"({table._describe_row(row)}) squash the rest."
        )
    if more := [attributes.names[position] for position, _ in squashed[_SQUASHED_NOTED:]]:
        yield f"Scaled {listed(more)} by rank for the same reason."


def _notes(
    problem: Problem, measure: Measure, outcome: Outcome, tolerance: float, why_empty: str | None
) -> Iterator[str]:
    table, attributes = problem.table, problem.attributes
    squashed = sorted(outcome["squashed"], key=lambda found: found[0] not in outcome["attributes"])
    yield from setting_notes(problem, measure, squashed)
    if any(action == "sample" for action, *_ in outcome["steps"]):
        yield "The steps called sample were chosen and measured on a sample; all else is on all rows."
    if not outcome["attributes"]:
        yield f"The reduct is empty because {why_empty or _why_empty(problem, measure, outcome, tolerance)}."
    elif len(outcome["attributes"]) == 1 and _copies_the_decision(problem, outcome["attributes"][0]):
        yield (
            f"{quoted(attributes.names[outcome['attributes'][0]])} holds the very values of the decision. "
            "If it is the decision's own column, pass its name as `decision`."
        )
    elif len(attributes.names) > len(table) and table._parts is not None:
        yield (
            "There are more attributes than rows, so even shuffled classes would have a small reduct. "
            "Before you trust this one, see its accuracy on held-out rows with `roughrs.compare`."
        )


def _copies_the_decision(problem: Problem, position: int) -> bool:
    """As in `reduce(frame, frame["y"].values)`, where nothing else tells that the column is the decision."""
    table, encoded = problem.table, problem.attributes.encoded
    if not table._is_named or table.decision is not None or table._parts is None:
        return False
    cells = objects([*encoded.labels(position), None])[encoded.columns.codes(position)]
    return bool((cells == table._classes.labels(0)[table._classes.columns.codes(0)]).all())


def _why_empty(problem: Problem, measure: Measure, outcome: Outcome, tolerance: float) -> str:
    if not problem.attributes.names:
        return "no attributes are left to choose from"
    if problem.table._class_count == 1:
        return "all rows are in one class, so there is nothing to decide"
    if tolerance and outcome["empty_value"] != outcome["full_value"]:
        return f"with a `tolerance` of {tolerance:g}, no attributes at all are good enough"
    if (problem.attributes.encoded.summary().distinct <= 1).all():
        return "every attribute is constant, and tells nothing about the classes"
    advice = "; try another `measure`, or a smaller `radius` if there is one"
    return f"by {name_of(measure)}, all attributes together tell the classes apart no better than none{advice}"
