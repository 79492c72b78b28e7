"""`compare`, against cross-validation written out by hand."""

from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
import roughrs as rr
from roughrs.estimators import Discretizer, ReductSelector
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

TREE = DecisionTreeClassifier()


def numbers(rows=80, columns=8):
    random = np.random.default_rng(1)
    X = random.normal(size=(rows, columns))
    return X, (X[:, 2] + X[:, 5] + random.normal(size=rows) / 2 > 0).astype(int)


def messy(rows=60):
    random = np.random.default_rng(2)
    color = random.choice(["red", "green", "blue"], rows)
    frame = pd.DataFrame(
        {
            "id": [f"r{i}" for i in range(rows)],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(900, size=rows), "D"),
            "huge": random.normal(size=rows) * 1e300,
            "color": color,
            "empty": np.nan,
            "flag": random.random(rows) < 0.5,
            "class": np.where(color == "red", "stop", "go"),
        }
    )
    frame.loc[::7, ["day", "huge"]] = None
    return frame


def timeless(frame):
    return frame.drop(columns="seconds")


def test_figures_match_a_loop_by_hand():
    (X, y), cv = numbers(), KFold(4, shuffle=True, random_state=0)
    subsets, some, every = [], [], []
    for train, test in cv.split(X):
        subsets.append(sorted(rr.reduce(X[train], y[train]).attributes))
        for columns, scores in [(subsets[-1], some), (range(8), every)]:
            model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(X[train][:, columns], y[train])
            scores.append(model.score(X[test][:, columns], y[test]))
    row = rr.compare(X, y, classifiers=KNeighborsClassifier(), cv=cv).iloc[0]
    overlaps = [len({*a} & {*b}) / len({*a, *b}) for a, b in combinations(subsets, 2)]
    assert row[["size", "accuracy", "accuracy_sd", "all_accuracy", "stability", "all_size"]].tolist() == pytest.approx(
        [np.mean(list(map(len, subsets))), np.mean(some), np.std(some, ddof=1), np.mean(every), np.mean(overlaps), 8]
    )
    assert row["seconds"] > 0


def test_noise_gets_the_accuracy_of_chance_and_the_size_of_shuffled_classes():
    X, y = np.random.default_rng(0).normal(size=(60, 300)), np.arange(60) % 2
    row = rr.compare(X, y, classifiers=KNeighborsClassifier()).iloc[0]
    assert row["accuracy"] < 0.68
    assert abs(row["size"] - row["shuffled_size"]) <= 1
    assert row["stability"] < 0.2
    assert "roughrs.compare" in repr(rr.reduce(X, y))


def test_baselines_on_text_dates_and_gaps():
    baselines = ["all", "random", "shuffled", "mutual_information"]
    found = rr.compare(messy(), "class", classifiers=[TREE, LogisticRegression()], baselines=baselines)
    assert (found[["size", "accuracy", "stability", "mutual_information_accuracy"]] == 1).all(axis=None)
    assert (found["all_size"] == 5).all()
    assert (found["random_accuracy"] < 0.9).all()
    assert (found["shuffled_size"] > 1).all()
    assert found["rules"].isna().tolist() == [False, True]
    assert "'id'" in found.attrs["notes"][0][0]


def test_every_form_of_table_gives_the_same(tmp_path):
    frame = messy().drop(columns="day")
    frame.to_csv(path := tmp_path / "lights.csv", index=False)
    tables = [path, rr.Table(frame, "class"), (frame, "class"), pl.from_pandas(frame), frame]
    found = rr.compare(tables, classifiers=TREE, decision="class", cv=3)
    assert found["table"].tolist() == ["lights.csv", 1, 2, 3, 4]
    assert len(timeless(found).drop(columns="table").drop_duplicates()) == 1


