"""The same snippets under scikit-rough and under its stand-in."""

import numpy as np
import pytest
from discrete_peers import SEEDS, assert_same, some, table

START = """
import skrough as rgh
from skrough import ranks
from skrough.algorithms import bireduct_ordering, bireducts, reduct_ordering, reducts
from skrough.checks import *
from skrough.dataprep import *
from skrough.disorder_measures import conflicts_count, entropy, gini_impurity
from skrough.structs.attrs_subset import AttrsSubset
from skrough.structs.group_index import GroupIndex
from skrough.structs.objs_attrs_subset import ObjsAttrsSubset
D = cx, counts, cy, classes = (*prepare_factorized_array(x), *prepare_factorized_vector(y))
def errors(distribution, n):
    return (distribution.sum() - distribution.max(axis=1).sum()) / n
measures = [entropy, gini_impurity, conflicts_count, errors]
holes = np.where(x == 1, np.nan, x)
"""

SNIPPETS = {
    "dataprep": """
frame = pd.DataFrame(x).add_prefix("a")
frame = frame.assign(text=np.array(["u", "v", None, "w"], object)[y], target=y, gaps=holes[:, 0])
frame["kind"], frame["flag"] = pd.Categorical(x[:, -1]), y == 1
result = [D, prepare_factorized_data(frame, "target"), prepare_factorized_data(frame, "text")]
result += [prepare_factorized_data(pd.DataFrame(np.c_[y, x]), 0)]
for cells in (holes, x.astype(str), holes.astype(object), x > 1, x.astype("f2"), x[::-1, ::2]):
    result += [prepare_factorized_array(cells), prepare_factorized_vector(cells[:, 0], True)]
shuffled = add_shuffled_attrs(frame.set_axis(frame.index[::-1]), "target", "s", seed=1)
result += [shuffled.drop(columns=shuffled.filter(regex="^s").columns), shuffled.columns, np.sort(shuffled["sa0"])]
""",
    "scores": """
index = GroupIndex.from_data(cx, counts, attrs)
distribution = index.get_distribution(cy, classes)
result = [index, index.split(cy, classes), index.split(cy, classes, True), GroupIndex.from_index(cy * 2), distribution]
result += [rgh.homogeneity.get_homogeneity(distribution), rgh.homogeneity.get_heterogeneity(distribution)]
result += [rgh.homogeneity.heterogeneous_groups_decisions_replace(*D, attrs, flag) for flag in (False, True)]
for f in measures:
    result += [f(distribution, len(x)), rgh.disorder_score.get_disorder_score_stats(*D, f, [attrs, [], others], 0.3)]
    result += [rgh.disorder_score.get_disorder_score_for_data(*D, f, each) for each in (None, [], attrs)]
""",
    "regions": """
result = [rgh.rough.get_positive_region(*D, attrs), rgh.rough.get_gamma_value(*D, attrs)]
result += [rgh.rough.get_approximations(cx, counts, objs, attrs)]
index = GroupIndex.from_data(cx, counts, attrs)
result += [rgh.instances.choose_objects(index, cy, classes, objs, None, flag) for flag in (False, True)]
weights = np.eye(len(x))[objs[0]]
result += [rgh.instances.choose_objects(GroupIndex.create_uniform(len(x)), cy, classes, weights=weights)]
""",
    "checks and orderings": """
result = []
for cells in (x, holes):
    result += [check_if_consistent_table(cells, y), check_if_functional_dependency(cells, y, objs, attrs)]
    result += [bireduct_ordering.get_bireduct_ordering_heuristic(cells[:40], y[:40], order)]
    result += [reduct_ordering.get_reduct_ordering_heuristic(cells, y, (order[order >= len(x[:40])] - len(x[:40])))]
for each in (attrs, result[3].attrs, result[3].attrs + others[:1]):
    result += [check_if_reduct(*D, each), check_if_reduct(*D, each, False), check_if_bireduct(*D, objs, each)]
    result += [check_if_approx_reduct(*D, each, f, 0.123, flag) for f in measures for flag in (False, True)]
if result[2].objs:
    result += [check_if_bireduct(cx[:40], counts, cy[:40], classes, result[2].objs, result[2].attrs)]
""",
    "importance and ranks": """
names = [f"{'shuffled_' * (i % 2)}a{i}" for i in range(x.shape[1])]
result = []
for f in measures[::2]:
    both = [ObjsAttrsSubset(objs, attrs[:5]), ObjsAttrsSubset(objs[::2], others[:4])]
    result += [rgh.feature_importance.get_feature_importance_for_objs_attrs(*D, names, both, f)]
    result += [rgh.feature_importance.get_feature_importance(*D, names, [AttrsSubset(attrs[:5]), others[:4]], f)]
if len(names) > 1:
    scores = result[-1], "column", "global_gain"
    result += [ranks.get_attr_ranks(*scores), tuple(ranks.compare_ranksum(*scores))]
    result += [ranks.compare_ranks(*scores, tops) for tops in (None, 2, [1, 100])]
""",
    "prediction": """
from skrough.predict.predict_attrs import predict_attrs
from skrough.predict.predict_attrs_ensemble import predict_attrs_ensemble
from skrough.predict.predict_objs_attrs import predict_objs_attrs
from skrough.predict.predict_objs_attrs_ensemble import predict_objs_attrs_ensemble
subsets = [attrs[:3], others[:2], others]
result, asked = [], np.r_[holes, np.roll(holes, 1, axis=1), holes[:2] + 0.5]
for one, many, models in [
    (predict_attrs, predict_attrs_ensemble, [AttrsSubset(each) for each in subsets]),
    (predict_objs_attrs, predict_objs_attrs_ensemble, [ObjsAttrsSubset(objs, each) for each in subsets]),
]:
    for labels, options in [
        (y, {}),
        (y.astype(str).astype(object), {"predict_strategy": "majority"}),
        (y, {"predict_strategy": "original_order", "fill_missing": -1}),
        (y, {"fill_missing": "none"}),
        (y, {"fill_missing": -1, "preferred_prediction_dtype": np.float64}),
        (classes - 1 - cy, {"raw_mode": True}),
    ]:
        result += [one(models[0], holes, labels, asked, **options)]
        result += [many(models, holes, labels, asked, flag, **options) for flag in (False, True)]
""",
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_same_answers(peers, name):
    for seed in SEEDS:
        (x, y), random = table(seed), np.random.default_rng(seed)
        attrs, others, objs = some(random, x.shape[1]), some(random, x.shape[1], 1), some(random, len(x), 1)
        order = random.permutation(len(x[:40]) + x.shape[1])
        inputs = {"x": x, "y": y, "attrs": attrs, "others": others, "objs": objs, "order": order}
        assert_same(*peers.both(START + SNIPPETS[name], **inputs), f"seed {seed}")


def test_searches_pass_the_real_checks(peers):
    search = """
result = []
for place, f in enumerate(measures):
    for epsilon, drawn in ((0, None), (0.123, 2)):
        found = reducts.get_approx_reduct_greedy_heuristic(x, y, f, epsilon, drawn, 2, seed)
        both = bireducts.get_bireduct_greedy_heuristic(x, y, f, epsilon, drawn, 1, seed)
        if f is not errors:
            both += bireducts.get_bireduct_daar_heuristic(x, y, f, epsilon, drawn, drawn, 2, 2, 0.3, seed=seed)
        assert all(check_if_approx_reduct(*D, each.attrs, f, epsilon) for each in found)
        result.append((place, epsilon, found, both))
"""
    # The real check allows one ulp for rounding, which a sum over other groups may exceed.
    check = """
result = []
for place, epsilon, found, both in answers:
    result += [check_if_approx_reduct(*D, each["attrs"], measures[place], epsilon + 1e-10) for each in found]
    result += [check_if_bireduct(*D, **each) for each in both]
"""
    for seed in SEEDS:
        x, y = table(seed)
        verdicts = peers.theirs(START + check, x=x, y=y, answers=peers.ours(START + search, x=x, y=y, seed=seed))
        assert verdicts == [True] * 30, seed


def test_searches_agree_where_chance_plays_no_part(peers):
    random = np.random.default_rng(0)
    x = random.integers(2, size=(600, 7))
    y = np.where(random.random(600) < 0.1, 3, x[:, 4] * (1 + x[:, 1]))
    snippet = """
result = []
for f in measures[:3]:
    result += reducts.get_approx_reduct_greedy_heuristic(x, y, f, 0.3, seed=0)
    result += reducts.get_approx_reduct_daar_heuristic(x, y, f, allowed_randomness=0.0, seed=0)
    result += [bireducts.get_bireduct_daar_heuristic(x, y, f, 0.3, 0, seed=0)[0].attrs]
result += reducts.get_approx_reduct_daar_heuristic(x, y, entropy, allowed_randomness=0.002, probes_count=999, seed=0)
"""
    ours, theirs = peers.both(START + snippet, x=x, y=y)
    assert ours == theirs
    assert ours[-1] == {"attrs": [4, 1]}


def test_signatures_are_the_real_ones(peers):
    ours = peers.ours(
        """
import importlib, inspect, pkgutil
import skrough as rgh
result = {}
for found in pkgutil.walk_packages(rgh.__path__, rgh.__name__ + "."):
    for name, function in inspect.getmembers(importlib.import_module(found.name), inspect.isroutine):
        is_own = function.__module__ == found.name or (found.name.endswith(".disorder_measures") and not found.ispkg)
        if is_own and name != "explain_missing" and "._" not in f"{found.name}.{name}":
            parameters = inspect.signature(function).parameters.values()
            path = f"{found.name}:{name}".removeprefix("roughrs.compat.")
            result[path] = [(p.name, repr(p.default)) for p in parameters]
"""
    )
    theirs = peers.theirs(
        """
import inspect, pkgutil
signatures = {name: inspect.signature(pkgutil.resolve_name(name)) for name in names}
result = {name: [(p.name, repr(p.default)) for p in each.parameters.values()] for name, each in signatures.items()}
""",
        names=list(ours),
    )
    assert len(ours) == 36
    assert ours == theirs
