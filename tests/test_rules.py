"""Finding rules: against the oracle, the textbook, and a decision tree."""

import json

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from engine import LEVELS, tuned
from hypothesis import given
from hypothesis import strategies as st
from oracle import rules as plain
from worked import NINE_ROWS, STUDENTS, TEN_ROWS

EXACT = {"min_support": 1, "min_confidence": 1}
SEEDS = st.integers(0, 10**6)


def generated(seed, rows, numeric=2):
    random = np.random.default_rng(seed)
    columns = {f"w{i}": random.choice(["p", "q", "r", None], rows, p=[0.4, 0.3, 0.2, 0.1]).tolist() for i in range(3)}
    for i in range(numeric):
        columns[f"x{i}"] = [None if cell == 0 else cell + 0.25 for cell in random.integers(7, size=rows).tolist()]
    classes = np.where(random.random(rows) < 0.3, random.integers(3, size=rows), [w == "p" for w in columns["w0"]])
    return columns, classes.tolist()


def holds(condition, cell):
    _, operator, value = condition
    if cell is None or operator in ("missing", "present"):
        return operator == ("missing" if cell is None else "present")
    if operator == "between":
        return value[0] < cell <= value[1]
    return cell == value if operator == "=" else (cell <= value) == (operator == "<=")


def matched(rule, columns, rows):
    return {row for row in range(rows) if all(holds(test, columns[test.attribute][row]) for test in rule.conditions)}


def as_sets(rules, columns):
    def values(test):
        cells = columns[test.attribute]
        return list(columns).index(test.attribute), frozenset(cell for cell in cells if holds(test, cell))

    return {(rule.label, frozenset(map(values, rule.conditions))) for rule in rules}


def check_against_oracle(columns, classes, method):
    cells = list(columns.values())
    ordered = [i for i, name in enumerate(columns) if name[0] == "x"]
    covering = plain.Covering(cells, len(classes), ordered, method == "modlem")
    certain, possible = set(), set()
    for label in set(classes):
        for found, concept in zip((certain, possible), plain.approximations(cells, classes, label), strict=True):
            found.update((label, frozenset(rule.items())) for rule in covering.rules(concept))
    assert as_sets(rr.induce_rules(columns, classes, method=method, **EXACT), columns) == certain
    assert as_sets(rr.induce_rules(columns, classes, method=method, prune=False), columns) == certain | possible


@pytest.mark.parametrize("method", ["lem2", "modlem"])
@given(SEEDS, st.integers(1, 70), st.integers(0, 2), st.sampled_from(LEVELS), st.booleans())
def test_exact_rules_are_the_oracles(method, seed, rows, numeric, level, fine_grained):
    with tuned(level, fine_grained):
        check_against_oracle(*generated(seed, rows, numeric), method)


def with_many_values(seed, rows):
    """More than a histogram has bins, with a heavy one among them."""
    columns, classes = generated(seed, rows)
    cells = np.random.default_rng(seed).integers(-20, 60, (2, rows)) + 15 * np.array(classes)
    for name, column in zip(("x2", "x3"), cells.tolist(), strict=True):
        columns[name] = [None if cell < -12 else max(cell, 5) + 0.25 for cell in column]
    return columns, classes


@pytest.mark.parametrize("method", ["lem2", "modlem"])
@pytest.mark.parametrize("seed", range(4))
def test_exact_rules_where_values_share_bins(method, seed):
    check_against_oracle(*with_many_values(seed, 90), method)


@pytest.mark.parametrize("seed", range(8))
def test_pruned_rules_are_the_oracles(seed):
    columns, classes = with_many_values(seed, 100 + 20 * seed)
    covering = plain.Covering(list(columns.values()), len(classes), range(3, 7), by_gain=True)
    expected = {
        (label, frozenset(rule.items()))
        for label in set(classes)
        for rule in plain.pruned_rules(covering, {row for row, own in enumerate(classes) if own == label})
    }
    with tuned(LEVELS[seed % len(LEVELS)], seed >= 6):
        assert as_sets(rr.induce_rules(columns, classes), columns) == expected != set()


