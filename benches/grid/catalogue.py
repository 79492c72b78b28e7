"""Every public call, its nearest tuned case or peer, and the tables that it is timed on."""

from collections.abc import Iterator

from roughrs import _core

from benches.grid.cells import LONG, MEDIUM, REAL_LIBRARY, Cell, across, beside
from benches.variants import PLAINER

CODES = ["codes", *(name for name in PLAINER if name.startswith("codes, ")), "categories, many values"]
FLOATS = ["floats", *(name for name in PLAINER if name.startswith(("floats, ", "mixed", "whole numbers")))]
FRAMES = ["int64 frame", "categories", "strings"]
CODE_FORMS = [*FRAMES, "string objects", "string classes", "int64 array", "Fortran order", "sparse"]
CODE_FORMS += ["polars int64", "polars strings", "Arrow strings"]
FLOAT_FORMS = ["float frame", "float32"]
# For calls that are slow by nature, or that share their kernel with a call that gets every table.
FEW_CODES = ["codes", "codes, 500 classes", "codes, weights", "categories, many values"]
FEW_FLOATS = ["floats", "floats, 500 classes", "mixed, missing, weights"]
CODE_ARRAYS = ["codes", "codes, 2 classes", "codes, 500 classes", "codes, duplicate rows", "codes, noise"]
FLOAT_ARRAYS = ["floats", "floats, 2 classes", "floats, 500 classes", "floats, duplicate rows", "floats, 20 values"]

REDUCE, ENCODE, LOSS = "rr.reduce(table)", "rr.Table(X, y, weights=w)", "rr.evaluate(table, subsets=[few])"
TEN_SEARCHES = "[rr.reduce(table) for _ in range(10)]"
FUZZY = "rr.reduce(table, relation=rr.Fuzzy())"
NEAREST = "KNeighborsClassifier(20, algorithm='brute').fit(numbers, y).predict(numbers)"
MODELS = ["rr.Probabilistic(0.7)", "rr.MaxDecision()", "rr.Losses(4, 4, 1)"]


def tables() -> Iterator[Cell]:
    factorize = "[pd.factorize(frame[name]) for name in frame]"
    yield from across(ENCODE, factorize, CODES + FLOATS + FLOAT_FORMS, LONG)
    yield from beside(ENCODE, factorize, CODE_FORMS, LONG)
    yield from across(
        "table.to_frame()", "pd.DataFrame(dict(frame.items()))", [*FEW_CODES, *FEW_FLOATS, "codes, wide"], LONG
    )
    yield from beside("pickle.loads(pickle.dumps(table))", ENCODE, ["codes", "floats"], LONG)
    yield from beside("result.transform(X)", "frame.iloc[:, list(result.positions)].copy()", ["codes", *FRAMES], LONG)
    files = ["codes", "strings", "floats", "mixed", "codes, missing", "codes, wide", "categories, many values"]
    yield from beside("rr.read_table(csv)", "pd.read_csv(csv)", files, (20_000, 20))
    yield from beside("rr.read_table(parquet)", "pd.read_parquet(parquet)", ["int64 frame", "strings", "floats"], LONG)
    for file, peer in {
        "gzipped": "pd.read_csv(gzipped)",
        "excel": "pd.read_excel(excel, engine='calamine')",
        "arff": "pd.read_csv(csv)",
        "matlab": "loadmat(matlab)",
    }.items():
        yield from beside(f"rr.read_table({file})", peer, ["codes", "floats"], MEDIUM)


def searches() -> Iterator[Cell]:
    yield from across("rr.reduce(X, y)", REDUCE, ["codes", *CODE_FORMS], LONG)
    yield from across("rr.reduce(X, y)", REDUCE, ["floats", *FLOAT_FORMS], MEDIUM)
    for kinds, large in ((CODES, LONG), (FLOATS, MEDIUM)):
        yield from across(REDUCE, "rr.reduce(X, y)", kinds, large)
        for call in (
            "rr.reduce(table, measure='dependency')",
            "rr.core(table)",
            "rr.significance(table)",
            "rr.is_reduct(table, attributes=result.attributes)",
            LOSS,
        ):
            yield from across(call, REDUCE, kinds, large)
        for option in ("start='core'", "tolerance=0.1", "include=few", "sample=len(y) // 4"):
            yield from beside(f"rr.reduce(table, {option})", REDUCE, kinds[:1], large)
        yield from beside("rr.evaluate(table, subsets=[[a] for a in table.attributes])", REDUCE, kinds[:1], large)
    yield from beside("rr.reduce(X, None)", "rr.reduce(X, y)", ["codes"], LONG)
    yield from beside("rr.reduce(X, None)", "rr.reduce(X, y)", ["floats"], MEDIUM)
    own = "rr.reduce(table, measure=lambda counts: 1 - counts.max(1) / counts.sum(1))"
    yield from beside(own, REDUCE, ["codes", "floats"], MEDIUM)


