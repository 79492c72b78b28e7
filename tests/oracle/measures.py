"""Measures: one number for a space."""

from math import fsum, log, log2

from .models import Classical

HIGHER_IS_BETTER = {"dependency", "coverage", "balanced_coverage"}
IGNORE_MODEL = {"entropy", "granularity", "gini", "majority_granularity"}


def _own_and_size(space):
    return [
        (granule.counts[label], granule.size)
        for granule, label in zip(space.granules, space.table.decision, strict=True)
    ]


def entropy(space):
    return space.table.mean(log2(size / own) for own, size in _own_and_size(space))


def granularity(space):
    return space.table.mean(size - own for own, size in _own_and_size(space)) / space.table.total


def gini(space):
    return space.table.mean((size - own) / size for own, size in _own_and_size(space))


def _positive_region(space):
    if space.is_partition and space.model == Classical():
        # A block lies inside some class if it holds only one. This spares long tables the matrix.
        return [int(len(granule.counts) == 1) for granule in space.granules]
    return space.positive_region()


def dependency(space):
    return space.table.mean(_positive_region(space))


def _covered(space):
    """For each class, the weight of its rows that are in its lower approximation, and its whole weight."""
    table = space.table
    return space.per_class(lambda members: (table.size(map(min, space.lower(members), members)), table.size(members)))


def coverage(space):
    return fsum(covered for covered, _ in _covered(space)) / space.table.total


def balanced_coverage(space):
    return fsum(covered / whole for covered, whole in _covered(space)) / len(space.table.classes)


def _sizes(space):
    """For each class, the sizes of its lower approximation, of itself and of its upper approximation."""
    size = space.table.size
    return space.per_class(lambda members: (size(space.lower(members)), size(members), size(space.upper(members))))


def roughness(space):
    lower, _, upper = map(fsum, zip(*_sizes(space), strict=True))
    return 1 - lower / upper if upper else 0.0


def boundary_roughness(space):
    return space.table.mean(space.boundary_region())


def majority_granularity(space):
    return space.table.mean(max(granule.counts.values()) for granule in space.granules) / space.table.total


def mixed_uncertainty(space):
    return boundary_roughness(space) * majority_granularity(space)


def _information(part, whole):
    share = min(max(part / whole, 1e-5), 1) if whole else 1e-5
    return -(1 - share) * log(share)


def self_information(space):
    return fsum(_information(lower, upper) for lower, _, upper in _sizes(space))


def self_information_lower(space):
    return fsum(_information(lower, members) for lower, members, _ in _sizes(space))


def self_information_upper(space):
    return fsum(_information(members, upper) for _, members, upper in _sizes(space))


def self_information_sum(space):
    return self_information_lower(space) + self_information_upper(space)


def cost(space):
    losses = space.model
    labels = space.table.classes if losses.positive is None else [losses.positive]
    return space.table.mean(
        fsum(losses.least_risk(granule.counts.get(label, 0) / granule.size) for label in labels)
        for granule in space.granules
    )


MEASURES = {
    measure.__name__: measure
    for measure in (
        entropy,
        granularity,
        gini,
        dependency,
        coverage,
        balanced_coverage,
        roughness,
        boundary_roughness,
        majority_granularity,
        mixed_uncertainty,
        self_information,
        self_information_lower,
        self_information_upper,
        self_information_sum,
        cost,
    )
}


COUNT_PAIRS = {"granularity", "majority_granularity", "mixed_uncertainty"} | {
    name for name in MEASURES if name.startswith("self_information")
}


def value_of(space, measure):
    return MEASURES[measure](space)


def loss_of(space, measure):
    if measure == "dependency":
        # Summed directly: taking a small loss from 1 would leave an error as large as the search's slack.
        return space.table.mean(1 - share for share in _positive_region(space))
    value = value_of(space, measure)
    return 1 - value if measure in HIGHER_IS_BETTER else value
