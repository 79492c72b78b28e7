"""Random tables and relations, each in a form for the package and a form for the oracle."""

from dataclasses import asdict, dataclass, is_dataclass, replace
from random import Random

import oracle
import pandas as pd
import roughrs as rr
from hypothesis import strategies as st

MEASURES = ("entropy", "granularity", "gini", "dependency")
SCALES = ("auto", "range", "std", "rank", "none")

# How to draw one cell. Few values make ties, and round ones put rows exactly on the radius.
NOMINAL_CELLS = {
    "bit": lambda random: random.randrange(2),
    "word": lambda random: random.choice(["red", "green", "blue"]),
    "flag": lambda random: "on" if random.random() < 0.15 else "off",
    "code": lambda random: 100 * random.randrange(9),
    "same": lambda random: "same",
}
NUMERIC_CELLS = {
    "tenths": lambda random: random.randrange(11) / 10,
    "real": lambda random: random.gauss(0, 1),
    "whole": lambda random: random.randrange(-10, 11),
    "tailed": lambda random: 999 if random.random() < 0.05 else random.randrange(8) / 4,
    "skewed": lambda random: random.lognormvariate(0, 2),
    "constant": lambda random: 0.5,
}
WEIGHTS = {
    "whole": [1, 2, 3, 7],
    "whole or zero": [0, 1, 1, 2],
    "halves": [0.5, 1, 1.5],
    "fractions or zero": [0, 0.1, 0.3, 1.7],
    "far apart": [0.01, 1, 250.5],
}


@dataclass(frozen=True)
class Case:
    """A table as lists. Columns outside `nominal` are numeric, and None is a missing cell."""

    columns: dict
    decision: list | None
    weights: list | str | None = None
    nominal: tuple = ()

    @property
    def names(self):
        return list(self.columns)

    def __len__(self):
        return len(next(iter(self.columns.values())))

    def table(self):
        return rr.Table(
            pd.DataFrame(self.columns),
            None if self.decision is None else pd.Series(self.decision),
            categorical=list(self.nominal),
            numeric=[name for name in self.columns if name not in self.nominal],
            weights=pd.Series(self.weights) if isinstance(self.weights, list) else self.weights,
            identifiers="keep",
        )

    def problem(self, relation, measure, exclude=(), model=None):
        return oracle.Problem(self.oracle_table(), relation, model, measure, exclude)

    def oracle_table(self):
        return oracle.Table(self.columns, self.decision, self.weights, self.nominal)

    def take(self, rows):
        def pick(cells):
            return [cells[row] for row in rows] if isinstance(cells, list) else cells

        columns = {name: pick(cells) for name, cells in self.columns.items()}
        return replace(self, columns=columns, decision=pick(self.decision), weights=pick(self.weights))


def for_package(setting):
    """The package's twin of an oracle relation or model."""
    if setting is None:
        return None
    return getattr(rr, type(setting).__name__)(**(asdict(setting) if is_dataclass(setting) else setting.arguments))


@st.composite
def cases(draw, cells=NOMINAL_CELLS | NUMERIC_CELLS, rows=(1, 36), width=(1, 6)):
    """`rows` and `width` are each the least and the most."""
    # Cells come from a seed, since lists drawn cell by cell are mostly constant.
    # Each column has its own stream, so that a failure still shrinks to fewer rows and columns.
    seed = draw(st.integers(0, 2**32))
    rows = range(draw(_mostly_large(*rows)))
    columns, nominal = {}, []
    for place in range(draw(_mostly_large(*width))):
        random = Random(f"{seed} {place}")
        kind, gaps = random.choice(list(cells)), random.choice([0, 0, 0, 0.1, 0.5])
        name = f"{kind}{place}"
        columns[name] = [None if random.random() < gaps else cells[kind](random) for _ in rows]
        if kind in NOMINAL_CELLS:
            nominal.append(name)
    decision = _decision(list(zip(*columns.values(), strict=True)), seed)

    return Case(columns, decision, _weights(rows, decision, seed), tuple(nominal))


def _mostly_large(least, most):
    return st.sampled_from([size for size in range(least, most + 1) for _ in range(size)])


def _weights(rows, decision, seed):
    random = Random(f"{seed} weights")
    kind = random.choice([None, None, None, "balanced" if decision else None, *WEIGHTS])
    if kind not in WEIGHTS:
        return kind
    first, *rest = (random.choice(WEIGHTS[kind]) for _ in rows)
    return [first or 1, *rest]


def _decision(rows, seed):
    """Noise, or a function of the first few columns with or without noise, or None."""
    random = Random(f"{seed} decision")
    classes = random.choice([*[2] * 6, 3, 3, 3, 5, 12, 1, None, None])
    if classes is None:
        return None
    causes, noise = random.randint(1, 4), random.choice([0, 0.15, 1])

    def label(row):
        rounded = [round(cell) if isinstance(cell, float) else cell for cell in row[:causes]]
        source = random if random.random() < noise else Random(f"{seed} {rounded}")
        return f"class {source.randrange(classes)}"

    return [label(row) for row in rows]


def nominal_cases(**options):
    return cases(NOMINAL_CELLS, **options)


def numeric_cases(**options):
    return cases(NUMERIC_CELLS, **options)


measures = st.sampled_from(MEASURES)
missing_modes = st.sampled_from(["value", "any"])
metrics = st.sampled_from(["chebyshev", "euclidean", "manhattan", 1.5, 3, 40])
radii = st.sampled_from([0.15, 0.1, 0.25, 0.3, 0.5, 1, 0.02, 2, 0])
equivalences = st.builds(oracle.Equivalence, missing_modes)


def neighborhoods(case, metric=metrics, scale=None):
    numeric = [name for name in case.columns if name not in case.nominal]
    by_column = st.fixed_dictionaries({}, optional=dict.fromkeys(numeric, radii))
    scale = st.sampled_from(SCALES) if scale is None else scale
    return st.builds(oracle.Neighborhood, radii | by_column, metric, scale, missing_modes)


@st.composite
def related_cases(draw, **options):
    """A table with any relation that suits it."""
    if draw(st.booleans()):
        return draw(nominal_cases(**options)), draw(equivalences)
    case = draw(cases(**options))
    return case, draw(neighborhoods(case))


@st.composite
def tangled_cases(draw):
    """Many weak columns, on which the search takes wrong turns that pruning must undo."""
    size = {"rows": (16, 28), "width": (8, 12)}
    if draw(st.booleans()):
        cells = {kind: NOMINAL_CELLS[kind] for kind in ("bit", "flag")}
        return draw(cases(cells, **size)), draw(equivalences)
    case = draw(cases({kind: NUMERIC_CELLS[kind] for kind in ("tenths", "real")}, **size))
    wide = st.sampled_from([0.4, 0.5, 0.7])
    return case, draw(st.builds(oracle.Neighborhood, wide, metrics, missing=missing_modes))


def subsets(names, **sizes):
    """In any order."""
    return st.lists(st.sampled_from(names), unique=True, **sizes) if names else st.just([])