def relations() -> Iterator[Cell]:
    def search(relation: str, measure: str = "") -> str:
        return f"rr.reduce(table, relation=rr.{relation}{measure and f', measure={measure!r}'})"

    yield from across(FUZZY, REDUCE, FLOATS, MEDIUM)
    yield from beside(FUZZY, REDUCE, ["codes"], MEDIUM)
    for measure in ("entropy", "dependency"):
        tuned = REDUCE if measure == "entropy" else "rr.reduce(table, measure='dependency')"
        for metric in ("euclidean", "manhattan"):
            yield from across(search(f"Neighborhood({metric=})", measure), tuned, FLOATS, MEDIUM)
        for option in ("0.02", "0.05", "0.3", "0.5", "metric=3", "scale='rank'", "dict.fromkeys(few, 0.3)"):
            yield from beside(search(f"Neighborhood({option})", measure), tuned, ["floats"], MEDIUM)
        yield from beside(search("Equivalence(missing='any')", measure), tuned, ["codes, missing"], (20_000, 20))
        holed = ["floats, missing", "mixed, missing, weights"]
        yield from beside(search("Neighborhood(missing='any')", measure), tuned, holed, MEDIUM)
    for option in (
        *(f"{combine=}" for combine in ("min", "product", "mean")),
        *(f"{implicator=}" for implicator in ("lukasiewicz", "reichenbach", "godel", "goguen")),
        "similarity='gaussian'",
        "scale='range'",
    ):
        yield from beside(search(f"Fuzzy({option})"), FUZZY, ["floats"], MEDIUM)
    yield from beside(search("Fuzzy(missing='any')"), FUZZY, ["floats, missing"], MEDIUM)


def measures() -> Iterator[Cell]:
    named = [f"{measure=}" for measure in _core.MEASURES if measure != "cost"]
    modelled = [f"model={model}" for model in MODELS]
    pairs = [f"model={model}, {measure=}" for model in MODELS for measure in _core.MEASURES_BY_MODEL]
    pairs = [pair for pair in pairs if "Losses" in pair or "cost" not in pair]
    for relation, tuned, kinds, large in (
        ("", REDUCE, ["codes", "codes, 500 classes"], LONG),
        ("", REDUCE, ["floats", "floats, 500 classes"], MEDIUM),
        ("relation=rr.Fuzzy(), ", FUZZY, ["floats"], (1_500, 20)),
    ):
        for option in named + modelled:
            yield from beside(f"rr.reduce(table, {relation}{option})", tuned, kinds, large)
        first_round = f"rr.significance(table, attributes=[], {relation}{{}})".format
        for option in pairs:
            yield from beside(first_round(option), first_round("measure='entropy'"), kinds[:1], large)