def test_every_form_of_method():
    methods = [
        None,
        "dependency",
        rr.Fuzzy(),
        {"max_size": 1},
        ReductSelector(n_reducts=4),
        SelectKBest(k=2),
        lambda table: [2, 5, 7],
        lambda table: (),
        rr.reduce,
    ]
    found = rr.compare(numbers(), methods, classifiers=TREE, cv=2, baselines=()).set_index("method")["size"]
    assert found[["all", "max_size=1", "SelectKBest(k=2)", "<lambda>", "<lambda> (7)"]].tolist() == [8, 1, 2, 3, 0]
    assert found["ReductSelector(n_reducts=4)"] > found["reduce"]


def test_a_pipeline_chooses_by_the_names_that_come_out_of_it():
    def by_hand(table):
        frame = table.to_frame()
        X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
        return rr.reduce(Discretizer().fit_transform(X, y), y)

    methods = [make_pipeline(Discretizer(), ReductSelector()), by_hand]
    for table in numbers(), (messy(), "class"):
        found = timeless(rr.compare(table, methods, classifiers=TREE, cv=2, baselines=())).drop(columns="method")
        assert found.iloc[0].equals(found.iloc[1])
        assert found["size"][0] >= 1


def test_only_the_seed_changes_the_figures():
    def run(**options):
        return timeless(rr.compare(numbers(), {"n_reducts": 2}, classifiers=TREE, cv=3, **options))

    assert run(n_jobs=1).equals(run(n_jobs=2))
    assert not run().equals(run(seed=1))


def test_folds_are_stratified_and_take_rare_classes():
    seen = []
    X, y = numbers(21)[0], np.array([0] * 15 + [1] * 5 + [2])
    rr.compare((X, y), lambda table: seen.append(table.index) or [0], classifiers=TREE, baselines=())
    held_out = [np.setdiff1d(range(21), rows) for rows in seen]
    assert sorted(np.concatenate(held_out)) == list(range(21))
    assert [np.bincount(y[rows])[:2].tolist() for rows in held_out] == [[3, 1]] * 5


def test_weights_count_and_positions_are_those_of_the_data():
    X, y = numbers(8)[0], np.array([0, 0, 0, 1, 0, 1, 1, 0])
    table = rr.Table(X, y, weights=[0, 1, 1, 5, 1, 3, 0, 0])
    cv = [([0, 1, 2, 3], [4, 5, 6])]
    assert rr.compare(table, [None], classifiers=DummyClassifier(), cv=cv)["accuracy"].item() == 0.75
    with pytest.raises(ValueError, match="KNeighborsClassifier cannot take"):
        rr.compare(table, classifiers=KNeighborsClassifier(1), cv=cv)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tables": []}, "`tables` is empty"),
        ({"tables": 3}, "`tables` must be"),
        ({"tables": messy()}, "`decision` is needed"),
        ({"tables": (messy(), None)}, "accuracy needs classes"),
        ({"methods": "entropie"}, "`methods` cannot be 'entropie'"),
        ({"methods": [3]}, "`methods` cannot hold 3"),
        ({"methods": {"ignore": [0]}}, "`ignore` would change"),
        ({"methods": {"tolerence": 0.1}}, "The options are .*tolerance"),
        ({"methods": make_pipeline(PCA(2))}, "made the new columns 'pca0'"),
        ({"methods": []}, "`methods` is empty"),
        ({"classifiers": "forest"}, "`classifiers` cannot hold"),
        ({"cv": 1}, "`cv` must be at least 2"),
        ({"cv": 81}, "only 80 rows"),
        ({"cv": "five"}, "`cv` must be a number"),
        ({"cv": [([0, 1], [1])]}, "also trains on"),
        ({"cv": [([0, 1], [99])]}, "positions among"),
        ({"baselines": "none"}, "`baselines` cannot be"),
        ({"seed": -1}, "`seed` must be at least 0"),
    ],
)
def test_refusals(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rr.compare(**{"tables": numbers(), "classifiers": TREE, **options})
