"""The names that the calls of the grid use. Each is made when first needed, and outside the timing.

This also runs beside the real libraries, where there is no roughrs.
"""

import ast
import importlib
import itertools
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benches import variants

MODULES = {"rr": "roughrs", "np": "numpy", "pd": "pandas", "dd": "dask.dataframe", "json": "json", "pickle": "pickle"}
LIBRARIES = """roughrs.estimators scipy.io scipy.spatial.distance sklearn.ensemble sklearn.feature_selection
    sklearn.model_selection sklearn.neighbors sklearn.pipeline sklearn.preprocessing sklearn.tree""".split()
STOOD_IN_FOR = [
    "roughsets_base",
    *map(
        "skrough.{}".format,
        """algorithms.bireduct_ordering algorithms.bireducts algorithms.reduct_ordering algorithms.reducts checks
        dataprep disorder_measures disorder_score feature_importance homogeneity instances predict.predict_attrs
        predict.predict_attrs_ensemble predict.predict_objs_attrs predict.predict_objs_attrs_ensemble ranks rough
        structs.group_index structs.objs_attrs_subset""".split(),
    ),
    *map(
        "frlearn.{}".format,
        """base classifiers feature_preprocessors instance_preprocessors neighbour_search_methods t_norms
        uncategorised.quantifiers vector_size_measures weights""".split(),
    ),
]


@cache
def imported(is_peer: bool) -> dict[str, Any]:
    names: dict[str, Any] = {}
    for library in () if is_peer else LIBRARIES:
        names |= vars(importlib.import_module(library))
    # These go last: scikit-learn has a KDTree too.
    for path in STOOD_IN_FOR:
        module = importlib.import_module(path if is_peer else f"roughrs.compat.{path}")
        names |= {name: getattr(module, name) for name in getattr(module, "__all__", vars(module))}
    return names


