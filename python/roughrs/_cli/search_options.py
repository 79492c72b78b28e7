"""The options that say when rows are alike and what to search for."""

import argparse
from collections.abc import Hashable, Sequence
from dataclasses import fields, replace
from typing import Any

from roughrs import _core
from roughrs._cli import model_options
from roughrs._cli.columns import Columns
from roughrs._cli.table_options import NAME_LIST
from roughrs._relations import DEFAULT_RADIUS, METRICS, Equivalence, Fuzzy, Neighborhood, Relation, choose_relation
from roughrs._table import Table
from roughrs._words import quoted

_RELATIONS: dict[str, type[Relation]] = {"equivalence": Equivalence, "neighborhood": Neighborhood, "fuzzy": Fuzzy}
_FUZZY_SETTINGS = ("similarity", "combine", "tnorm", "implicator")
_SETTINGS = (*_FUZZY_SETTINGS, "radius", "metric", "scale", "discrete", "missing")
"""Each is a flag, and a field of the relations that it fits."""


def add_theory_to(parser: argparse.ArgumentParser) -> None:
    """The relation, the model and the measure, for commands with or without a search."""
    relation = parser.add_argument_group(
        "when rows are alike", "By default they must agree, or on continuous columns be near."
    )
    relation.add_argument(
        "--relation", type=str.lower, choices=_RELATIONS, help="agree exactly, be near, or be alike by degrees"
    )
    relation.add_argument(
        "--radius",
        action="append",
        metavar="R",
        help=f"how near, after scaling (default: {DEFAULT_RADIUS}); COLUMN=R sets it for one column",
    )
    relation.add_argument("--metric", type=_metric, help=f"{', '.join(METRICS)}, or a power (default: chebyshev)")
    relation.add_argument("--scale", choices=_core.SCALES, help="how numbers are scaled (default: auto)")
    relation.add_argument(
        "--discrete", choices=("numeric", "exact"), help="discrete columns are numbers like any other, or must agree"
    )
    relation.add_argument(
        "--missing", choices=("value", "any"), help="a missing cell is a value of its own (default), or matches any"
    )
    for flag, choices, meaning in [
        ("--similarity", _core.SIMILARITIES, "on one attribute (default: linear)"),
        ("--combine", _core.COMBINATIONS, "over the attributes (default: lukasiewicz)"),
        ("--tnorm", _core.TNORMS, "for upper approximations (default: min)"),
        ("--implicator", _core.IMPLICATORS, "for lower approximations (default: kleene-dienes)"),
    ]:
        relation.add_argument(flag, type=str.lower, choices=choices, help=f"fuzzy: {meaning}")
    model_options.add_to(parser)
    parser.add_argument_group("measure").add_argument(
        "--measure",
        choices=_core.MEASURES,
        metavar="NAME",
        help=f"what to make good: {', '.join(_core.MEASURES)} (default: cost with losses, balanced_coverage "
        "under the other models but the classical, dependency if fuzzy, else entropy)",
    )


def theory_keywords(
    options: argparse.Namespace, table: Table, columns: Columns, exclude: Sequence[Hashable] = ()
) -> dict[str, Any]:
    """The options of `add_theory_to` as the library takes them."""
    return {
        "relation": _relation(options, table, columns, exclude),
        "model": model_options.model(options, table),
        "measure": options.measure,
    }


def add_to(parser: argparse.ArgumentParser, is_greedy: bool = True) -> None:
    add_theory_to(parser)
    search = parser.add_argument_group("search")
    search.add_argument("--max-size", type=int, metavar="N", help="stop at this many attributes")
    search.add_argument("--include", **NAME_LIST, help="attributes to start from and keep")
    search.add_argument("--exclude", **NAME_LIST, help="attributes to do without")
    if is_greedy:
        search.add_argument(
            "--tolerance", type=float, default=0.0, metavar="T", help="the share of the gain, from 0 to 1, to give up"
        )
        search.add_argument(
            "--start", choices=("empty", "core"), default="empty", help="'core' starts from those that every reduct has"
        )
    search.add_argument("--jobs", "--n-jobs", type=int, metavar="N", help="threads to use (default: every core)")
    search.add_argument(
        "--progress", action=argparse.BooleanOptionalAction, help="show a bar (default: on long work in a terminal)"
    )


def keywords(options: argparse.Namespace, table: Table, columns: Columns) -> dict[str, Any]:
    """The options as `reduce` takes them."""
    exclude = columns.several("exclude", options.exclude)
    return {
        **theory_keywords(options, table, columns, exclude),
        "max_size": options.max_size,
        "include": columns.several("include", options.include),
        "exclude": exclude,
        "n_jobs": options.jobs,
        "progress": options.progress,
    } | {name: getattr(options, name) for name in ("tolerance", "start") if name in options}


def _relation(
    options: argparse.Namespace, table: Table, columns: Columns, exclude: Sequence[Hashable]
) -> Relation | None:
    settings = {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    if options.relation is not None:
        relation = _RELATIONS[options.relation]()
    elif not settings:
        return None
    elif settings.keys() == {"missing"}:
        excluded = set(exclude)
        in_play = [i for i, name in enumerate(table.attributes) if name not in excluded]
        relation = choose_relation(None, table._attributes.take(in_play))
    elif settings.keys() & _FUZZY_SETTINGS:
        relation = Fuzzy()
    else:
        relation = Neighborhood(discrete="exact")
    for name in settings:
        if name not in [field.name for field in fields(relation)]:
            implied = "" if options.relation else f", which `{next(iter(settings))}` implies"
            kind = type(relation).__name__.lower()
            raise ValueError(f"`{name}` does not apply to `relation` {kind}{implied}; leave one of them out")
    if "radius" in settings:
        discrete = options.discrete or ("numeric" if options.relation else "exact")
        settings["radius"] = _radius(settings["radius"], table, columns, discrete == "exact")
    return replace(relation, **settings)


def _radius(texts: Sequence[str], table: Table, columns: Columns, discrete_is_exact: bool) -> object:
    common, named = None, {}
    for text in texts:
        column, equals, number = text.rpartition("=")
        try:
            radius = float(number)
        except ValueError:
            raise ValueError(f"`radius` must be a number such as 0.1, or COLUMN=0.1, not {quoted(text)}") from None
        if equals:
            named.update(dict.fromkeys(columns.several("radius", [column]), radius))
        else:
            common = radius
    if common is None or not named:
        return named if common is None else common
    kinds = ("continuous",) if discrete_is_exact else ("continuous", "discrete")
    return {name: common for name, kind in table.kinds.items() if kind in kinds} | named


def _metric(text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return text
