"""All reducts and the minimal clauses, by trying every subset. Neither looks at pairs of rows."""

from itertools import combinations


def _subsets(names):
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]


def _minimal(subsets):
    return [subset for subset in subsets if not any(set(other) < set(subset) for other in subsets)]


def reducts(problem, include=()):
    target = problem.target()
    holding = [subset for subset in _subsets(problem.attributes) if set(include) <= set(subset)]
    return _minimal([subset for subset in holding if problem.reaches(subset, target)])


def clauses(problem):
    """The minimal sets that the other attributes cannot do without."""
    target, names = problem.target(), problem.attributes
    return _minimal([gone for gone in _subsets(names) if not problem.reaches(set(names) - set(gone), target)])
