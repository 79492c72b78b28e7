"""Arbitrary arguments for the core, arbitrary bytes for the parser, and wild tables for the public functions.

Each case comes from its number alone, which a failure prints. ROUGHRS_EXAMPLES multiplies the cases.
"""

import io
import math
import os
import sys
import warnings
from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np
import pytest
import roughrs as rr
from engine import LEVELS, tuned
from roughrs import _core, estimators
from roughrs._ensembles.plan import Plan
from roughrs._models import ModelForCore
from roughrs._relations import RelationForCore

LARGEST = sys.float_info.max
FINITE = [0.0, -0.0, 5e-324, 1e-300, 1e-40, 1e-17, 0.15, 0.5, 1 - 1e-16, 1.0, 2.0, 1e40, 1e300, LARGEST, -1.0, -LARGEST]
FLOATS = [*FINITE, math.inf, -math.inf, math.nan]
DTYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8", "f8", "f8"]
PIECES = [
    *(bytes([byte]) for byte in b",,,,;\t \n\n\n\r\"'\\%#{}?.-+e0119a\0\xff\xc3"),
    b"\r\n",
    b"NA",
    b"inf",
    b"1e999",
]
PIECES += [b"9" * 19, b"0." + b"3" * 30, b"-128", b"2147483648", "é".encode(), b"\xef\xbb\xbf", b"x" * 70, b'""']
HEADS = [b"", b"", b"", b"a,b\n", b"@relation r\n@attribute a numeric\n@attribute b {0,1}\n@data\n", b"\xff\xfe"]


def for_each_case(check, count):
    for case in range(max(1, round(count * float(os.environ.get("ROUGHRS_EXAMPLES") or 1)))):
        draw = Draw(case)
        try:
            with tuned(draw.choice(LEVELS), draw.flag()), warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                check(draw)
        except BaseException as error:
            error.add_note(f"in case {case}")
            raise


