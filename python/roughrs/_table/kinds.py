"""Column kinds, and the identifiers that would each be a reduct by themselves."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from roughrs._table.cells import Array
from roughrs._table.encoded import Summary

KINDS = ("nominal", "discrete", "continuous")
NOMINAL, DISCRETE, CONTINUOUS = range(3)
MOST_FRACTIONS = 20
"""A column of fractions with more different values than this cannot be matched exactly."""
LEAST_SPAN = 1e-300
FEW_CLASSES = 20
"""Up to here, the numbers of a decision are classes whatever they are."""

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_NUMBERED = (
    "account|acct|card|case|code|customer|employee|invoice|item|member|order|patient|phone|product|record|row"
    "|sample|serial|student|subject|ticket|user"
)
_ID_NAME = re.compile(
    rf"""(^|\ )(u?u?id|guid|identifier|idx)(\ \d+)?$ | ^id\ | ^(index|key|no|nr|s\ no|sl\ no|sr\ no|ssn|row)$
       | (^|\ )({_NUMBERED})\ ?(id|number|num|no|nr)$
       | (编号|序号|学号|工号|账号|[^\x00-\x7f]id)$""",
    re.VERBOSE,
)
_CODE_NAME = re.compile(r"(^| )(zip|zipcode|postcode|postal|code|plz|fips)( |$)|邮编|代码|编码")
_HINT = re.compile(r"id|index|key|n[or]|ssn|row|num|zip|post|code|plz|fips|[^\x00-\x7f]")
"""Each of those names holds one of these, which spares most others the closer look."""
_SAVED_INDEX = re.compile(r"|Unnamed: 0(\.\d+)?|__index_level_\d+__")


def _words(name: Hashable) -> str:
    return _WORD_BREAK.sub(" ", name).strip().lower() if isinstance(name, str) and _HINT.search(name.lower()) else ""


def is_named_like_an_id(name: Hashable) -> bool:
    return bool((words := _words(name)) and _ID_NAME.search(words))


def is_named_like_a_code(name: Hashable) -> bool:
    return bool((words := _words(name)) and _CODE_NAME.search(words))


def kinds_of_numbers(summary: Summary, rows: int | Array) -> Array:
    discrete = (summary.whole & (summary.span <= 10.0)) | ((rows >= 100) & (summary.distinct <= 11.0))
    return np.where(discrete, DISCRETE, CONTINUOUS)


def are_infinite(summary: Summary) -> Array:
    infinite: Array = (summary.least == -np.inf) | (summary.greatest == np.inf)
    return infinite


def are_vanishing(summary: Summary) -> Array:
    """Whether a column's numbers differ by so little that floats lose digits in scaling them."""
    vanishing: Array = (summary.span < LEAST_SPAN) & (summary.distinct > 1.0)
    return vanishing


def are_varied_fractions(summary: Summary, rows: int | Array) -> Array:
    if not np.count_nonzero(fractions := ~summary.whole):
        return fractions
    no_value_twice = (summary.distinct == rows - summary.missing) & (summary.distinct > 1)
    varied: Array = fractions & ((summary.distinct > MOST_FRACTIONS) | no_value_twice)
    return varied


def are_measurements(summary: Summary, rows: int | Array) -> Array:
    """Whether columns have too many values to be classes."""
    return (summary.distinct > FEW_CLASSES) & (~summary.whole | (rows - summary.missing < 5 * summary.distinct))


def find_identifiers(
    names: Sequence[Hashable],
    summary: Summary,
    rows: int,
    given_rows: int,
    nominal: Array,
    numbers: Array,
    headerless: bool,
) -> dict[int, str]:
    """Why each column that only tells rows apart is taken to.

    `rows` are what is left of `given_rows`, and `numbers` marks the columns of plain numbers.
    """
    if rows < 8:
        return {}
    reasons = {}
    if summary.distinct.max() >= 8:
        reasons = _find_varied(names, summary, rows, given_rows, nominal, numbers & summary.whole, headerless)
    for position, name in enumerate(names):
        if isinstance(name, str) and name[:1] in ("", "U", "_") and _SAVED_INDEX.fullmatch(name):
            reasons[position] = "is a saved index"
    return dict(sorted(reasons.items()))


def _find_varied(
    names: Sequence[Hashable],
    summary: Summary,
    rows: int,
    given_rows: int,
    nominal: Array,
    whole: Array,
    headerless: bool,
) -> dict[int, str]:
    nearly_distinct = 10 * summary.distinct >= 9 * np.maximum(rows - summary.missing, 8)
    varied = (nearly_distinct | (summary.distinct > max(30, rows / 10))).nonzero()[0]
    reasons = {
        position: f"has {int(summary.distinct[position]):,} different values in {rows:,} rows"
        for position, is_nominal in zip(varied.tolist(), nominal[varied].tolist(), strict=True)
        if is_nominal or is_named_like_an_id(names[position])
    }
    if not np.count_nonzero(whole & nearly_distinct):
        return reasons
    if headerless and names[0] == 0 and whole[0] and nearly_distinct[0]:
        reasons[0] = "comes first and holds whole numbers that seldom repeat"
    from_near_zero = (summary.least >= 0) & (summary.least <= max(2, given_rows / 10) + given_rows - rows)
    numbering = whole & (summary.distinct == rows) & from_near_zero & (summary.span + 1 <= 10 * given_rows / 9)
    return reasons | dict.fromkeys(np.flatnonzero(numbering).tolist(), "numbers the rows")