def spaces() -> Iterator[Cell]:
    space, fuzzy = "rr.Space(table, attributes=few)", "rr.Space(table, attributes=few, relation=rr.Fuzzy())"
    fuzzy_loss = "rr.evaluate(table, subsets=[few], relation=rr.Fuzzy(), measure='entropy')"
    for method in ("regions()", "lower(y[0])", "probabilities()"):
        yield from across(f"{space}.{method}", LOSS, CODES, LONG)
        yield from across(f"{space}.{method}", LOSS, FLOATS, MEDIUM)
        yield from across(f"{fuzzy}.{method}", fuzzy_loss, FEW_FLOATS, MEDIUM)
    for method in (
        *("upper(y[0])", "upper(y == y[0])", "positive_region()", "boundary_region()", "negative_region(y[0])"),
        *("accuracy()", "roughness()", "granularity()", "relative_granularity()", "measure()", "granules()"),
    ):
        yield from across(f"{space}.{method}", LOSS, FEW_CODES, LONG)
        yield from across(f"{space}.{method}", LOSS, FEW_FLOATS, MEDIUM)
    distances = "cdist(numbers[:, :5], numbers[:, :5], 'chebyshev')"
    for call in (f"{space}.matrix()", f"{space}.matrix(sparse=True)", f"{fuzzy}.matrix()"):
        yield from across(call, distances, ["codes", "floats", "mixed, missing, weights"], (2_000, 20))
    for model in MODELS:
        call = f"rr.Space(table, attributes=few, model={model}).regions()"
        yield from beside(call, f"{space}.regions()", ["codes", "codes, 500 classes"], LONG)
    decide = "rr.bayes_decision(shares, {'act': [0, 4, 4], 'wait': [1, 1, 1]})"
    yield from beside(decide, "(shares @ np.ones((3, 2))).argmin(1)", ["codes"], LONG)


def many_reducts() -> Iterator[Cell]:
    narrow = [name for name in CODES if name != "codes, wide"]
    for function in ("all_reducts", "shortest_reducts", "discernibility"):
        call, search = f"rr.{function}(table, measure='dependency')", "rr.reduce(table, measure='dependency')"
        yield from across(call, search, narrow, (4_000, 14))
        yield from across(call, search, FEW_FLOATS, (1_000, 14))
    for kinds, few, large in ((CODES, FEW_CODES, (20_000, 20)), (FLOATS, FEW_FLOATS, (1_000, 20))):
        yield from across("rr.sample_reducts(table, n=10, seed=0)", TEN_SEARCHES, kinds, large)
        yield from across("rr.sample_reducts(table, n=10, seed=0, method='daar')", TEN_SEARCHES, few, large)
        yield from across("rr.rank(table, n=10, seed=0)", TEN_SEARCHES, few, large)
        yield from across("rr.sweep(table, tolerance=[n / 1000 for n in range(10)])", TEN_SEARCHES, few, large)
    yield from across("rr.sample_reducts(table, n=10, seed=0, method='bireduct')", TEN_SEARCHES, CODES, (20_000, 20))
    radii = "[rr.reduce(table, relation=rr.Neighborhood(radius)) for radius in (0.1, 0.2)]"
    yield from beside("rr.sweep(table, radius=[0.1, 0.2])", radii, ["floats"], MEDIUM)
    loop = "[rr.reduce(*pair) for pair in tiny_tables]"
    yield from beside("rr.reduce_many(tiny_tables)", loop, ["codes"], LONG)
    yield from across("rr.reduce_many(tiny_tables)", loop, ["codes", "floats", *FRAMES, "mixed"], (2_000, 20))


def changing_tables() -> Iterator[Cell]:
    again = "rr.reduce(frame, 'class')"
    for call in (
        "rr.IncrementalReducer(frame, 'class')",
        "reducer.add_rows(next(new_rows))",
        "reducer.update_rows(next(changed_rows))",
        "reducer.remove_rows(next(changed_rows).index)",
        "reducer.add_attributes(next(new_columns))",
        "reducer.to_frame()",
    ):
        yield from beside(call, again, ["codes", "strings", "codes, 500 classes", "codes, wide"], (50_000, 20))


def on_dask() -> Iterator[Cell]:
    kinds = ["codes", *FRAMES, "codes, 500 classes", "codes, missing", "categories, many values"]
    call = "rr.dask.reduce(dd.from_pandas(frame, npartitions=4), 'class')"
    yield from across(call, "rr.reduce(frame, 'class')", kinds, LONG)


