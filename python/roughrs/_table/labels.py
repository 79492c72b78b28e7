"""Settling what a column of labels holds: numbers, dates, or names."""

import datetime
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from roughrs._table.cells import NUMBER_KINDS, Array, Form, Labels, Numbers, objects, of_numbers
from roughrs._table.spelling import (
    BLANK,
    NO_NUMBER,
    Reading,
    plain_number,
    read_dates,
    read_numbers,
    to_integers,
    to_numbers,
)
from roughrs._words import listed, quoted


class MissingValues:
    """The values that the user calls missing, as text and as numbers: -9 and "-9" are the same."""

    def __init__(self, values: Any) -> None:
        several = isinstance(values, Iterable) and not isinstance(values, str | bytes)
        if isinstance(values, dict):
            raise TypeError("`missing_values` must be a list of values, which then holds for every column")
        self.texts = {str(value).strip() for value in (values if several else [values]) if value is not None}
        self.numbers = [to_numbers([plain]).tolist()[0] for text in self.texts if (plain := plain_number(text))]

    def mark(self, block: Numbers) -> Numbers:
        if not self.numbers or block.form is not None:
            return block
        if block.cells.dtype.kind == "f":
            held = [float(number) for number in self.numbers]
        else:
            limits = np.iinfo(block.cells.dtype)
            held = [int(n) for n in self.numbers if limits.min <= n <= limits.max and n == int(n)]
        return replace(block, missing=(*block.missing, *held))


@dataclass(frozen=True)
class Interpreter:
    missing: MissingValues
    decimal: str | None
    is_file: bool
    notes: list[str]

    def as_names(self, column: Labels, also_missing: frozenset[str] = frozenset()) -> Numbers:
        """The labels as they are. Only a file's lose their padding, since nobody typed it on purpose."""
        missing = BLANK | self.missing.texts | also_missing
        labels = [label.strip() for label in column.labels] if self.is_file else column.labels.tolist()
        kept = [None if self._is_missing(label, missing) else label for label in labels]
        names = list(dict.fromkeys(label for label in kept if label is not None))
        form = Form(labels=objects(names), is_category=column.is_category)
        if len(names) == len(labels):
            return Numbers(column.codes[:, None], (-1,) if column.codes.dtype.kind == "i" else (), form)
        code_of = {name: code for code, name in enumerate(names)}
        recode = np.array([*(code_of.get(label, -1) for label in kept), -1], np.min_scalar_type(-len(names) - 1))
        return Numbers(recode[column.codes][:, None], (-1,), form)

    def _is_missing(self, label: Any, missing: frozenset[str]) -> bool:
        if isinstance(label, str):
            return label.strip() in missing
        return bool(label != label) or label in self.missing.numbers or str(label) in self.missing.texts

    def as_values(
        self, column: Labels, name: Hashable, *, insist: bool = False, lenient: bool = False
    ) -> Numbers | None:
        """The column as numbers or dates, or None if it holds names.

        A few words among many numbers are refused unless `lenient`; with `insist`, any word is.
        """
        if (typed := _typed(column.labels)) is not None:
            known = typed == typed
            return _gather(column.codes, typed[known], known) if typed.dtype != object else None
        texts = [_text(label).strip() for label in column.labels.tolist()]
        skipped = {text for text in texts if len(text) < 8 and text.lower() in NO_NUMBER} | self.missing.texts
        used = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(texts) + 1)[1:]
        present = (used > 0) & np.array([text not in skipped for text in texts], dtype=bool)
        spelled = objects(texts)[present].tolist()
        if not (insist or _may_hold_values(spelled, used[present])):
            return None

        reading, what = read_numbers(spelled, self.decimal), "numbers"
        if not reading.understood.all() and len((dates := read_dates(spelled)).values) > len(reading.values):
            reading, what = dates, "dates"
        if not reading.understood.all():
            if insist or (not lenient and _are_few(reading, used[present])):
                words = objects(spelled)[~reading.understood].tolist()
                raise ValueError(
                    f"column {quoted(name)} holds {what}, but also {listed(words)}. Correct those cells, name "
                    "them in `missing_values`, or name the column in `categorical` or `ignore`"
                )
            return None
        if reading.values.dtype == object:
            return None
        as_missing = sorted(skipped - BLANK - self.missing.texts)
        remarks = [reading.remark, f"with {listed(as_missing)} as missing" if as_missing else ""]
        if any(remarks) or what == "dates" or not self.is_file:
            self.notes.append(", ".join([f"Read the text in {quoted(name)} as {what}", *filter(None, remarks)]) + ".")
        return _gather(column.codes, reading.values, present)


def _text(label: Any) -> str:
    return label if type(label) is str else label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def _may_hold_values(texts: list[str], cells: Array) -> bool:
    """A quick look that spares columns of words the closer one. Numbers and dates have a digit."""
    step = max(1, len(texts) // 200)
    with_digit = np.array([any(map(str.isdigit, text)) for text in texts[::step]], dtype=bool)
    return bool(with_digit.any()) and (step > 1 or 2 * cells[with_digit].sum() >= cells.sum())


def _are_few(reading: Reading, cells: Array) -> bool:
    return len(set(reading.values.tolist())) > 20 and 10 * cells[~reading.understood].sum() < cells.sum()


def _typed(labels: Array) -> Array | None:
    """The labels as an array of their own type, if they all are numbers, or all dates, or all durations."""
    if labels.dtype.kind in NUMBER_KINDS:
        return labels
    types = set(map(type, labels.tolist()))
    if str in types:
        return None
    if types and types <= {bool, np.bool_}:
        return labels.astype(bool)
    if all(issubclass(kind, Integral) for kind in types) and np.timedelta64 not in types:
        return to_integers(list(map(int, labels)))
    if all(issubclass(kind, datetime.date | np.datetime64) for kind in types):
        import pandas as pd

        return pd.to_datetime(labels, utc=True).tz_convert(None).to_numpy()
    if all(issubclass(kind, datetime.timedelta | np.timedelta64) for kind in types):
        import pandas as pd

        return pd.to_timedelta(labels).to_numpy()
    if all(issubclass(kind, Real | Decimal) for kind in types):
        floats = labels.astype(np.float64)
        if len(np.unique(floats)) < len(floats) and all(label == label and label % 1 == 0 for label in labels):
            return to_integers(list(map(int, labels)))
        return floats
    return None


def _gather(codes: Array, values: Array, known: Array) -> Numbers:
    """Each row's value, where `values` are those of the `known` labels and all else is missing."""
    block = of_numbers(values[:, None])
    numbers, missing = block.cells[:, 0], block.missing
    if numbers.dtype.kind != "f" and not missing:
        missing = (int(np.setdiff1d(np.arange(len(numbers) + 1, dtype=np.uint64), numbers.astype(np.uint64))[0]),)
        numbers = numbers.astype(np.promote_types(numbers.dtype, np.min_scalar_type(missing[0])))
    by_code = np.full(len(known) + 1, missing[0] if missing else np.nan, dtype=numbers.dtype)
    by_code[:-1][known] = numbers
    return Numbers(by_code[codes][:, None], missing, block.form)
