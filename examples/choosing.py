"""What do the relation, the measure and the radius do to a reduct's size, and to accuracy on held-out rows?

    python examples/choosing.py [FILE ...]

It prints the figures of docs/choosing.md for the files given, or else for loans.csv. It needs the extra `sklearn`.
"""

import sys
from pathlib import Path

import pandas as pd
import roughrs as rr
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

FOR_ANY_TABLE = {
    "default": {},
    **{measure: measure for measure in ("gini", "granularity", "dependency", "self_information")},
    "Probabilistic(0.9)": rr.Probabilistic(0.9),
    "MaxDecision()": rr.MaxDecision(),
    **{f"tolerance={share}": {"tolerance": share} for share in (0.02, 0.1)},
    "n_reducts=10": {"n_reducts": 10},
    "all attributes": None,
}
FOR_NUMBERS = {
    "default": {},
    **{f"radius={radius}": rr.Neighborhood(radius, discrete="exact") for radius in (0.02, 0.05, 0.1, 0.2, 0.3, 0.4)},
    **{metric: rr.Neighborhood(metric=metric, discrete="exact") for metric in ("euclidean", "manhattan")},
    "Fuzzy()": rr.Fuzzy(),
    "Fuzzy(), entropy": {"relation": rr.Fuzzy(), "measure": "entropy"},
    "all attributes": None,
}


def summary(tables: dict[str, rr.Table], methods: dict[str, object], classifiers: dict[str, object]) -> pd.DataFrame:
    """Means over the tables. `change` is in accuracy from the default, over all classifiers, and `error` is its
    standard error.
    """
    found = rr.compare(tables, methods, classifiers=classifiers, baselines=())
    accuracy = found.pivot_table("accuracy", "table", "method")
    change = accuracy.sub(accuracy["default"], axis="index")
    sizes = found.groupby("method")["size"].mean().round(1)
    by_classifier = found.pivot_table("accuracy", "method", "classifier")
    return by_classifier.assign(size=sizes, change=change.mean(), error=change.sem()).loc[list(methods)].round(3)


def main(files: list[str]) -> None:
    classifiers: dict[str, object] = {"5-NN": KNeighborsClassifier()}
    if files:
        classifiers["forest"] = RandomForestClassifier(30)
    tables = {str(file): rr.read_table(file) for file in files or [Path(__file__).with_name("loans.csv")]}
    numeric = {name: table for name, table in tables.items() if "continuous" in table.kinds.values()}
    for some, methods in [(tables, FOR_ANY_TABLE), (numeric, FOR_NUMBERS)]:
        if some:
            print(", ".join(Path(name).stem for name in some))
            print(summary(some, methods, classifiers).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
