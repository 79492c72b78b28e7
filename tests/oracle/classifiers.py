"""Classifying new rows, which are dicts by attribute. Scales come from the training table alone."""

from math import fsum, inf

from .relations import DEFAULT_RADIUS, SIMILARITIES, Equivalence, Fuzzy
from .scales import deviation, is_squashed, span

WEIGHTS = {
    "linear": lambda i, k: k + 1 - i,
    "reciprocal": lambda i, k: 1 / i,
    "exponential": lambda i, k: 2.0**-i,
    "constant": lambda i, k: 1,
}


def _scaled_gap(cells, scale, fuzzy):
    values = [cell for cell in cells if cell is not None]
    if not values:
        return lambda a, b: inf
    if len(set(values)) < 2 and scale != "none":
        return lambda a, b: 0.0
    by_rank = scale == "rank" or (scale == "auto" and is_squashed([(value, 1) for value in values]))

    def place(x):
        return fsum(1 if value < x else 0.5 for value in values if value <= x) / len(values) if by_rank else x

    placed = [(place(value), 1) for value in values]
    if scale == "std" or (scale == "auto" and fuzzy):
        unit = deviation(placed)
    else:
        unit = 1 if by_rank or scale == "none" else span(placed)
    return lambda a, b: abs(place(a) - place(b)) / unit


def _gaps(table, relation, name, cell):
    """From a new cell to each training cell, in radii."""
    radius = 0 if isinstance(relation, Equivalence) or name in table.nominal else getattr(relation, "radius", 1)
    radius = radius.get(name, DEFAULT_RADIUS) if isinstance(radius, dict) else radius
    between = radius and _scaled_gap(table.columns[name], relation.scale, isinstance(relation, Fuzzy))

    def gap(other):
        if cell == other:
            return 0.0
        if cell is None or other is None:
            return 0.0 if relation.missing == "any" else inf
        return between(cell, other) / radius if radius else inf

    return [gap(other) for other in table.columns[name]]


def similarities(table, relation, row):
    grade = SIMILARITIES[relation.similarity] if isinstance(relation, Fuzzy) else float
    compared = [map(grade, _gaps(table, relation, name, row[name])) for name in table.attributes]
    return [relation.join(parts) for parts in zip(*compared, strict=True)]


def _inside(table, values, label):
    return [value for value, own in zip(values, table.decision, strict=True) if own == label]


def neighborhood_shares(table, relation, row, empty):
    labels = sorted(table.classes)
    near = similarities(table, relation, row)
    votes = [sum(_inside(table, near, label)) for label in labels]
    if not any(votes) and empty == "prior":
        votes = [table.decision.count(label) for label in labels]
    elif not any(votes):
        near = similarities(table, Fuzzy(scale="range", combine="mean", missing=relation.missing), row)
        by_class = [_inside(table, near, label) for label in labels]
        votes = [sum(value >= max(near) - 1e-12 for value in inside) for inside in by_class]
        if empty == "nearest":
            votes = [len(inside) if ties else 0 for ties, inside in zip(votes, by_class, strict=True)]
    return [vote / sum(votes) for vote in votes]


def _soft_maximum(values, k, weights):
    greatest = sorted(values, reverse=True)[:k]
    parts = [WEIGHTS[weights](i, len(greatest)) for i in range(1, len(greatest) + 1)]
    return fsum(part / fsum(parts) * value for part, value in zip(parts, greatest, strict=True))


def memberships(table, relation, row, k, weights, approximation):
    near, scores = similarities(table, relation, row), []
    for label in sorted(table.classes):
        others = [value for value, own in zip(near, table.decision, strict=True) if own != label]
        upper, lower = _soft_maximum(_inside(table, near, label), k, weights), 1 - _soft_maximum(others, k, weights)
        scores.append({"upper": upper, "lower": lower, "both": (upper + lower) / 2}[approximation])
    return scores
