"""Any sequence of updates, against the oracle on the table that they leave."""

import pickle
from random import Random

import oracle
import pandas as pd
import pytest
import roughrs as rr
from engine import close_to
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

MODELS = {
    "classical": (None, None),
    "probabilistic": (rr.Probabilistic(0.75), oracle.Probabilistic(0.75, 0.25)),
    "max-decision": (rr.MaxDecision(), oracle.MaxDecision()),
    "losses": (rr.Losses(4, 4, 1), oracle.Losses(4, 4, 1)),
}
seeds = st.integers(0, 2**32)


class Updates(RuleBasedStateMachine):
    """`rows` maps each label to its cells, and is what the reducer's table should be."""

    @initialize(seed=seeds)
    def start(self, seed):
        random = Random(seed)
        self.model, self.oracle_model = MODELS[random.choice(["classical"] * 3 + list(MODELS))]
        measures = [name for name in oracle.MEASURES if name != "cost" or isinstance(self.model, rr.Losses)]
        self.measure = random.choice(["entropy", *measures])
        self.tolerance = random.choice([0, 0, 0, 0.2])
        self.decision = random.choice([*["d"] * 5, ["d", "e"], None])
        self.weights = random.choice([None, None, None, "w", "w", "balanced" if self.decision else None])
        self.include, self.exclude = random.choice([[], [], ["a1"]]), random.choice([[], [], ["a2"]])
        self.names, self.noise = [f"a{i}" for i in range(5)], random.choice([0, 0.2])
        self.rows = {label: self.row(random, first=True) for label in range(random.randint(9, 24))}
        self.next_label, self.reducer, self.results = len(self.rows), None, []
        table = rr.Table(self.frame(self.rows), self.decision, weights=self.weights, identifiers="keep")
        options = {name: getattr(self, name) for name in ("model", "measure", "tolerance", "include", "exclude")}
        if not self.says_nothing(self.rows, self.names):
            self.reducer = rr.IncrementalReducer(table, **options)
            assert self.reducer.reduct == rr.reduce(table, **options)

    def row(self, random, first=False):
        def cell(name):
            value = random.choice([0, 1, 0, 1, 0, 1, 2] + ([] if first else [None, random.randrange(3, 6)]))
            return f"v{value}" if int(name[1:]) % 2 and value is not None else value

        cells = {name: cell(name) for name in self.names}
        noisy = random.random() < self.noise
        cells["d"] = f"c{random.randrange(4) if noisy else int(cells['a0'] == 1) + int(cells['a3'] == 'v1')}"
        return cells | {"e": int(cells["a4"] == 0), "w": random.choice([1, 1, 2, 0.3])}

    def frame(self, rows):
        columns = [*self.names, *(self.decision or []), *(["w"] if self.weights == "w" else [])]
        return pd.DataFrame([[row[name] for name in columns] for row in rows.values()], list(rows), columns)

    def problem(self, rows, names):
        rows = list(rows.values())
        classes = [tuple(row[part] for part in self.decision) for row in rows] if self.decision else None
        weights = [row["w"] for row in rows] if self.weights == "w" else self.weights
        table = oracle.Table({name: [row[name] for row in rows] for name in names}, classes, weights, names)
        return oracle.Problem(table, oracle.Equivalence(), self.oracle_model, self.measure, self.exclude)

    def says_nothing(self, rows, names):
        problem = self.problem(rows, names)
        return self.model is not None and not problem.reaches(problem.attributes, problem.loss(()))

    def is_reduct(self, problem, subset):
        target = problem.target(self.tolerance)
        rests = ([other for other in subset if other != name] for name in subset if name not in self.include)
        return problem.reaches(subset, target) and not any(problem.reaches(rest, target) for rest in rests)

    def update(self, call, rows, names=None):
        names, before = names or self.names, self.reducer.reduct
        if not rows or self.says_nothing(rows, names):
            with pytest.raises(ValueError, match=r"leave no rows|says nothing"):
                call()
            assert self.reducer.reduct is before
            return
        result, problem = call(), self.problem(rows, names)
        self.rows, self.names = rows, names
        assert result is self.reducer.reduct
        assert set(self.include) <= set(result.attributes)
        assert self.is_reduct(problem, result.attributes)
        if self.is_reduct(problem, before.attributes):
            assert result.attributes == before.attributes
        expected = [problem.value(subset) for subset in (result.attributes, problem.attributes, ())]
        assert [result.value, result.full_value, result.empty_value] == close_to(expected)
        self.results.append((result, problem))

    @precondition(lambda self: self.reducer)
    @rule(seed=seeds, count=st.integers(1, 4))
    def add_rows(self, seed, count):
        random, first = Random(seed), self.next_label + 1
        self.next_label = first + count
        new = {label: self.row(random) for label in range(first, first + count)}
        self.update(lambda: self.reducer.add_rows(self.frame(new)), self.rows | new)

    @precondition(lambda self: self.reducer)
    @rule(seed=seeds, count=st.integers(1, 4))
    def remove_rows(self, seed, count):
        gone = Random(seed).sample(list(self.rows), min(count, len(self.rows)))
        left = {label: row for label, row in self.rows.items() if label not in gone}
        self.update(lambda: self.reducer.remove_rows(gone), left)

    @precondition(lambda self: self.reducer)
    @rule(seed=seeds, count=st.integers(1, 3))
    def update_rows(self, seed, count):
        random = Random(seed)
        new = {label: self.row(random) for label in random.sample(list(self.rows), min(count, len(self.rows)))}
        self.update(lambda: self.reducer.update_rows(self.frame(new)), self.rows | new)

    @precondition(lambda self: self.reducer and len(self.names) < 7)
    @rule(seed=seeds)
    def add_attribute(self, seed):
        random, name = Random(seed), f"a{len(self.names)}"
        values = ["v0", "v1"] if len(self.names) % 2 else [0, 1]
        rows = {label: row | {name: random.choice(values)} for label, row in self.rows.items()}
        column = pd.DataFrame({name: {label: row[name] for label, row in rows.items()}}).iloc[::-1]
        self.update(lambda: self.reducer.add_attributes(column), rows, [*self.names, name])

    @precondition(lambda self: self.reducer)
    @rule(seed=seeds)
    def refuse_or_pickle(self, seed):
        random, before = Random(seed), self.reducer.reduct
        if random.random() < 0.3:
            self.reducer = pickle.loads(pickle.dumps(self.reducer))
            assert self.reducer.reduct == before
            return
        with pytest.raises(ValueError, match="should hold numbers"):
            self.reducer.add_rows(self.frame({-1: self.row(random) | {"a1": "unheard of", "a4": "word"}}))
        with pytest.raises(ValueError, match="no row is labelled -1"):
            self.reducer.remove_rows([next(iter(self.rows)), -1])
        assert self.reducer.reduct is before

    @rule()
    def rest(self):
        """Some rule must be open to a table that is refused from the start."""

    @invariant()
    def holds_the_rows(self):
        if self.reducer is not None:
            frame = self.reducer.to_frame().astype(object)
            assert list(self.reducer.index) == list(frame.index) == list(self.rows)
            assert len(self.reducer) == self.reducer.reduct.rows == len(self.rows)
            cells = frame.where(frame.notna(), None).to_numpy().tolist()
            assert cells == [[row[name] for name in frame.columns] for row in self.rows.values()]

    def teardown(self):
        """Steps are read only now, after later updates, and must still be those of their own table."""
        for result, problem in getattr(self, "results", []):
            chosen = []
            for step in result.steps:
                (chosen.remove if step.action == "drop" else chosen.append)(step.attribute)
                assert step.value == close_to(problem.value(chosen))
            assert tuple(chosen) == result.attributes


TestUpdates = Updates.TestCase
TestUpdates.settings = settings(stateful_step_count=14)