@pytest.mark.parametrize("fine_grained", [False, True])
@pytest.mark.parametrize("options", [{}, EXACT])
def test_votes_are_the_oracles(options, fine_grained):
    rules, (new, _) = rr.induce_rules(*with_many_values(0, 200), **options), with_many_values(1, 300)
    saved = json.loads(rules.to_json())
    figures = [(rule.support, entry["counts"]) for rule, entry in zip(rules, saved["rules"], strict=True)]
    held = [
        [
            sum(holds(test, new[test.attribute][row]) for test in rule.conditions) / len(rule.conditions)
            for rule in rules
        ]
        for row in range(300)
    ]
    assert {1 in shares for shares in held} == {True, False}
    expected = [
        plain.probabilities(figures, shares, saved["class_counts"], saved["unmatched_counts"]) for shares in held
    ]
    for level in LEVELS:
        with tuned(level, fine_grained):
            found = rules.predict_proba(new)
            np.testing.assert_allclose(found, expected, rtol=1e-12)
            assert rules.predict(new).tolist() == [rules.classes[code] for code in found.argmax(axis=1)]


def test_outputs_past_their_limits_are_refused(monkeypatch):
    columns, classes = generated(0, 200)
    rules = rr.induce_rules(columns, classes, **EXACT)
    monkeypatch.setattr("roughrs._rules.induction.MAX_COUNTS", 30)
    monkeypatch.setattr("roughrs._rules.rule_set.MAX_COUNTS", 30)
    monkeypatch.setattr("roughrs._rules.rule_set.MAX_FIRINGS", 30)
    with pytest.raises(ValueError, match="more than 10 rules, the most for 3 classes"):
        rr.induce_rules(columns, classes, **EXACT)
    with pytest.raises(ValueError, match="more than 30 counts"):
        rules.evaluate(columns, classes)
    with pytest.raises(ValueError, match="more than 30 lines"):
        rules.explain(columns)


def test_exact_rules_on_many_rows_and_values():
    columns, classes = generated(0, 300)
    columns["x0"] = np.random.default_rng(0).random(300).tolist()
    check_against_oracle(columns, classes, "modlem")


def test_textbook_rules():
    assert [(str(rule), rule.support) for rule in rr.induce_rules(*NINE_ROWS)] == [
        ("if f = 1 then class = no", 4),
        ("if b = 0 then possibly class = no", 3),
        ("if b = 1 and f = 0 then class = yes", 3),
        ("if f = 0 then possibly class = yes", 4),
    ]
    for method in (None, "reduct"):
        rules = rr.induce_rules(*STUDENTS, method=method)
        assert [(rule.kind, rule.support, len(rule.conditions)) for rule in rules] == [("certain", 2, 2)] * 4
        assert rules.predict(STUDENTS[0]).tolist() == STUDENTS[1]


@given(SEEDS, st.sampled_from([30, 150]), st.integers(1, 9), st.floats(0, 1), st.integers(1, 3))
def test_rules_keep_their_limits_and_report_true_figures(seed, rows, support, confidence, length):
    columns, classes = generated(seed, rows)
    rules = rr.induce_rules(columns, classes, min_support=support, min_confidence=confidence, max_conditions=length)
    fired = set()
    for place, rule in enumerate(rules):
        found, size = matched(rule, columns, rows), classes.count(rule.label)
        right = sum(classes[row] == rule.label for row in found)
        assert rule[3:7] == pytest.approx((right, right / len(found), right / size, right / len(found) * rows / size))
        assert (right >= support, rule.confidence >= confidence - 1e-12, len(rule.conditions) <= length) == (True,) * 3
        assert (rule.kind == "certain") == (right == len(found))
        fired.update((row, place) for row in found)
    assert set(rules.explain(columns)["rule"].dropna().items()) == fired
    pd.testing.assert_frame_equal(rules.evaluate(columns, classes), rules.to_frame())


@pytest.mark.parametrize("options", [{}, EXACT, {"model": rr.Losses(4, 4, 1)}])
def test_a_weight_is_a_repeat_and_order_and_threads_are_nothing(options):
    columns, classes = generated(3, 400)
    frame, weights = pd.DataFrame(columns).assign(d=classes), np.random.default_rng(0).integers(1, 4, 400)
    repeated = frame.loc[frame.index.repeat(weights)].sample(frac=1, random_state=0)
    weighted = rr.induce_rules(rr.Table(frame, "d", weights=weights), n_jobs=1, **options)
    assert weighted.rules == rr.induce_rules(repeated, "d", n_jobs=3, **options).rules
    tiled = weighted.predict_proba(pd.concat([frame] * 25), n_jobs=3)
    assert np.array_equal(tiled, np.tile(weighted.predict_proba(frame), (25, 1)))


