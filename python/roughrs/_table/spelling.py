"""Numbers and dates as people write them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from roughrs._table.cells import Array, objects
from roughrs._words import quoted

BLANK = frozenset({"", "?"})
"""Missing in any text."""
NO_NUMBER = BLANK | frozenset(
    "na n/a n.a. n.a nan -nan nat null <null> <na> none nil missing - -- \u2013 \u2014 . \\n "
    "#n/a #na #div/0! #value! #num! #null! #ref! #name?".split()
)
"""Missing among numbers or dates, in any case."""

MONTH_FIRST = "taking the month to come before the day, which none of them shows"

_INEXACT = 2**53
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DIGIT_OR_INFINITY = re.compile(r"[0-9]|(?i:inf)")
_USUAL_NUMBER = re.compile(r"-?[0-9]+(?:([.,])(?:[0-9]{4,}|[0-9]{1,2}))?")
"""Most are of this kind, whose point or comma cannot mark thousands."""
_SIGN = r"[-+\u2212]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¢£¤¥\u20a0-\u20bf￥￡元円])"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY_AND_MONTH = re.compile(r"(\d\d?)(?:[-/](\d\d?)[-/](?:\d\d){1,2}|\.(\d\d?)\.\d{4})", re.ASCII)
_DATE = re.compile(
    rf"""(?: [12]\d{{3}}-(?:0[1-9]|1[0-2]) | \d{{4}}[-/.]\d\d?[-/.]\d\d? | {_DAY_AND_MONTH.pattern}
           | \d\d?[-\ ]{_MONTH},?[-\ ](?:\d\d){{1,2}} | {_MONTH}\ (?:\d\d?,?\ )?\d{{4}} )
        (?: (?:T|,?\ +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? (?:\ ?[ap]m)? (?:\ ?(?:Z|UTC|[-+]\d\d:?\d\d))? )?""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


@cache
def _number_pattern(decimal: str) -> re.Pattern[str]:
    group = rf"[{',' if decimal == '.' else '.'}'\u2019 \u00a0\u202f]"
    point = re.escape(decimal)
    # Groups of two are the Indian way: 1,00,000.
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    return re.compile(
        rf"(?P<bracket>\((?=.*[^0-9()]))?(?P<before>{_SIGN})?(?:{_CURRENCY}\s?(?P<after>{_SIGN})?)?"
        rf"(?:(?=[0-9]|{point}[0-9])(?P<whole>{whole})?(?:{point}(?P<fraction>[0-9]*))?"
        rf"(?P<exponent>[eE][-+]?[0-9]+)?|(?P<infinity>(?i:inf|infinity)))"
        rf"(?:\s?(?:{_CURRENCY}|%))?(?(bracket)\))"
    )


def plain_number(text: str, decimal: str = ".") -> str | None:
    """`text` as `float` takes it, if it is a number."""
    if usual := _USUAL_NUMBER.fullmatch(text):
        return text.replace(",", ".") if usual[1] in (None, decimal) else None
    found = _number_pattern(decimal).fullmatch(text)
    if found is None:
        return None
    negative = found["bracket"] or (found["before"] or found["after"] or "+") != "+"
    digits = found["infinity"] or "".join(filter(str.isdigit, found["whole"] or "0"))
    fraction = "" if found["fraction"] is None else f".{found['fraction']}"
    return f"{'-' if negative else ''}{digits}{fraction}{found['exponent'] or ''}"


def is_no_number(text: str) -> bool:
    return text.strip().lower() in NO_NUMBER


def is_number_or_date(text: str) -> bool:
    if not _DIGIT_OR_INFINITY.search(text):
        return False
    return bool(_number_pattern(".").fullmatch(text) or _number_pattern(",").fullmatch(text) or _DATE.fullmatch(text))


@dataclass(frozen=True)
class Reading:
    """What some texts stand for."""

    values: Array
    """Of those that were `understood`."""
    understood: Array
    remark: str = ""
    """A guess that was made on the way."""
    decimal: str | None = None
    """The decimal sign, if the texts had any point or comma."""


def to_numbers(plain: Sequence[str]) -> Array:
    """Whole numbers stay exact: as Python's own integers where 64 bits do not hold them."""
    joined = "".join(plain)
    if not any(mark in joined for mark in ".eEnN") and max(map(len, plain), default=0) < 300:
        return to_integers(list(map(int, plain)))
    floats = np.fromiter(map(float, plain), np.float64, len(plain))
    if not np.isfinite(floats).all() or np.abs(floats).max(initial=0) < _INEXACT:
        return floats
    return exactly([Decimal(text) if number else 0 for text, number in zip(plain, floats, strict=True)], floats)


def exactly(numbers: list[Any], floats: Array) -> Array:
    """`floats`, unless they merge large `numbers`. Then integers, or with fractions among them the numbers as given."""
    large = np.abs(floats) >= _INEXACT
    if len(set(compress(numbers, large))) == len(np.unique(floats[large])):
        return floats
    return to_integers(list(map(int, numbers))) if all(n == int(n) for n in numbers) else objects(numbers)


def refuse_surrogates(values: Iterable[object]) -> None:
    """They come of bytes decoded wrongly, and neither pandas nor any file can hold them."""
    texts = [value for value in values if isinstance(value, str) and not value.isascii()]
    if broken := next(filter(_SURROGATE.search, texts), None):
        raise ValueError(f"the text {quoted(broken)} holds a broken character; load the data with its right encoding")


def to_integers(values: list[int]) -> Array:
    least, greatest = min(values, default=0), max(values, default=0)
    if least >= -(2**63) and greatest < 2**63:
        return np.array(values, dtype=np.int64)
    return np.array(values, dtype=np.uint64) if least >= 0 and greatest < 2**64 else objects(values)


def without_point(number: object) -> str:
    """Spelled so that it means the same under either decimal sign."""
    digits, _, exponent = str(number).lower().partition("e")
    whole, point, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}" if point else str(number)