class Draw(Random):
    """Draws arguments. Most fit together, so that calls get past the first checks."""

    def __init__(self, case):
        super().__init__(case)
        self.numpy, self.wildness = np.random.default_rng(case), self.choice([0, 0.03, 0.15])
        self.rows, self.width = self.choice([1, 2, 3, 9, 17, 33, 70, 300]), self.choice([1, 2, 3, 5, 18])
        self.classes = self.choice([1, 2, 2, 3, 40])

    def either(self, tame, *wild):
        return self.choice(wild) if self.random() < self.wildness else tame

    def flag(self):
        return self.random() < 0.5

    def size(self, tame):
        return self.either(tame, 0, 1, tame + 1, max(tame - 1, 0))

    def count(self, below=6):
        return self.either(self.randrange(below), 0, below, 2**62, 2**63, 2**64 - 1)

    def number(self, *tame):
        return self.either(self.choice(tame or [0.0, 0.1, 0.5, 1.0]), *FLOATS)

    def floats(self, size):
        return np.array([self.number(0.1, 0.5, 1.0) for _ in range(self.size(size))])

    def codes(self, size, below, dtype="u4"):
        codes = self.numpy.integers(0, max(below, 1), self.size(size)).astype(dtype)
        # A code of billions asks for that many classes, and so for gigabytes that the machine may well grant.
        codes[:1] = self.either(0, below, 70_000 if dtype == "u4" else np.iinfo(dtype).max, np.iinfo(dtype).min)
        return codes

    def subset(self):
        return self.either(
            self.sample(range(self.width), self.randint(0, min(self.width, 3))), [0, 0], [self.count(99)]
        )

    def cells(self, dtype=None, pool=FLOATS):
        dtype, shape = np.dtype(dtype or self.choice(DTYPES)), (self.size(self.rows), self.size(self.width))
        cells = self.numpy.integers(0, self.choice([2, 5, 100]), shape).astype(dtype, order=self.choice("CF"))
        if dtype.kind != "f":
            pool = [np.iinfo(dtype).min, np.iinfo(dtype).max]
        is_wild = self.numpy.random(shape) < self.choice([0, 0, 0.05, 1])
        with np.errstate(over="ignore"):
            cells[is_wild] = self.numpy.choice(np.array(self.choices(pool, k=4), dtype), is_wild.sum())
        return cells[:: self.choice([1, -1])]

    def columns(self):
        return _core.Columns([(self.cells(), self.choice([[], [1]]))], 2)

    def labels(self):
        return _core.Columns([(self.codes(self.rows, self.classes)[:, None], self.either([], [0]))], 1)

    def decision(self):
        return _core.Decision(self.labels(), self.choice([None, self.floats(self.rows)]))

    def model(self):
        losses = tuple((self.number(), self.number()) for _ in range(3))
        thresholds = self.number(0.6, 1.0), self.number(0.0, 0.3)
        costly = ModelForCore(thresholds, False, losses, self.choice([None, self.randrange(self.classes + 1)]))
        return self.choice([ModelForCore(), ModelForCore(), ModelForCore(None, True), ModelForCore(thresholds), costly])

    def scene(self, is_equivalence=False):
        radii = self.floats(self.width)
        names = _core.SIMILARITIES, _core.COMBINATIONS, _core.TNORMS, _core.IMPLICATORS
        fuzzy = self.choice([None, tuple(map(self.choice, names))])
        relation = RelationForCore(radii, self.flag(), self.choice(_core.SCALES), self.number(1, 2, 3, math.inf), fuzzy)
        if self.either(is_equivalence, False) or self.random() < 0.3:
            relation = RelationForCore(np.zeros(len(radii)), False)
        return _core.Scene(self.columns(), self.decision(), relation, self.model(), self.randint(1, 2))

    def problem(self, is_equivalence=False):
        own = lambda subset: self.number()  # noqa: E731
        return _core.Problem(self.scene(is_equivalence), self.choice([*_core.MEASURES, "entropy", "dependency", own]))

    def search(self):
        return self.number(0.0, 0.1), self.choice([None, self.count()]), self.subset(), self.flag()

    def plan(self):
        test = self.choice([None, (self.randrange(20), self.count(), self.randrange(3), self.randrange(3))])
        return Plan(*self.search(), self.count(), self.count(), test, self.flag(), self.flag())

    def metric(self):
        return self.choice([*_core.COMBINATIONS, *[tuple(self.number(1.0, 2.0, 0.5) for _ in range(3))] * 4])

    def nearest(self):
        """An index, and queries for it."""
        if self.flag():
            return _core.Nearest.of_table(self.scene(), self.flag()), self.columns()
        return _core.Nearest.of_points(*self.points(), self.metric()), self.cells("f8")

    def points(self):
        return self.cells("f8"), self.codes(self.rows, min(self.classes, 3))

    def coded(self):
        new_codes = [self.either(None, self.codes(101, 4), self.codes(2, 2)) for _ in range(self.width)]
        return _core.CodedRows(self.columns(), new_codes, self.size(self.rows), 2)

    def rules(self):
        """Three of them."""
        words = []
        for length in self.choices(range(3), k=3):
            words.append(self.size(length))
            for _ in range(length):
                words += [self.size(self.randrange(self.width)), self.size(0), self.either(1, 0, 2**32 - 1)]
        return np.array(words, "u4")

    def text(self):
        if self.flag():
            return b"".join(self.choices(PIECES, k=self.randrange(60)))
        makers = self.choices([b"%d", b"%d.5", b"w%d", b'"%d,"', b"-%d000000"], k=self.width)
        lines = (b",".join(maker % self.randrange(200) for maker in makers) for _ in range(self.rows))
        text = bytearray(b"\n".join(lines))
        for _ in range(self.randrange(4)):
            place = self.randrange(len(text) + 1)
            text[place : place + self.randrange(3)] = self.choice([*PIECES, self.randbytes(3)])
        return bytes(text)


def read_delimited(d):
    omitted = d.choice([None, None, None, ["0"] * d.size(d.width)])
    dialect = d.either(d.choice(b",,,, \n"), 9, 34, 48, 0, 255), d.choice([None, 37]), d.flag(), omitted, d.flag()
    as_labels = [d.random() < 0.2 for _ in range(d.size(d.width))]
    return _core.read_delimited(d.text(), dialect, d.either(46, 44, 48, 255), d.count(2), as_labels, 2)


