"""Scales. Each takes the cells that are present, as (value, weight), and gives the gap between two values."""

from math import floor, fsum, sqrt


def scaled_gap(cells, weights, scale, fuzzy=False):
    """The function that measures how far apart two numbers of this column are."""
    present = [(cell, count) for cell, count in zip(cells, _as_counts(weights), strict=True) if cell is not None]
    if len({value for value, _ in present}) < 2:
        return lambda a, b: 0.0
    if scale == "auto" and fuzzy:
        scale = "std of ranks" if is_squashed(present) else "std"
    elif scale == "auto":
        scale = "rank" if is_squashed(present) else "range"

    place = ranks(present) if "rank" in scale else {value: value for value, _ in present}
    placed = [(place[value], count) for value, count in present]
    unit = {"none": _one, "rank": _one, "range": span, "std": deviation, "std of ranks": deviation}[scale](placed)
    return lambda a, b: abs(place[a] - place[b]) / unit


def _one(_cells):
    return 1


def _as_counts(weights):
    if all(weight == int(weight) for weight in weights):
        return weights
    average = fsum(weights) / len(weights)
    return [weight / average for weight in weights]


def span(cells):
    return max(value for value, _ in cells) - min(value for value, _ in cells)


def deviation(cells):
    total = fsum(count for _, count in cells)
    mean = fsum(value * count for value, count in cells) / total
    squares = fsum(count * (value - mean) ** 2 for value, count in cells)
    # Light rows among missing cells can add up to one row or less, where n - 1 means nothing.
    return sqrt(squares / (total - 1 if total > 1 + 1e-9 else total))


def ranks(cells):
    total = fsum(count for _, count in cells)
    return {
        value: fsum(count if other < value else count / 2 for other, count in cells if other <= value) / total
        for value in {value for value, _ in cells}
    }


def is_squashed(cells):
    cut = floor(fsum(count for _, count in cells) / 20 + 1e-9)
    low = _first_left(sorted(cells), cut)
    high = _first_left(sorted(cells, reverse=True), cut)
    return 3 * (high - low) * (1 + 1e-9) < span(cells)  # As typed, 0.3 is not under a third of 0.9.


def _first_left(ordered, cut):
    """The first value that keeps some of its weight when `cut` is taken off the front."""
    passed = 0
    for value, count in ordered:
        passed += count
        if passed > cut + 1e-9:
            return value
    raise AssertionError("a twentieth of the cells is never all of them")
