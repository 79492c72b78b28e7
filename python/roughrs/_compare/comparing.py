"""`compare` and the tables that it takes."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs import _options
from roughrs._batch.many import is_pair
from roughrs._compare.folds import make_folds
from roughrs._extras import require
from roughrs._files import read_table
from roughrs._progress import Progress
from roughrs._table import UNSET, Table, as_table
from roughrs._words import quoted

if TYPE_CHECKING:
    import pandas as pd

BASELINES = ("all", "random", "shuffled", "mutual_information")
_PATH = (str, os.PathLike)


def compare(
    tables: Any,
    methods: Any = None,
    *,
    classifiers: Any = None,
    cv: Any = 5,
    seed: int | None = 0,
    decision: Any = UNSET,
    baselines: str | Iterable[str] = ("all", "random", "shuffled"),
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Chooses attributes inside each fold, and gives a row for each table, method and classifier.

    Args:
        tables: A `Table`, a path or a (data, decision) pair; or several, in a list or a dict by name.
            `compare(frame, "class")` and `compare(X, y)` work too.
        methods: A measure's name, a relation, a model, a dict of the options of `ReductSelector`, a scikit-learn
            selector, or a function from a `Table` to attributes; or several, in a list or a dict by name.
            By default `reduce`. None among several keeps all attributes.
        classifiers: A scikit-learn classifier, or several in a list or a dict by name. By default a random forest.
        cv: A number of stratified folds, a scikit-learn splitter, or (train, test) pairs of row positions.
        seed: For the folds, the baselines, and any estimator whose `random_state` is None.
        decision: For the tables that come without one.
        baselines: Any of "all", "random", "shuffled" and "mutual_information".
        n_jobs: Threads to use. None uses every core; only the times differ.
        progress: Whether to show a bar. None shows one on long calls in a terminal or notebook.
    """
    require("sklearn", "sklearn", "compare")
    import pandas as pd

    from roughrs._compare.classifiers import name_classifiers
    from roughrs._compare.methods import name_methods
    from roughrs._compare.trial import Trial

    if _is_bare(tables) and decision is UNSET and methods is not None:
        decision, methods = methods, None
    wanted = {_options.choice("baselines", name, BASELINES) for name in _options.Lookup(()).each(baselines)}
    entropy = None if seed is None else _options.whole_number("seed", seed, 0)
    seed = int(np.random.SeedSequence(entropy).generate_state(1)[0])
    _options.threads(n_jobs)
    choosers, judges = name_methods(methods, seed, n_jobs), name_classifiers(classifiers, seed)
    cv = list(cv) if isinstance(cv, Iterable) and not isinstance(cv, str) else cv

    # All are read first, so that a mistake in the last does not cost the time of the others.
    trials, notes = {}, {}
    for name, given in _name_tables(tables).items():
        try:
            table = _table(given, decision, n_jobs)
            trials[name] = Trial(table, make_folds(table, cv, seed), judges, wanted, seed, n_jobs)
        except (ValueError, TypeError) as error:
            error.add_note(f"This was table {quoted(name)}.")
            raise
        notes[name] = list(table.notes)
    rows = []
    with Progress(progress) as show:
        for name, trial in trials.items():
            for method, choose in choosers.items():
                try:
                    found = trial.run(choose, show)
                except (ValueError, TypeError) as error:
                    error.add_note(f"This was method {quoted(method)} on table {quoted(name)}.")
                    raise
                rows += [{"table": name, "method": method, **row} for row in found]
    frame = pd.DataFrame(rows)
    frame.attrs["notes"] = notes
    return frame.drop(columns="rules") if frame["rules"].isna().all() else frame


def _is_bare(tables: Any) -> bool:
    return hasattr(tables, "columns") or getattr(tables, "ndim", 0) == 2


def _name_tables(tables: Any) -> dict[Hashable, Any]:
    is_one_pair = is_pair(tables) and _is_bare(tables[0]) and not _is_bare(tables[1])
    if is_one_pair or _is_bare(tables) or isinstance(tables, (Table, *_PATH)):
        tables = [tables]
    if not isinstance(tables, Iterable):
        raise TypeError(f"`tables` must be a table, or a list or dict of them, not {quoted(tables)}")
    if not isinstance(tables, Mapping):
        given = list(tables)
        data = [table[0] if is_pair(table) else table for table in given]
        files = [os.path.basename(one) if isinstance(one, _PATH) else None for one in data]
        counts = Counter(files)
        names = [file if file and counts[file] == 1 else place for place, file in enumerate(files)]
        tables = dict(zip(names, given, strict=True))
    if not tables:
        raise ValueError("`tables` is empty; pass at least one")
    return dict(tables)


def _table(given: Any, decision: Any, n_jobs: int | None) -> Table:
    data, decision = given if is_pair(given) else (given, UNSET if isinstance(given, Table) else decision)
    table = read_table(data, decision, n_jobs=n_jobs) if isinstance(data, _PATH) else as_table(data, decision, n_jobs)
    if table._parts is None:
        raise ValueError("accuracy needs classes, and the table has none; name a `decision`")
    if not table.attributes:
        raise ValueError(f"the table has no attributes to choose from. {' '.join(table.notes)}")
    return table
