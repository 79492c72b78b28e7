"""How real attributes rank among their shuffled copies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from roughrs._extras import require
from roughrs.compat import explain_missing
from roughrs.compat._groups import Array
from roughrs.compat.skrough.dataprep import DEFAULT_SHUFFLED_PREFIX


@dataclass
class AttrRanks:
    original: Array
    shuffled: Array


def get_attr_ranks(
    scores: pd.DataFrame, attr_col: str, score_col: str, shuffled_prefix: str = DEFAULT_SHUFFLED_PREFIX
) -> AttrRanks:
    """The ranks of each kind, best first. The highest score has rank 1, and ties share the mean of their ranks."""
    keys = -scores[score_col].to_numpy(np.float64)
    order = keys.argsort(kind="stable")
    keys = keys[order]
    ranks = np.where(np.isnan(keys), np.nan, (keys.searchsorted(keys) + keys.searchsorted(keys, "right") + 1) / 2)
    shuffled = np.array([str(name).startswith(shuffled_prefix) for name in scores[attr_col].tolist()], bool)[order]
    return AttrRanks(ranks[~shuffled], ranks[shuffled])


def compare_ranks(
    scores: pd.DataFrame,
    attr_col: str,
    score_col: str,
    top_ks: int | Iterable[int] | None = None,
    shuffled_prefix: str = DEFAULT_SHUFFLED_PREFIX,
) -> pd.DataFrame:
    """The mean rank of each kind: of all, and of the best k."""
    ranks = get_attr_ranks(scores, attr_col, score_col, shuffled_prefix)
    tops = [None, *top_ks] if isinstance(top_ks, Iterable) else [None] if top_ks is None else [None, top_ks]
    return pd.DataFrame(
        {
            "attr_type": ["original", "shuffled"] * len(tops),
            "top_k": ["all" if top is None else str(top) for top in tops for _ in range(2)],
            "avg_rank": np.array([kind[:top].mean() for top in tops for kind in (ranks.original, ranks.shuffled)]),
        }
    )


def compare_ranksum(
    scores: pd.DataFrame, attr_col: str, score_col: str, shuffled_prefix: str = DEFAULT_SHUFFLED_PREFIX
) -> Any:
    """SciPy's rank-sum test of the two kinds. Here alone the prefix is a pattern, found anywhere in a name."""
    pattern, values = re.compile(shuffled_prefix), scores[score_col].to_numpy()
    shuffled = np.array([bool(pattern.search(str(name))) for name in scores[attr_col].tolist()], bool)
    return require("scipy.stats", "skrough", "compare_ranksum").ranksums(values[~shuffled], values[shuffled])


explain_missing(__name__)
