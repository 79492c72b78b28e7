"""The ways in which rows can be alike."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from itertools import compress
from typing import Literal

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

    def _for_core(self, attributes: Attributes, lookup: Lookup) -> tuple[Array, str, float, bool]:
        if attributes.fractions.any():
            names = list(compress(attributes.names, attributes.fractions))
            raise ValueError(
                f"Equivalence matches values exactly, and the fractions in column {listed(names)} would tell nearly "
                "all rows apart. Use Neighborhood as the `relation`, cut them into bands, or name them in `categorical`"
            )
        return np.zeros(len(attributes.names)), "none", math.inf, self.missing == "any"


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
        _options.choice("scale", self.scale, _core.SCALES)
        _options.choice("missing", self.missing, ("value", "any"))
        _options.choice("discrete", self.discrete, ("numeric", "exact"))

    def _for_core(self, attributes: Attributes, lookup: Lookup) -> tuple[Array, str, float, bool]:
        named, common = (self.radius, DEFAULT_RADIUS) if isinstance(self.radius, Mapping) else ({}, self.radius)
        radii = np.where(attributes.kinds > (DISCRETE if self.discrete == "exact" else NOMINAL), common, 0.0)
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
        return radii, self.scale, power, self.missing == "any"


Relation = Equivalence | Neighborhood


def choose_relation(relation: Relation | None, attributes: Attributes) -> Relation:
    if relation is None:
        if not (attributes.kinds == CONTINUOUS).any():
            return Equivalence()
        return Neighborhood(discrete="exact") if (attributes.kinds == DISCRETE).any() else Neighborhood()
    if not isinstance(relation, Relation):
        raise TypeError(f"`relation` must be such as Equivalence() or Neighborhood(0.15), not {quoted(relation)}")
    return relation