def owa(d):
    index, queries = d.nearest()
    return index.owa(queries, [(d.floats(3), d.floats(2)) for _ in range(d.size(min(d.classes, 3)))], 2, None)


def ask_nearest(d, question, *arguments):
    index, queries = d.nearest()
    return getattr(index, question)(queries, *arguments, None)


def update(d):
    problem = d.problem(is_equivalence=True)
    watch = _core.Watch.over(problem, problem.reduce(0, None, [], False, None)["attributes"], d.number(0), [], None)
    return watch and watch.update(d.codes(1, d.rows), d.codes(d.width + 1, 2), d.choice([None, d.floats(1)]))


def spread(d):
    return _core.Spread(d.codes(d.classes, 9, "i8") + d.either(1, 0), d.choice(_core.MEASURES), d.model())


def label_texts(d):
    offsets = np.sort(d.codes(d.rows, 30, d.choice(["i4", "i8"])))
    text = np.frombuffer(d.either(b"ab ?c" * 6, d.text()), "u1")
    return _core.label_texts([(offsets, text, d.choice([None, d.codes(40, 255, "u1")]), d.count())])


def induce(d):
    limits = d.choice([None, (d.number(), d.number(), d.count())])
    concepts = [(d.codes(d.rows, 2) > 0, limits) for _ in range(d.size(2))]
    return d.coded().induce(d.codes(d.width, 2) > 0, d.decision(), concepts, d.flag(), d.count(999), None)


def spread_search(d):
    def sums(subset, candidates):
        return d.floats(d.choice([2, 4, 6]) * max(1, len(candidates)))

    return spread(d).reduce(d.either(d.width, 0, 2**62), d.number(9.0), sums, d.search(), None)