def rules() -> Iterator[Cell]:
    induce, tree, large = "rr.induce_rules(table)", "DecisionTreeClassifier().fit(numbers, y)", (2_000, 20)
    yield from across(induce, tree, CODES + FLOATS, large)
    yield from beside(induce, tree, ["codes"], (20_000, 20))
    for option in ("method='lem2'", "method='reduct'", "min_confidence=1", "max_conditions=3", f"model={MODELS[0]}"):
        yield from beside(f"rr.induce_rules(table, {option})", induce, ["codes", "floats"], large)
    few = [*FEW_CODES, *FEW_FLOATS]
    yield from across("rules.predict(X)", "tree.predict(numbers)", few + FRAMES, large)
    for method in ("predict_proba(X)", "explain(X)", "evaluate(X, y)"):
        yield from beside(f"rules.{method}", "rules.predict(X)", few, large)
    yield from beside("three_way_rules.decide(X, y[0])", "three_way_rules.predict(X)", few, large)
    for call, peer in {
        "rules.to_frame()": "pd.DataFrame(saved_rules['rules'])",
        "rules.to_json()": "json.dumps(saved_rules)",
        "rules.save(folder / 'saved.json')": "(folder / 'saved.json').write_text(json.dumps(saved_rules))",
        "rr.RuleSet.from_json(rules_file.read_text())": "json.loads(rules_file.read_text())",
        "rr.RuleSet.load(rules_file)": "json.loads(rules_file.read_text())",
    }.items():
        yield from beside(call, peer, ["codes", "floats", "codes, 500 classes"], large)


def estimators() -> Iterator[Cell]:
    codes, floats = ["codes", *FRAMES, "codes, 500 classes", "codes, weights"], ["floats", "mixed, missing, weights"]
    for kinds, large in (([*codes, "codes, wide", "sparse", "polars strings"], LONG), (floats, MEDIUM)):
        yield from beside("ReductSelector().fit(X, y, w)", f"rr.reduce({ENCODE})", kinds, large)
        yield from across("selector.transform(X)", "k_best.transform(X)", kinds, large)
    ten = "rr.sample_reducts(table, n=10, seed=0)"
    yield from beside("ReductSelector(n_reducts=10).fit(X, y)", ten, ["codes"], (20_000, 20))

    yield from across("Discretizer().fit(X, y, w)", "KBinsDiscretizer().fit(X)", FLOATS, (20_000, 20))
    for method in ("quantile", "uniform", "local", "global"):
        yield from across(f"Discretizer({method!r}).fit(X, y, w)", "Discretizer().fit(X, y, w)", FEW_FLOATS, MEDIUM)
    yield from across(
        "discretizer.transform(X)", "bins.transform(X)", [*floats, "float frame", "floats, wide"], (20_000, 20)
    )

    for call, function in {
        "RuleClassifier().fit(X, y, w)": f"rr.induce_rules({ENCODE})",
        "ThreeWayClassifier().fit(X, y, w)": f"rr.induce_rules({ENCODE})",
        **{f"classifier.{name}(X)": f"rules.{name}(X)" for name in ("predict", "predict_proba", "explain")},
        **{f"three_way.{name}(X)": "rules.predict_proba(X)" for name in ("predict", "predict_proba", "decide")},
    }.items():
        yield from beside(call, function, ["codes", "strings", "codes, 500 classes", "floats"], (2_000, 20))

    unweighted = [name for name in FLOATS if name != "floats, weights"]
    for estimator, own in (("NeighborhoodClassifier", "neighbor_counts"), ("FuzzyRoughClassifier", "memberships")):
        predict = f"{estimator}().fit(X, y).predict(X)"
        yield from across(predict, NEAREST, [*unweighted, "codes", "strings"], (2_000, 20))
        for method in (own, "predict_proba"):
            yield from beside(f"{estimator}().fit(X, y).{method}(X)", predict, FEW_FLOATS, (2_000, 20))
    euclidean = "NeighborhoodClassifier(relation=rr.Neighborhood(0.5, 'euclidean')).fit(X, y).predict(X)"
    yield from beside(euclidean, NEAREST, ["floats"], (2_000, 20))

    compare = "rr.compare(table, classifiers=DecisionTreeClassifier(), baselines=())"
    pipeline = "cross_val_score(make_pipeline(ReductSelector(), DecisionTreeClassifier()), X, y)"
    yield from across(compare, pipeline, [*FEW_CODES, *FEW_FLOATS], (2_000, 20))


