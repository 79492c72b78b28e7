"""The ways in which rows can be alike."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from roughrs import _core, _options
from roughrs._options import Lookup
from roughrs._table.attributes import Attributes
from roughrs._table.cells import Array
from roughrs._table.kinds import CONTINUOUS, DISCRETE, NOMINAL
from roughrs._words import listed, quoted

Missing = Literal["value", "any"]
Scale = Literal["auto", "range", "std", "rank", "none"]

METRICS = {"chebyshev": math.inf, "euclidean": 2.0, "manhattan": 1.0}
DEFAULT_RADIUS = 0.15


class RelationForCore(NamedTuple):
    radii: Array
    """For each attribute. 0 asks for equal values."""
    missing_matches_any: bool
    scale: str = "none"
    power: float = math.inf
    fuzzy: tuple[str, str, str, str] | None = None


@dataclass(frozen=True, repr=False)
class Setting:
    """Prints as the call that makes it, less the defaults."""

    def __repr__(self) -> str:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        shown = (
            f"{field.name}={value!r}" for field, value in values if value != field.default or field.name == "radius"
        )
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, repr=False)
class Equivalence(Setting):
    """Rows are alike if they agree on every attribute (Pawlak 1982).

    Args:
        missing: With "value" a missing cell matches only missing cells; with "any", everything.
    """

    missing: Missing = "value"

    def __post_init__(self) -> None:
        _options.choice("missing", self.missing, ("value", "any"))

    def _for_core(self, attributes: Attributes, lookup: Lookup) -> RelationForCore:
        if attributes.fractions.any():
            names = list(compress(attributes.names, attributes.fractions))
            raise ValueError(
                f"Equivalence matches values exactly, and the fractions in column {listed(names)} would tell nearly "
                "all rows apart. Use Neighborhood as the `relation`, cut them into bands, or name them in `categorical`"
            )
        return RelationForCore(np.zeros(len(attributes.names)), self.missing == "any")


@dataclass(frozen=True, repr=False)
class Neighborhood(Setting):
    """Rows are alike if their scaled distance is within a radius (Hu et al. 2008).

    Args:
        radius: One number, or a radius for each of some columns, the rest getting 0.15.
        metric: "chebyshev", "euclidean", "manhattan", or Minkowski's p from 1 up.
        scale: "range", "std", "rank" or "none". "auto" is "range", but "rank" for a column that outliers squash.
        missing: With "value" a missing cell matches only missing cells; with "any", everything.
        discrete: With "numeric" discrete columns are numbers like any other; with "exact" they must agree.
    """

    radius: float | Mapping[Hashable, float] = DEFAULT_RADIUS
    metric: str | float = "chebyshev"
    scale: Scale = "auto"
    missing: Missing = "value"
    discrete: Literal["numeric", "exact"] = "numeric"

    def __post_init__(self) -> None:
        if hasattr(self.radius, "items"):
            radii = {name: _options.number("radius", radius, 0) for name, radius in self.radius.items()}
            object.__setattr__(self, "radius", radii)
        else:
            object.__setattr__(self, "radius", _options.number("radius", self.radius, 0))
        if isinstance(self.metric, str):
            _options.choice("metric", self.metric, METRICS)
        elif self.metric != math.inf:
            _options.number("metric", self.metric, 1)
        _check_reading_of_cells(self)

    def _for_core(self, attributes: Attributes, lookup: Lookup) -> RelationForCore:
        named, common = (self.radius, DEFAULT_RADIUS) if isinstance(self.radius, Mapping) else ({}, self.radius)
        radii = np.where(_are_numbers(attributes, self.discrete), common, 0.0)
        in_play = Lookup(attributes.names)
        for name, radius in named.items():
            lookup.position("radius", name)
            if name in in_play:
                position = in_play.position("radius", name)
                if attributes.kinds[position] == NOMINAL and radius > 0:
                    raise ValueError(
                        f"`radius` names {quoted(name)}, whose values are names with no distance between them. "
                        "Leave it out of `radius`, or name it in `numeric`"
                    )
                radii[position] = radius
        power = METRICS[self.metric] if isinstance(self.metric, str) else float(self.metric)
        return RelationForCore(radii, self.missing == "any", self.scale, power)


@dataclass(frozen=True, repr=False)
class Fuzzy(Setting):
    """Rows are alike by degrees (Jensen and Shen 2009).

    Args:
        similarity: Of a scaled gap g on one attribute: "linear" is max(0, 1 - g), "gaussian" exp(-g² / 2).
        scale: "range", "std", "rank" or "none". "auto" is "std", but of the ranks in a column that outliers squash.
        combine: Over the attributes: "lukasiewicz", "min", "product" or "mean".
        tnorm: For upper approximations: "min", "product" or "lukasiewicz".
        implicator: For lower ones: "kleene-dienes", "lukasiewicz", "reichenbach", "godel" or "goguen".
        missing: With "value" a missing cell matches only missing cells; with "any", everything.
        discrete: With "numeric" discrete columns are numbers like any other; with "exact" they must agree.
    """

    similarity: Literal["linear", "gaussian"] = "linear"
    scale: Scale = "auto"
    combine: Literal["lukasiewicz", "min", "product", "mean"] = "lukasiewicz"
    tnorm: Literal["min", "product", "lukasiewicz"] = "min"
    implicator: Literal["kleene-dienes", "lukasiewicz", "reichenbach", "godel", "goguen"] = "kleene-dienes"
    missing: Missing = "value"
    discrete: Literal["numeric", "exact"] = "numeric"

    def __post_init__(self) -> None:
        _options.choice("similarity", self.similarity, _core.SIMILARITIES)
        _options.choice("combine", self.combine, _core.COMBINATIONS)
        _options.choice("tnorm", self.tnorm, _core.TNORMS)
        _options.choice("implicator", self.implicator, _core.IMPLICATORS)
        _check_reading_of_cells(self)

    def _for_core(self, attributes: Attributes, lookup: Lookup) -> RelationForCore:
        radii = _are_numbers(attributes, self.discrete).astype(np.float64)
        fuzzy = (self.similarity, self.combine, self.tnorm, self.implicator)
        return RelationForCore(radii, self.missing == "any", self.scale, fuzzy=fuzzy)


Relation = Equivalence | Neighborhood | Fuzzy


def _check_reading_of_cells(relation: Neighborhood | Fuzzy) -> None:
    _options.choice("scale", relation.scale, _core.SCALES)
    _options.choice("missing", relation.missing, ("value", "any"))
    _options.choice("discrete", relation.discrete, ("numeric", "exact"))


def _are_numbers(attributes: Attributes, discrete: str) -> Array:
    return attributes.kinds > (DISCRETE if discrete == "exact" else NOMINAL)


def choose_relation(relation: Relation | None, attributes: Attributes) -> Relation:
    if relation is None:
        if not (attributes.kinds == CONTINUOUS).any():
            return Equivalence()
        return Neighborhood(discrete="exact") if (attributes.kinds == DISCRETE).any() else Neighborhood()
    if not isinstance(relation, Relation):
        raise TypeError(
            f"`relation` must be such as Equivalence(), Neighborhood(0.15) or Fuzzy(), not {quoted(relation)}"
        )
    return relation