class Names:
    def __init__(self, data: variants.Data, folder: Path, is_peer: bool = False) -> None:
        self.X, self.y, self.w = data
        self.folder, self._is_peer = folder, is_peer

    def __getattr__(self, name: str) -> Any:
        if name in MODULES:
            return importlib.import_module(MODULES[name])
        if name in imported(self._is_peer):
            return imported(self._is_peer)[name]
        # Also reached when a property raises AttributeError, which this raises again.
        return object.__getattribute__(self, name)

    def used_by(self, call: str) -> dict[str, Any]:
        words = {node.id for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)}
        known = {*dir(self), *MODULES, *imported(self._is_peer)}
        return {word: getattr(self, word) for word in words & known}

    # The table in other forms.

    @cached_property
    def table(self) -> Any:
        return self.rr.Table(self.X, self.y, weights=self.w)

    @cached_property
    def few(self) -> list[Any]:
        return list(self.table.attributes[:5])

    @cached_property
    def frame(self) -> pd.DataFrame:
        X = self.X.toarray() if hasattr(self.X, "toarray") else self.X
        frame = variants.as_frame(X) if isinstance(X, np.ndarray) else X.to_pandas() if hasattr(X, "to_pandas") else X
        return pd.concat([frame, pd.Series(self.y, name="class")], axis=1)

    @cached_property
    def numbers(self) -> Any:
        return self.X.astype(float)

    @cached_property
    def shares(self) -> Any:
        return np.random.default_rng(0).dirichlet([1, 1, 1], len(self.y))

    @cached_property
    def tiny_tables(self) -> list[tuple[Any, Any]]:
        """One for every ten rows, of 50 rows and 8 columns."""
        cells = self.X.iloc if isinstance(self.X, pd.DataFrame) else self.X
        starts = np.linspace(0, len(self.y) - 50, len(self.y) // 10, dtype=int)
        return [(cells[start : start + 50, :8].copy(), self.y[start : start + 50]) for start in starts]

    # Files.

    def _file(self, name: str, write: Callable[[Path], Any]) -> Path:
        write(self.folder / name)
        return self.folder / name

    @cached_property
    def csv(self) -> Path:
        return self._file("table.csv", lambda path: self.frame.to_csv(path, index=False))

    @cached_property
    def gzipped(self) -> Path:
        return self._file("table.csv.gz", lambda path: self.frame.to_csv(path, index=False))

    @cached_property
    def excel(self) -> Path:
        return self._file("table.xlsx", lambda path: self.frame.to_excel(path, index=False))

    @cached_property
    def parquet(self) -> Path:
        return self._file("table.parquet", self.frame.to_parquet)

    @cached_property
    def matlab(self) -> Path:
        return self._file("table.mat", lambda path: self.savemat(path, {"X": self.X, "Y": self.y[:, None]}))

    @cached_property
    def arff(self) -> Path:
        head = "".join(f"@attribute {name} numeric\n" for name in self.frame)
        rows = self.frame.to_csv(index=False, header=False)
        return self._file("table.arff", lambda path: path.write_text(f"@relation table\n{head}@data\n{rows}"))

    @cached_property
    def tiny_files(self) -> Path:
        folder = self._file("tiny", Path.mkdir)
        for number, (X, y) in enumerate(self.tiny_tables):
            pd.DataFrame(X).add_prefix("a").assign(label=y).to_csv(folder / f"{number}.csv", index=False)
        return folder

    @cached_property
    def rules_file(self) -> Path:
        return self._file("rules.json", self.named_rules.save)

    # Results and fitted estimators.

    @cached_property
    def result(self) -> Any:
        return self.rr.reduce(self.table)

    @cached_property
    def significance(self) -> Any:
        return self.rr.significance(self.table)

    @cached_property
    def ranks(self) -> Any:
        return self.rr.rank(self.table, n=5, seed=0)

    @cached_property
    def sweep(self) -> Any:
        return self.rr.sweep(self.table, radius=[0.05, 0.1, 0.2])

    @cached_property
    def rules(self) -> Any:
        return self.rr.induce_rules(self.table)

    @cached_property
    def named_rules(self) -> Any:
        return self.rr.induce_rules(self.frame, "class")

    @cached_property
    def three_way_rules(self) -> Any:
        return self.rr.induce_rules(self.table, model=self.rr.Probabilistic(0.7))

    @cached_property
    def saved_rules(self) -> Any:
        return json.loads(self.rules.to_json())

    @cached_property
    def tree(self) -> Any:
        return self.DecisionTreeClassifier().fit(self.numbers, self.y)

    @cached_property
    def k_best(self) -> Any:
        return self.SelectKBest(k=len(self.result.attributes)).fit(self.X, self.y)

    @cached_property
    def bins(self) -> Any:
        return self.KBinsDiscretizer(encode="ordinal").fit(self.X)

    @cached_property
    def selector(self) -> Any:
        return self.ReductSelector().fit(self.X, self.y, self.w)

    @cached_property
    def discretizer(self) -> Any:
        return self.Discretizer().fit(self.X, self.y, self.w)

    @cached_property
    def three_way(self) -> Any:
        return self.ThreeWayClassifier().fit(self.X, self.y, self.w)

    @property
    def classifier(self) -> Any:
        return self.three_way.estimator_

    # Changes use these up, so each cell gets its own. The reducer starts without the last tenth of the rows.

    @property
    def _start(self) -> int:
        return len(self.y) * 9 // 10

    @property
    def reducer(self) -> Any:
        return self.rr.IncrementalReducer(self.frame.iloc[: self._start], "class")

    @property
    def new_rows(self) -> Iterator[pd.DataFrame]:
        return iter([self.frame.iloc[rows] for rows in np.array_split(np.arange(self._start, len(self.y)), 10)])

    @property
    def changed_rows(self) -> Iterator[pd.DataFrame]:
        return iter([rows.set_axis(rows.index - self._start) for rows in self.new_rows])

    @property
    def new_columns(self) -> Iterator[pd.DataFrame]:
        column = self.frame["a0"].iloc[: self._start]
        return (column.to_frame(f"new{number}") for number in itertools.count())

    # What the stand-ins take.

    @cached_property
    def data(self) -> tuple[Any, ...]:
        return self.prepare_factorized_data(self.frame.astype(np.int64), "class")

    @cached_property
    def attrs(self) -> list[int]:
        return list(range(5))

    @cached_property
    def objs(self) -> list[int]:
        return list(range(0, len(self.y), 2))

    @cached_property
    def last_column(self) -> tuple[Any, int]:
        return self.data[0][:, -1], self.data[1][-1]

    @cached_property
    def groups(self) -> Any:
        return self.GroupIndex.from_data(*self.data[:2], self.attrs)

    @cached_property
    def distribution(self) -> Any:
        return self.groups.get_distribution(*self.data[2:])

    @cached_property
    def ordering(self) -> Any:
        return np.random.default_rng(0).permutation(150 + self.X.shape[1])

    @cached_property
    def reduct(self) -> Any:
        return self.get_reduct_ordering_heuristic(*self.data[::2], list(range(self.X.shape[1])))

    @cached_property
    def bireduct(self) -> Any:
        return self.ObjsAttrsSubset(self.objs, self.attrs)

    @cached_property
    def column_names(self) -> list[str]:
        return [f"{'shuffled_' * (i % 2)}a{i}" for i in range(self.X.shape[1])]

    @cached_property
    def importance(self) -> Any:
        return self.get_feature_importance(*self.data, self.column_names, [self.reduct] * 3, self.entropy)

    @cached_property
    def system(self) -> Any:
        return self.RoughSetDT(self.X, self.frame["class"])

    @cached_property
    def frnn(self) -> Any:
        return self.FRNN()(self.X, self.y)

    # Ways to call.

    @staticmethod
    def command(*arguments: Any) -> None:
        """In this process, or the start of Python would hide all else."""
        from roughrs._cli import main

        if status := main([str(argument) for argument in arguments]):
            raise RuntimeError(f"exit status {status}")

    @staticmethod
    def python(*arguments: Any) -> None:
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)

    @staticmethod
    def draw(plot: Callable[[Any], Any]) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        figure = Figure()
        plot(figure.subplots())
        FigureCanvasAgg(figure).draw()