ENTRY_POINTS = {
    "Columns.concat": lambda d: len(_core.Columns.concat([d.columns(), d.columns()])),
    "Columns.take": lambda d: d.columns().take(d.subset()),
    "Columns.select_rows": lambda d: d.columns().select_rows(d.codes(5, d.rows), 2).summary(),
    "Columns.with_levels": lambda d: d.columns().with_levels(d.columns()).summary(),
    "Columns.summary": lambda d: d.columns().summary(),
    "Columns.codes": lambda d: d.columns().codes(d.count(2)),
    "Columns.levels": lambda d: d.columns().levels(d.count(2)),
    "Scene.of_class": lambda d: d.scene().of_class(d.size(0), None),
    "Scene.of_decision": lambda d: d.scene().of_decision(None),
    "Scene.of_fuzzy_set": lambda d: d.scene().of_fuzzy_set(d.floats(d.rows), None),
    "Scene.counts": lambda d: d.scene().counts(d.flag(), d.flag(), None),
    "Scene.leaders": lambda d: d.scene().leaders(),
    "Scene.matrix": lambda d: d.scene().matrix(None),
    "Scene.pairs": lambda d: d.scene().pairs(d.codes(3, d.rows), d.number(), d.count(999)),
    "Problem.reduce": lambda d: d.problem().reduce(*d.search(), None, d.choice([None, d.count(20)])),
    "Problem.repair": lambda d: d.problem().repair(d.subset(), d.number(), d.subset(), None),
    "Problem.evaluate": lambda d: d.problem().evaluate([d.subset(), d.subset()], None),
    "Problem.significance": lambda d: d.problem().significance(d.subset(), None),
    "Problem.core": lambda d: d.problem().core(None),
    "Problem.is_reduct": lambda d: d.problem().is_reduct(d.subset(), d.number(), d.subset(), None),
    "Nearest.counts": lambda d: ask_nearest(d, "counts", 2),
    "Nearest.ties": lambda d: ask_nearest(d, "ties", 2),
    "Nearest.neighbors": lambda d: ask_nearest(d, "neighbors", d.count()),
    "Nearest.owa": owa,
    "Watch.update": update,
    "Spread.sums": lambda d: spread(d).sums(
        d.columns(), d.codes(d.rows, d.classes), d.choice([None, d.codes(d.rows, 9, "i8")]), d.count(2), 2
    ),
    "Spread.reduce": spread_search,
    "CodedRows.induce": induce,
    "CodedRows.count": lambda d: d.coded().count(d.rules(), d.decision()),
    "CodedRows.firings": lambda d: d.coded().firings(d.rules(), d.count(999)),
    "CodedRows.pool": lambda d: d.coded().pool(d.rules(), d.floats(6)),
    "CodedRows.vote": lambda d: d.coded().vote(d.rules(), [d.floats(n) for n in (3, 6, 2, 2)], d.flag(), None),
    **{
        name: lambda d, name=name: getattr(_core, name)(d.cells(d.choice(["i8", "f8"])), d.count(999))
        for name in ("entropy", "gini_impurity", "conflicts_count")
    },
    "groups_purity": lambda d: _core.groups_purity(d.cells()),
    "groups_mixture": lambda d: _core.groups_mixture(d.cells()),
    "group_rows": lambda d: _core.group_rows(d.columns(), d.either(d.rows, d.count())),
    "distinct_rows": lambda d: _core.distinct_rows(d.columns(), d.choice([None, d.codes(d.rows, 9, "i8")]), 2),
    "masses": lambda d: _core.masses(d.floats(d.rows), d.number(1.0), d.number(9.0)),
    "list_subsets": lambda d: _core.list_subsets(
        d.problem(),
        list(range(d.size(d.width))),
        d.choice(["all", "shortest", "clauses"]),
        d.subset(),
        (d.count(), d.count(99), d.randrange(10**6)),
        None,
    ),
    "reduce_lot": lambda d: _core.reduce_lot(
        d.problem(), d.columns(), d.labels(), [(d.count(1), d.count(1))] * 2, [*range(d.width)], d.search(), None
    ),
    "sample_reducts": lambda d: _core.sample_reducts(d.problem(), d.plan(), d.count(), d.randrange(3), None),
    "with_probes": lambda d: _core.with_probes(d.scene(), d.count()).of_decision(None),
    "narrowed": lambda d: _core.narrowed(d.scene(), d.subset()).of_decision(None),
    "hits_by_prefix": lambda d: _core.hits_by_prefix(*d.points(), d.codes(d.rows, d.rows), d.metric(), None),
    "select_by_owa": lambda d: _core.select_by_owa(
        d.columns(), d.decision(), d.choice(_core.TNORMS), d.floats(d.choice([3, d.rows])), d.count(3), None
    ),
    "find_cuts": lambda d: _core.find_cuts(
        d.columns(), d.decision(), d.choice(["mdl", "global", "local", "quantile"]), d.size(5), 2, None
    ),
    "label_texts": label_texts,
    "label_characters": lambda d: _core.label_characters(np.ascontiguousarray(d.cells("u4"))),
    "label_objects": lambda d: _core.label_objects(
        np.array(d.choices(["a", "", " b", None, math.nan, d.either("?", 1, "\ud800", b"a")], k=d.rows), object), ...
    ),
    "read_delimited": read_delimited,
}


def test_no_entry_point_is_left_out():
    makers = {"Nearest.of_table", "Nearest.of_points", "Watch.over", "tune", "vector_levels"}
    names = set()
    for name, thing in vars(_core).items():
        if isinstance(thing, type):
            names |= {f"{name}.{method}" for method in vars(thing) if not method.startswith("_")}
        elif callable(thing):
            names.add(name)
    assert names - makers == set(ENTRY_POINTS)


@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_the_core_answers_or_raises_an_ordinary_exception(name):
    """Arguments that contradict each other may be called a fault. A PanicException is no Exception."""
    outcomes = Counter()

    def check(draw):
        with suppress(ValueError, TypeError, IndexError, RuntimeError, MemoryError):
            ENTRY_POINTS[name](draw)
            outcomes["answered"] += 1

    for_each_case(check, 60)
    assert outcomes["answered"]


def test_any_bytes_are_read_or_refused():
    def check(d):
        options = d.choice([{}, {}, {"delimiter": ","}, {"header": False}, {"decimal": ",", "delimiter": ";"}])
        with suppress(ValueError):
            table = rr.read_table(io.BytesIO(d.choice(HEADS) + d.text()), None, **options)
            assert len(table) > 0

    for_each_case(check, 1000)


