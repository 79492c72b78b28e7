"""Held-out accuracy on public tables: the selector under a random forest, and rules beside a decision tree."""

import pandas as pd
import roughrs as rr
from roughrs.estimators import RuleClassifier
from sklearn.tree import DecisionTreeClassifier

from benches.harness import Options, public_tables
from benches.report import print_table, verdict

N_REDUCTS, MOST_LOST = 10, 0.005


def run(options: Options) -> None:
    if not (folder := public_tables()):
        return
    paths = options.cases(sorted(folder.glob("*.csv")))
    figures = pd.DataFrame({path.stem: _measure(rr.read_table(path), options.seed) for path in paths}).T
    figures.loc["Mean"] = mean = figures.mean()
    print_table(
        ["Table", *figures.columns],
        (
            [str(name), *(f"{value:.3f}" if value <= 1 else f"{value:.1f}" for value in row)]
            for name, row in figures.iterrows()
        ),
    )
    targets = {
        "One reduct is more accurate than mutual information": mean["Reduct"] > mean["Mutual information"],
        f"The union of {N_REDUCTS} is within {MOST_LOST} of all attributes": mean["Union"] >= mean["All"] - MOST_LOST,
        "Rules are at least as accurate as the tree": mean["Rules"] >= mean["Tree"],
        "There are fewer rules than leaves": mean["Rule count"] < mean["Leaves"],
    }
    print("", *(f"- {verdict(target, is_met)}" for target, is_met in targets.items()), sep="\n")


def _measure(table: rr.Table, seed: int) -> dict[str, float]:
    """One seed gives the same folds to each call."""
    reduct = rr.compare(table, baselines="mutual_information", seed=seed).iloc[0]
    union = rr.compare(table, {"n_reducts": N_REDUCTS}, baselines="all", seed=seed).iloc[0]
    classifiers = [RuleClassifier(), DecisionTreeClassifier()]
    rules, tree = rr.compare(table, [None], classifiers=classifiers, baselines=(), seed=seed).itertuples()
    return {
        "Attributes": union["all_size"],
        "All": union["all_accuracy"],
        "Reduct size": reduct["size"],
        "Reduct": reduct["accuracy"],
        "Mutual information": reduct["mutual_information_accuracy"],
        "Union size": union["size"],
        "Union": union["accuracy"],
        "Rule count": rules.rules,
        "Rules": rules.accuracy,
        "Leaves": tree.rules,
        "Tree": tree.accuracy,
    }