def plots() -> Iterator[Cell]:
    bars = "axes.barh(list('abcdefghij'), 1)"
    for call, peer in {
        "steps(result, axes)": bars,
        "significance(significance, axes)": bars,
        "ranks(ranks, axes)": bars,
        "sweep(sweep, axes)": "axes.plot([1, 2, 3])",
        "risks(rr.Losses(4, 4, 1), axes)": "axes.plot([1, 2, 3])",
        "regions(rr.Space(table, attributes=few), ax=axes)": "axes.scatter(*numbers.T[:2], c=y)",
        "matrix(rr.Space(table, attributes=few), axes)": "axes.imshow(y[:, None] == y)",
    }.items():
        kinds = ["floats", "mixed"] if "Space" in call else ["floats"]
        yield from across(f"draw(lambda axes: rr.plot.{call})", f"draw(lambda axes: {peer})", kinds, (1_000, 20))


def commands() -> Iterator[Cell]:
    read, kinds = "rr.read_table(csv)", ["codes", "strings", "codes, 500 classes", "mixed"]
    for arguments, function in {
        "'reduce', csv": f"rr.reduce({read})",
        "'reduce', csv, '--json'": f"rr.reduce({read})",
        "'reduce', csv, '-o', folder / 'out.csv'": f"rr.reduce({read}).transform(frame).to_csv(folder / 'out.csv')",
        "'reducts', csv, '--measure', 'dependency'": f"rr.all_reducts({read}, measure='dependency')",
        "'rules', csv": f"rr.induce_rules({read})",
        "'rules', csv, '--apply', rules_file": "named_rules.predict(pd.read_csv(csv))",
    }.items():
        yield from beside(f"command({arguments})", function, kinds, (4_000, 14))
    loop = "[rr.reduce(rr.read_table(path)) for path in tiny_files.iterdir()]"
    yield from beside("command('batch', tiny_files)", loop, ["codes", "strings"], (1_000, 20))
    forests = "rr.compare(table, classifiers=RandomForestClassifier(50), baselines=['all', 'random'])"
    yield from across("command('report', csv, '-o', folder / 'page.html')", forests, ["codes"], (500, 12))
    load = "python('-c', 'import pandas, sys; pandas.read_csv(sys.argv[1])', csv)"
    yield from beside("python('-m', 'roughrs', 'reduce', csv)", load, ["codes"], LONG)


def scikit_rough() -> Iterator[Cell]:
    few_classes = [name for name in CODE_ARRAYS if name != "codes, 500 classes"]
    greedy = "get_approx_reduct_greedy_heuristic(X, y, entropy, 0.0, seed=0)"
    yield from beside(greedy, "rr.reduce(X, y)", [*CODE_ARRAYS, "int64 array", "codes, wide"], LONG)
    for call in (
        "prepare_factorized_data(frame, 'class')",
        "add_shuffled_attrs(frame, 'class', seed=0)",
    ):
        yield from beside(call, REAL_LIBRARY, ["int64 frame", "strings", "categories, many values"], MEDIUM)
    for call in (
        *("prepare_factorized_array(X)", "prepare_factorized_vector(y)"),
        *("GroupIndex.from_data(*data[:2], attrs)", "GroupIndex.from_index(groups.index)", "groups.compress()"),
        *("groups.split(*last_column)", "groups.get_distribution(*data[2:])"),
        "groups.get_disorder_score(*data[2:], entropy)",
        "groups.get_disorder_score_after_split(*last_column, *data[2:], entropy)",
        *(f"{name}(distribution, len(y))" for name in ("entropy", "gini_impurity", "conflicts_count")),
        "get_homogeneity(distribution)",
        "get_disorder_score_for_data(*data, entropy, attrs)",
        "get_disorder_score_stats(*data, entropy, [attrs], 0.1)",
        *("get_positive_region(*data, attrs)", "get_gamma_value(*data, attrs)"),
        "get_approximations(*data[:2], objs, attrs)",
        "choose_objects(groups, *data[2:], seed=0)",
        greedy,
        "get_approx_reduct_daar_heuristic(X, y, entropy, seed=0)",
        "get_bireduct_greedy_heuristic(X, y, entropy, 0.1, seed=0)",
        "get_bireduct_daar_heuristic(X, y, entropy, 0.1, seed=0)",
        "get_reduct_ordering_heuristic(*data[::2], list(range(X.shape[1])))",
        # scikit-rough's time grows with the square of the rows.
        "get_bireduct_ordering_heuristic(data[0][:150], data[2][:150], ordering)",
        *("check_if_consistent_table(*data[::2])", "check_if_functional_dependency(*data[::2], objs, attrs)"),
        *("check_if_reduct(*data, reduct.attrs, False)", "check_if_approx_reduct(*data, reduct.attrs, entropy, 0.0)"),
        "check_if_bireduct(*data, list(range(len(y))), reduct.attrs)",
        "get_feature_importance(*data, column_names, [reduct] * 3, entropy)",
        "get_feature_importance_for_objs_attrs(*data, column_names, [bireduct] * 3, entropy)",
        *("predict_attrs(reduct, X, y, X)", "predict_attrs_ensemble([reduct] * 3, X, y, X)"),
        *("predict_objs_attrs(bireduct, X, y, X)", "predict_objs_attrs_ensemble([bireduct] * 3, X, y, X)"),
    ):
        # These are defined on a dense matrix of groups by classes, so more classes make a larger job.
        is_dense = "distribution" in call or "disorder_score" in call
        yield from across(call, REAL_LIBRARY, few_classes if is_dense else CODE_ARRAYS, MEDIUM)
        yield from beside(call, REAL_LIBRARY, ["codes, 500 classes"] if is_dense else [], MEDIUM)
    # These take at most 63 classes.
    for call in ("get_heterogeneity(distribution)", "heterogeneous_groups_decisions_replace(*data, attrs, True)"):
        yield from across(call, REAL_LIBRARY, few_classes, MEDIUM)
    for name in ("get_attr_ranks", "compare_ranks", "compare_ranksum"):
        yield from beside(f"{name}(importance, 'column', 'global_gain')", REAL_LIBRARY, ["codes"], MEDIUM)


