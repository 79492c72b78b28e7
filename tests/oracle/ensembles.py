"""Bireducts, and the chance that an attribute beats a shuffle of itself."""

from copy import copy
from itertools import combinations, permutations

from .search import Problem


def decides(table, rows, attributes):
    return all(
        table.decision[a] == table.decision[b]
        or any(table.columns[name][a] != table.columns[name][b] for name in attributes)
        for a, b in combinations(rows, 2)
    )


def is_bireduct(table, rows, attributes, include=()):
    spare = ([other for other in attributes if other != name] for name in attributes if name not in include)
    return (
        decides(table, rows, attributes)
        and not any(decides(table, rows, fewer) for fewer in spare)
        and not any(decides(table, [*rows, row], attributes) for row in table.rows if row not in rows)
    )


def chance_to_beat_a_shuffle(problem, chosen, name):
    """Over every arrangement of the attribute's cells."""
    own, arrangements = problem.loss([*chosen, name]), set(permutations(problem.table.columns[name]))
    wins = 0
    for cells in arrangements:
        table = copy(problem.table)
        table.columns = {**table.columns, name: list(cells)}
        wins += Problem(table, problem.relation, problem.model, problem.measure).loss([*chosen, name]) > own + 1e-9
    return wins / len(arrangements)