def wild_options(d):
    common = {"scale": d.choice(_core.SCALES), "missing": d.choice(["value", "any"])}
    metric = d.choice(["chebyshev", "euclidean", "manhattan", 1 + 1e-15, 3, 5000, LARGEST])
    fuzzy = {"similarity": d.choice(_core.SIMILARITIES), "combine": d.choice(_core.COMBINATIONS)}
    relations = [
        None,
        rr.Equivalence(common["missing"]),
        rr.Neighborhood(abs(d.choice(FINITE)), metric, **common),
        rr.Neighborhood(0.2, metric, **common),
        rr.Fuzzy(**fuzzy, implicator=d.choice(_core.IMPLICATORS), **common),
    ]
    losses = rr.Losses(*d.choices([5e-324, 1e-100, 1, 1e100], k=2), d.choice([None, 0]))
    model = d.choice([None, None, rr.MaxDecision(), rr.Probabilistic(d.choice([5e-324, 0.5, 1 - 1e-16, 1]), 0), losses])
    return {"relation": d.choice(relations), "model": model, "measure": d.choice([None] * 9 + _core.MEASURES)}


def value_of(result):
    return [result.value, result.full_value, result.empty_value]


def updated(d, x, y, table, options):
    weights = d.choice([None, np.abs(d.choices(FINITE, k=len(y)))])
    table = rr.Table(x, y, categorical=range(d.width), weights=weights)
    reducer = rr.IncrementalReducer(table, model=options["model"], measure=options["measure"])
    reducer.add_rows(x[::-2], y[::-2], weights=None if weights is None else weights[::2])
    return value_of(reducer.remove_rows(reducer.index[:1]))


def space(d, x, y, table, options):
    space = rr.Space(table, relation=options["relation"], model=options["model"])
    return [space.granularity(), *np.ravel(space.matrix()), *np.ravel(space.lower(y[0])), *np.ravel(space.upper(y[0]))]


def classifier(d, x, y, table, options):
    kind = estimators.FuzzyRoughClassifier
    if not isinstance(options["relation"], rr.Fuzzy):
        kind = estimators.NeighborhoodClassifier
    return kind(relation=options["relation"]).fit(x, y).predict_proba(d.cells("f8", FINITE))


def rules(d, x, y, table, options):
    found = rr.induce_rules(table, prune=d.flag(), model=options["model"])
    return rr.RuleSet.from_json(found.to_json()).predict_proba(x)


def cuts(d, x, y, table, options):
    method = d.choice(["mdl", "local", "global", "quantile", "uniform"])
    cells = np.asarray(estimators.Discretizer(method).fit_transform(x, y), float)
    return cells[~np.isnan(x)] if cells.shape == x.shape else []


# Each gives numbers, which must be finite.
PUBLIC = {
    "reduce": lambda d, x, y, table, options: value_of(
        rr.reduce(table, start=d.choice(["empty", "core"]), tolerance=d.choice([0, 5e-324, 0.5]), **options)
    ),
    "all_reducts": lambda d, x, y, table, options: len(rr.all_reducts(table, max_size=2, **options)),
    "ensembles": lambda d, x, y, table, options: value_of(
        rr.sample_reducts(table, n=1, method=d.choice(["greedy", "daar", "bireduct"]), seed=0, **options)[0]
    ),
    "incremental": updated,
    "space": space,
    "classifier": classifier,
    "rules": rules,
    "cuts": cuts,
}


@pytest.mark.parametrize("name", PUBLIC)
def test_wild_tables_are_answered_or_refused(name):
    outcomes = Counter()

    def check(d):
        d.wildness, d.rows = 0, min(d.rows, 70)
        x, y = d.cells(pool=[*FINITE, math.nan]), d.codes(d.rows, d.classes)
        weights = d.choice([None, None, "balanced", np.abs(d.choices(d.choices(FINITE, k=3), k=d.rows))])
        try:
            numbers = PUBLIC[name](d, x, y, rr.Table(x, y, weights=weights), wild_options(d))
        except (ValueError, TypeError) as error:
            outcomes[str(error)[:60]] += 1
        else:
            assert np.isfinite(np.asarray(numbers, float)).all()
            outcomes["answered"] += 1

    for_each_case(check, 100)
    assert outcomes["answered"]
