"""The types of arguments and results."""

from roughrs.compat import explain_missing
from roughrs.compat.skrough.structs import attrs_subset, disorder_score_stats, group_index, objs_attrs_subset

__all__ = ["attrs_subset", "disorder_score_stats", "group_index", "objs_attrs_subset"]


explain_missing(__name__)