def test_three_way_rules():
    rules = rr.induce_rules(*TEN_ROWS, model=rr.Losses(4, 4, 1, positive="D1"))
    found = {rule.conditions[0].value: (rule.kind, rule.confidence, rule.risk) for rule in rules}
    assert found == {
        "p": ("accept", 1, 0),
        "q": ("defer", 1 / 2, 1),
        "t": ("defer", 2 / 3, 1),
        "r": ("reject", 1, 0),
        "s": ("reject", 1, 0),
    }
    assert rules.decide({"block": list("pqrz")}).tolist() == ["accept", "defer", "reject", "defer"]
    by_thresholds = rr.induce_rules(*TEN_ROWS, model=rr.Probabilistic(0.6, 0.4))
    assert np.flatnonzero(by_thresholds.decide(TEN_ROWS[0], "D1") == "accept").tolist() == [1, 7, 8, 9]


def test_pruning_keeps_parity_and_rare_classes_and_sheds_noise():
    random = np.random.default_rng(0)
    bits = random.integers(2, size=(600, 5))
    for classes in (bits[:, 1] ^ bits[:, 3], bits.all(axis=1)):
        assert np.array_equal(rr.induce_rules(bits, classes).predict(bits), classes)
    cells, classes = random.random((4000, 5)), random.random(4000) < 0.1
    rules = rr.induce_rules(cells[:2000], classes[:2000])
    assert len(rules) < len(rr.induce_rules(cells[:2000], classes[:2000], **EXACT)) / 2
    assert rules.predict(cells[2000:]).mean() < 0.05


def test_tables_with_nothing_to_learn():
    assert str(rr.induce_rules({"a": list("pq")}, ["y", "y"])[0]) == "if true then class = y"
    rules = rr.induce_rules({"a": list("ppp")}, list("xyy"), min_confidence=1)
    assert (len(rules), rules.predict({"a": ["z"]}).tolist()) == (0, ["y"])
    assert rules.to_frame().empty
    assert rr.RuleSet.from_json(rules.to_json()).explain({"a": ["z"]})["text"].tolist() == ["no rule matches"]


def test_attributes_and_relations_narrow_the_rules():
    assert rr.induce_rules(*NINE_ROWS, attributes=["b", "f"], exclude="b").attributes == ("f",)
    columns, classes = {"x": [0.0, 0.1, 0.45, 0.55, 0.9, 1.0]}, list("aaabbb")
    rules = rr.induce_rules(columns, classes, relation=rr.Neighborhood(0.2), **EXACT)
    assert [rule.premise for rule in rules] == ["x <= 0.3", "x > 0.7"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "c45"}, "`method`"),
        ({"min_support": -1}, "`min_support`"),
        ({"min_confidence": 80}, "`min_confidence`"),
        ({"max_conditions": 0}, "`max_conditions`"),
        ({"prune": "yes"}, "`prune`"),
        ({"measure": "gini"}, "`measure`"),
        ({"relation": rr.Fuzzy()}, "fuzzy `relation`"),
        ({"relation": "near"}, "`relation`"),
        ({"attributes": ["z"]}, "`attributes` names 'z'"),
        ({"decision": None}, "`decision`"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rr.induce_rules(NINE_ROWS[0], **{"decision": NINE_ROWS[1], **options})


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_default_rules_match_a_tree_with_fewer_rules(datasets):
    from sklearn.model_selection import StratifiedKFold
    from sklearn.tree import DecisionTreeClassifier

    results = []
    for path in sorted(datasets.glob("data/*.csv")):
        frame = rr.read_table(path).to_frame()
        x, y = frame.iloc[:, :-1], frame.iloc[:, -1].astype(str).to_numpy()
        dummies = pd.get_dummies(x).astype(float).to_numpy()
        for train, test in StratifiedKFold(5, shuffle=True, random_state=7).split(dummies, y):
            rules = rr.induce_rules(x.iloc[train], y[train])
            tree = DecisionTreeClassifier(random_state=0).fit(dummies[train], y[train])
            accuracy = np.mean(rules.predict(x.iloc[test]) == y[test])
            results.append((accuracy, tree.score(dummies[test], y[test]), len(rules), tree.get_n_leaves()))
    ours, theirs, rule_count, leaves = np.mean(results, axis=0)
    assert ours >= theirs
    assert rule_count < leaves
    assert 10 <= len(rr.induce_rules(rr.read_table(datasets / "data/credit-a.csv"))) < 60
