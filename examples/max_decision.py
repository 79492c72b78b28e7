"""Xu et al.'s experiment with the max-decision model: how do its measures and accuracy follow the number of attributes?

    python examples/max_decision.py [FILE ...]

With no files it takes scikit-learn's wine and breast cancer tables. Attributes are chosen by the mixed measure,
afresh on the training rows of each fold, so the SVM is scored on rows that had no say in the choice.
"""

import argparse
from collections.abc import Hashable, Iterator

import pandas as pd
import roughrs as rr
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC

SETTING = {"relation": rr.Neighborhood(0.3, scale="range"), "model": rr.MaxDecision()}
MEASURES = ["roughness", "majority_granularity", "mixed_uncertainty"]


def greedy_order(table: rr.Table, count: int) -> list[Hashable]:
    """Unlike `reduce`, this goes on past the target and drops nothing, so that every size has a subset."""
    chosen: list[Hashable] = []
    for _ in range(count):
        worth = rr.significance(table, attributes=chosen, measure="mixed_uncertainty", **SETTING)
        chosen.append(worth["outer"].idxmax())
    return chosen


def svm() -> Pipeline:
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), MinMaxScaler())
    names = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((numbers, make_column_selector(dtype_include="number")), remainder=names)
    return make_pipeline(columns, SVC())


def numbers_and_names(table: rr.Table) -> tuple[pd.DataFrame, pd.Series]:
    """The table in forms that scikit-learn takes: floats, dates included, text, and classes as codes."""
    frame, columns = table.to_frame(), {}
    for name, kind in table.kinds.items():
        cells = frame.pop(name)
        is_nominal = kind == "nominal"
        columns[f"{name}"] = cells.map(repr).astype(str) if is_nominal else pd.to_numeric(cells).mask(cells.isna())
    return pd.DataFrame(columns), frame.groupby(list(frame), observed=True).ngroup()


def experiment(table: rr.Table, most: int, folds: int) -> Iterator[dict[str, float]]:
    x, y = numbers_and_names(table)
    kinds = {"numeric": list(x.select_dtypes("number")), "categorical": list(x.select_dtypes(exclude="number"))}
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(x, y):
        training = rr.Table(x.iloc[train], y.iloc[train], **kinds)
        order = greedy_order(training, min(most, x.shape[1]))
        subsets = [order[:size] for size in range(1, len(order) + 1)]
        for subset in subsets if len(order) == x.shape[1] else [*subsets, list(x)]:
            space = rr.Space(training, attributes=subset, **SETTING)
            fitted = svm().fit(x.iloc[train][subset], y.iloc[train])
            yield {
                "attributes": len(subset),
                **{measure: space.measure(measure) for measure in MEASURES},
                "svm_accuracy": fitted.score(x.iloc[test][subset], y.iloc[test]),
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="FILE", help="any table that roughrs.read_table reads")
    parser.add_argument("--decision", metavar="NAME", help="the files' class column, if it is not found by default")
    parser.add_argument("--max-size", type=int, default=10, metavar="N", help="the longest subset short of all (10)")
    parser.add_argument("--folds", type=int, default=5, metavar="N", help="of the cross-validation (5)")
    options = parser.parse_args()
    reading = {} if options.decision is None else {"decision": options.decision}
    try:
        tables = {file: rr.read_table(file, **reading) for file in options.files} or {
            "wine": rr.Table(load_wine(as_frame=True).frame, "target"),
            "breast cancer": rr.Table(load_breast_cancer(as_frame=True).frame, "target"),
        }
        for name, table in tables.items():
            means = pd.DataFrame(experiment(table, options.max_size, options.folds)).groupby("attributes").mean()
            print(f"{name}: means of {options.folds} folds; measures on the training rows, accuracy on the others")
            print(*(f"Note: {note}\n" for note in table.notes), sep="", end="")
            print(means.reset_index().to_string(index=False, float_format="{:.4f}".format), end="\n\n")
    except (ValueError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