def read_numbers(texts: Sequence[str], decimal: str | None, is_settled: bool = False) -> Reading:
    """Reads with the decimal sign that understands most of `texts`, and with `decimal` if both do alike.

    If `decimal` `is_settled` by earlier rows, the other sign may not change the meaning of any text.
    """
    joined = "".join(texts)
    if not joined.translate(str.maketrans("", "", "0123456789+-eE" + ("" if decimal == "," else "."))):
        try:
            return Reading(to_numbers(texts), np.ones(len(texts), dtype=bool), decimal="." if "." in joined else None)
        except ValueError:
            pass
    signs = (",." if decimal == "," else ".,") if "," in joined or "." in joined else "."
    ways = {sign: [plain_number(text, sign) for text in texts] for sign in signs}
    sign = min(ways, key=lambda sign: ways[sign].count(None))
    if is_settled and sign != signs[0] and any(a and b and a != b for a, b in zip(*ways.values(), strict=True)):
        sign = signs[0]
    understood = np.array([plain is not None for plain in ways[sign]], dtype=bool)
    remark = "with decimal commas" if sign == "," and decimal != "," else ""
    values = to_numbers([plain for plain in ways[sign] if plain is not None])
    return Reading(values, understood, remark, sign if len(signs) > 1 else None)


def read_dates(texts: Sequence[str]) -> Reading:
    found = [_DATE.fullmatch(text) for text in texts]
    understood = np.array([match is not None for match in found], dtype=bool)
    if not understood.any():
        return Reading(np.empty(0), understood)
    import pandas as pd

    pairs = [(int(match[1]), int(match[2] or match[3]), match[3]) for match in found if match and match[1]]
    day_first = any(first > 12 or dotted for first, _, dotted in pairs)
    settled = day_first or any(second > 12 for _, second, _ in pairs) or all(a == b for a, b, _ in pairs)
    written = [match[0] for match in found if match]
    if day_first:
        # pandas would apply `dayfirst` to dates that start with the year too.
        written = [_DAY_AND_MONTH.sub(_month_first, text) if _DAY_AND_MONTH.match(text) else text for text in written]
    dates = pd.to_datetime(written, format="mixed", utc=True, errors="coerce").tz_convert(None).to_numpy()
    understood[understood] = ~np.isnat(dates)
    remark = "" if settled else MONTH_FIRST
    return Reading(dates[~np.isnat(dates)], understood, remark)


def _month_first(date: re.Match[str]) -> str:
    day, month, year = re.split(r"[-/.]", date[0])
    return f"{month}/{day}/{year}"