def roughsets_base() -> Iterator[Cell]:
    for call in (
        *("RoughSetSI(X)", "RoughSetDT(X, frame['class'])"),
        *(f"system.{name}()" for name in ("get_X", "get_Xy", "get_all_concepts", "get_deepcopy")),
        *("system.concat_X_and_y(X, frame['class'])", "system.get_approximation_objects(X.index[::2])"),
        "system.get_indiscernibility_relations(subset=['a0', 'a1', 'a2'])",
        "system.get_X_with_indiscernibility_relations_index(subset=['a0', 'a1', 'a2'])",
        "system.get_Xy_with_indiscernibility_relations_index(subset=['a0', 'a1', 'a2'])",
        "system.get_approximation_indices(subset=['a0', 'a1', 'a2'])",
    ):
        yield from beside(call, REAL_LIBRARY, ["int64 frame", "strings"], MEDIUM)


def fuzzy_rough_learn() -> Iterator[Cell]:
    # The real library is too slow for the larger tables, where a call of roughrs or scikit-learn takes its place.
    for call, tuned in {"FRNN()(X, y)(X)": NEAREST, "FRPS()(X, y)": NEAREST, "FRFS()(X, y)(X)": FUZZY}.items():
        yield from beside(call, REAL_LIBRARY, ["floats"], (200, 10))
        yield from across(call, tuned, FLOAT_ARRAYS, (2_000, 20))
    for call in (
        *(f"FitPredictClassifier(FRNN).fit(X, y).{name}(X[:100])" for name in ("predict", "predict_proba")),
        *("frnn(X[:1])", "KDTree()(X)(X[:100], 3)", "BallTree()(X)(X[:100], 3)"),
        *("RangeNormaliser()(X)(X)", "Standardiser()(X)(X)", "select_class(X)", "probabilities_from_scores(X)"),
        *(f"{name}_t_norm(X, 1)" for name in ("goguen", "heyting", "lukasiewicz")),
        *("MinkowskiSize(2)(X)", "QuadraticSigmoid(0.2, 1)(X)", "QuantifierWeights(QuadraticSigmoid(0.2, 1))(len(y))"),
        *(f"{name}Weights()(20)" for name in ("Constant", "Exponential", "Linear", "ReciprocallyLinear")),
    ):
        yield from beside(call, REAL_LIBRARY, ["floats"], MEDIUM)


AREAS = [
    *(tables, searches, relations, measures, spaces, many_reducts, changing_tables, on_dask, rules, estimators),
    *(plots, commands, scikit_rough, roughsets_base, fuzzy_rough_learn),
]


def every_cell() -> dict[Cell, str]:
    """With its area."""
    return {cell: area.__name__.replace("_", " ") for area in AREAS for cell in area()}
