"""Every call of scikit-rough and roughsets-base that roughrs stands in for, timed in either."""

import importlib
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benches.harness import best_time

Calls = dict[str, Callable[[], Any]]
BATCH_SECONDS = 0.002


def seconds_per_call(x: NDArray[Any], y: NDArray[Any], prefix: str) -> dict[str, float]:
    """`prefix` goes before the libraries' names in imports."""
    x = x.astype(np.int64)
    calls = _scikit_rough(x, y, prefix) | _roughsets_base(x, y, prefix)
    return {name: _seconds(call) for name, call in calls.items()}


def _seconds(call: Callable[[], Any]) -> float:
    call()  # Keeps Numba's compiling out of the time.
    started = time.perf_counter()
    call()
    repeats = 1 + int(BATCH_SECONDS / (time.perf_counter() - started))
    timer = timeit.Timer(call)
    return min(best_time(lambda: timer.timeit(repeats))[0] for _ in range(1 if repeats == 1 else 4)) / repeats


def _scikit_rough(raw: NDArray[Any], labels: NDArray[Any], prefix: str) -> Calls:
    calls: Calls = {}

    def find(path: str) -> Any:
        module, _, name = path.rpartition(".")
        return getattr(importlib.import_module(f"{prefix}skrough.{module}"), name)

    def add(path: str, *arguments: Any, **options: Any) -> Any:
        call = calls[path.rpartition(".")[2]] = partial(find(path), *arguments, **options)
        return call()

    frame, (rows, columns) = pd.DataFrame(raw).add_prefix("a").assign(target=labels), raw.shape
    data = x, x_counts, y, y_count = add("dataprep.prepare_factorized_data", frame, "target")
    add("dataprep.prepare_factorized_array", raw)
    add("dataprep.prepare_factorized_vector", labels)
    add("dataprep.add_shuffled_attrs", frame, "target", seed=0)

    attrs, objs, entropy = list(range(min(5, columns - 2))), list(range(0, rows, 2)), find("disorder_measures.entropy")
    from_data = calls["GroupIndex.from_data"] = partial(
        find("structs.group_index.GroupIndex").from_data, x, x_counts, attrs
    )
    distribution = from_data().get_distribution(y, y_count)
    for name in ("entropy", "gini_impurity", "conflicts_count"):
        add(f"disorder_measures.{name}", distribution, rows)
    add("homogeneity.get_homogeneity", distribution)
    add("homogeneity.get_heterogeneity", distribution)
    add("homogeneity.heterogeneous_groups_decisions_replace", *data, attrs, True)
    add("disorder_score.get_disorder_score_for_data", *data, entropy, attrs)
    add("disorder_score.get_disorder_score_stats", *data, entropy, [attrs], 0.1)
    add("rough.get_positive_region", *data, attrs)
    add("rough.get_gamma_value", *data, attrs)
    add("rough.get_approximations", x, x_counts, objs, attrs)
    add("instances.choose_objects", from_data(), y, y_count, seed=0)

    add("algorithms.reducts.get_approx_reduct_greedy_heuristic", raw, labels, entropy, 0.1, seed=0)
    add("algorithms.reducts.get_approx_reduct_daar_heuristic", raw, labels, entropy, seed=0)
    add("algorithms.bireducts.get_bireduct_greedy_heuristic", raw, labels, entropy, 0.1, seed=0)
    add("algorithms.bireducts.get_bireduct_daar_heuristic", raw, labels, entropy, 0.1, seed=0)
    reduct = add("algorithms.reduct_ordering.get_reduct_ordering_heuristic", x, y, list(range(columns)))
    # scikit-rough's time grows with the square of the rows.
    few = min(rows, 300)
    order = np.random.default_rng(0).permutation(few + columns)
    bireduct = add("algorithms.bireduct_ordering.get_bireduct_ordering_heuristic", x[:few], y[:few], order)
    add("checks.check_if_consistent_table", x, y)
    add("checks.check_if_functional_dependency", x, y, objs, attrs)
    add("checks.check_if_reduct", *data, reduct.attrs)
    add("checks.check_if_approx_reduct", *data, reduct.attrs, entropy, 0.0)
    add("checks.check_if_bireduct", *data, list(range(rows)), reduct.attrs)

    names = [f"{'shuffled_' * (i % 2)}a{i}" for i in range(columns)]
    scores = add("feature_importance.get_feature_importance", *data, names, [reduct] * 3, entropy)
    add("feature_importance.get_feature_importance_for_objs_attrs", *data, names, [bireduct] * 3, entropy)
    for name in ("get_attr_ranks", "compare_ranks", "compare_ranksum"):
        add(f"ranks.{name}", scores, "column", "global_gain")
    for name, model in (("predict_attrs", reduct), ("predict_objs_attrs", bireduct)):
        add(f"predict.{name}.{name}", model, raw, labels, raw)
        add(f"predict.{name}_ensemble.{name}_ensemble", [model] * 3, raw, labels, raw)
    return calls


def _roughsets_base(raw: NDArray[Any], labels: NDArray[Any], prefix: str) -> Calls:
    library = importlib.import_module(f"{prefix}roughsets_base")
    x, y, subset = pd.DataFrame(raw).add_prefix("a"), pd.Series(labels, name="class"), ["a0", "a1", "a2"]
    table = library.RoughSetDT(x, y)
    calls: Calls = {
        "RoughSetSI": partial(library.RoughSetSI, x),
        "RoughSetDT": partial(library.RoughSetDT, x, y),
        "get_Xy": table.get_Xy,
        "get_all_concepts": table.get_all_concepts,
        "get_approximation_objects": partial(table.get_approximation_objects, x.index[::2]),
    }
    for name in (
        "get_indiscernibility_relations",
        "get_X_with_indiscernibility_relations_index",
        "get_Xy_with_indiscernibility_relations_index",
        "get_approximation_indices",
    ):
        calls[name] = partial(getattr(table, name), subset=subset)
    return calls
