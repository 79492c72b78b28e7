"""Settling what a column of labels holds: numbers, dates, or names."""

import datetime
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from roughrs._table.cells import NUMBER_KINDS, Array, Form, Labels, Numbers, looked_up, objects, with_gaps
from roughrs._table.spelling import (
    BLANK,
    NO_NUMBER,
    Reading,
    exactly,
    is_no_number,
    is_number_or_date,
    plain_number,
    read_dates,
    read_numbers,
    refuse_surrogates,
    to_integers,
    to_numbers,
    without_point,
)
from roughrs._words import listed, quoted


class MissingValues:
    """The values that the user calls missing, as text, numbers and dates: -9 and "-9" are the same."""

    def __init__(self, values: Any) -> None:
        if isinstance(values, Mapping):
            raise TypeError("`missing_values` must be a list of values, which then holds for every column")
        values = np.atleast_1d(values) if isinstance(values, np.ndarray) else values
        several = isinstance(values, Iterable) and not isinstance(values, str | bytes)
        self.texts = {_text(value).strip() for value in (values if several else [values]) if value is not None}
        self.numbers = [to_numbers([plain]).tolist()[0] for text in self.texts if (plain := plain_number(text))]

    @cached_property
    def _dates(self) -> Array:
        return read_dates(list(self.texts)).values

    def mark(self, block: Numbers) -> Numbers:
        if not self.texts:
            return block
        held: list[Any]
        if block.form is not None:
            time = block.form.time
            if time is None or time.kind != "M" or not len(self._dates):
                return block
            rounded = self._dates.astype(time)
            held = rounded[rounded.astype(self._dates.dtype) == self._dates].view(np.int64).tolist()
        elif block.cells.dtype.kind == "f":
            held = [float(number) for number in self.numbers]
        else:
            limits = np.iinfo(block.cells.dtype)
            held = [int(n) for n in self.numbers if limits.min <= n <= limits.max and n == int(n)]
        return replace(block, missing=(*block.missing, *held))

    def erase(self, labels: list[Any], are_numbers: bool) -> list[Any]:
        """The labels, with None for each that stands for a missing cell."""
        if are_numbers:
            return [None if self._covers_number(_text(label).strip()) else label for label in labels]
        texts = BLANK | self.texts
        return [
            None if (label.strip() in texts if type(label) is str else self._covers(label)) else label
            for label in labels
        ]

    def _covers_number(self, text: str) -> bool:
        plain = plain_number(text)
        return (
            is_no_number(text) or text in self.texts or (plain is not None and to_numbers([plain])[0] in self.numbers)
        )

    def _covers(self, label: Any) -> bool:
        if isinstance(label, str | bytes):
            text = _text(label).strip()
            return text in BLANK or text in self.texts
        if label is None or label != label:
            return True
        # False equals 0, but nobody who calls 0 missing means False.
        return not isinstance(label, bool | np.bool_) and (label in self.numbers or str(label) in self.texts)


@dataclass(frozen=True)
class Interpreter:
    missing: MissingValues
    decimal: str | None
    is_file: bool
    describe_row: Callable[[int], str] = "row {}".format
    counts: Array | None = None
    """How many rows each cell stands for, if not one."""
    settled_signs: Mapping[Hashable, str] = field(default_factory=dict)
    """The decimal sign of each column, where earlier rows showed it."""
    found_signs: dict[Hashable, str] = field(default_factory=dict, init=False)
    _readings: dict[str, tuple[list[Hashable], set[str]]] = field(default_factory=dict, init=False)
    """For each way of reading text: the columns so read, and the words taken as missing in them."""

    def notes(self) -> Iterator[str]:
        for way, (names, words) in self._readings.items():
            as_missing = f", with {listed(sorted(words))} as missing" if words else ""
            yield f"Read the text in {listed(names)} as {way}{as_missing}."

    def signs(self) -> dict[Hashable, str]:
        """The `settled_signs` for the rows after these."""
        return {**self.found_signs, **self.settled_signs}

    def take_notes_of(self, other: "Interpreter") -> None:
        for way, (names, words) in other._readings.items():
            own_names, own_words = self._readings.setdefault(way, ([], set()))
            own_names.extend(names)
            own_words.update(words)

    def as_names(self, column: Labels, *, are_numbers: bool = False) -> Numbers:
        """The labels as they are. Only a file's lose their padding, since nobody typed it on purpose."""
        codes = column.codes[:, None] if column.codes.ndim == 1 else column.codes
        gaps = (-1,) if codes.dtype.kind == "i" else ()
        if column.is_tidy and not (are_numbers or self.missing.texts):
            return Numbers(codes, gaps, Form(column.labels, column.is_category))
        labels = column.labels.tolist()
        refuse_surrogates(labels)
        if self.is_file:
            labels = [label.strip() if type(label) is str else label for label in labels]
        kept = self.missing.erase(labels, are_numbers)
        distinct = dict.fromkeys(kept)
        distinct.pop(None, None)
        names = list(distinct)
        form = Form(labels=objects(names), is_category=column.is_category)
        if len(names) == len(labels):
            return Numbers(codes, gaps, form)
        code_of = {name: code for code, name in enumerate(names)}
        recode = np.array([*(code_of.get(label, -1) for label in kept), -1], np.min_scalar_type(-len(names) - 1))
        return Numbers(looked_up(recode, column.codes).reshape(codes.shape), (-1,), form)

    def as_values(
        self,
        column: Labels,
        name: Hashable,
        rows: Array | None = None,
        *,
        insist: bool = False,
        lenient: bool = False,
        noted: bool = True,
        way_out: str | None = None,
    ) -> Numbers | None:
        """The column as numbers or dates, or None if it holds names.

        A few words among many numbers are refused unless `lenient`; with `insist`, any word is.
        `rows` are where the cells came from, if some were left out.
        """
        if not insist and _are_surely_words(column.labels):
            return None
        if (typed := _typed(column.labels)) is not None:
            return _gather(column.codes, typed, np.ones(len(typed), dtype=bool), insist)
        texts = column.labels if column.is_tidy else objects([_text(label).strip() for label in column.labels.tolist()])
        used = np.bincount(np.add(column.codes, 1, dtype=np.intp), self.counts, minlength=len(texts) + 1)[1:]
        skipped = _are_in(NO_NUMBER, map(str.lower, texts.tolist())) | _are_in(self.missing.texts, texts.tolist())
        present = (used > 0) & ~skipped
        spelled = texts[present].tolist()
        if not (insist or _may_hold_values(spelled, used[present])):
            return None

        numerals = spelled if column.is_tidy else _numerals(column.labels[present], spelled)
        reading = read_numbers(numerals, self.settled_signs.get(name, self.decimal), name in self.settled_signs)
        what = "numbers"
        if not reading.understood.all() and len((dates := read_dates(spelled)).values) > len(reading.values):
            reading, what = dates, "dates"
        if not reading.understood.all():
            if insist or (not lenient and _are_few(reading, used[present])):
                wrong = np.flatnonzero(present)[~reading.understood]
                row = int(np.isin(column.codes, wrong).argmax())
                first = texts[column.codes[row]]
                cell = f"{quoted(first)} ({self.describe_row(row if rows is None else int(rows[row]))})"
                others = f" and {listed(rest)}" if (rest := sorted(set(texts[wrong]) - {first})) else ""
                way_out = way_out or (
                    "take the column out of `numeric`" if insist else "name the column in `categorical` or `ignore`"
                )
                raise ValueError(
                    f"column {quoted(name)} should hold {what}, but has {cell}{others}. "
                    f"Correct those cells, name them in `missing_values`, or {way_out}"
                )
            return None
        values = _gather(column.codes, reading.values, present, insist)
        if reading.decimal:
            self.found_signs[name] = reading.decimal
        as_missing = set(texts[skipped & (used > 0)]) - BLANK - self.missing.texts
        if noted and values is not None and (reading.remark or as_missing or what == "dates" or not self.is_file):
            way = f"{what}, {reading.remark}" if reading.remark else what
            names, words_missing = self._readings.setdefault(way, ([], set()))
            names.append(name)
            words_missing.update(as_missing)
        return values


def _numerals(labels: Array, texts: list[str]) -> list[str]:
    """Beside text with decimal commas, the point of a true number must not pass for a thousands separator."""
    fractional = (float, np.floating, Decimal)
    return [
        without_point(label) if isinstance(label, fractional) else text
        for label, text in zip(labels.tolist(), texts, strict=True)
    ]


def are_words(labels: Array) -> bool:
    """Whether all are text and none is a number or a date, so that any column made of them holds names."""
    return all(map(is_word, labels.tolist()))


def is_word(label: Any) -> bool:
    return isinstance(label, str) and not is_number_or_date(label.strip())


def _are_surely_words(labels: Array) -> bool:
    """Judges by all of a few labels, and by an even sample of many."""
    return len(labels) > 0 and are_words(labels[:: max(1, len(labels) // 500)])


def _are_in(wanted: Container[str], texts: Iterable[str]) -> Array:
    return np.fromiter(map(wanted.__contains__, texts), bool)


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
        return _as_dates(labels)
    if all(issubclass(kind, datetime.timedelta | np.timedelta64) for kind in types):
        return _as_durations(labels)
    if all(issubclass(kind, Real | Decimal) for kind in types):
        try:
            floats = labels.astype(np.float64)
        except OverflowError:
            return labels
        is_lossy = np.isfinite(floats).all() and len(np.unique(floats)) < len(floats)
        return exactly(labels.tolist(), floats) if is_lossy else floats
    return None


def _as_durations(labels: Array) -> Array:
    """Months and years have no fixed length, so beside other units they count as their mean."""
    return np.array([np.timedelta64(label).astype("timedelta64[us]") for label in labels])


def _as_dates(labels: Array) -> Array:
    """In UTC. Not through pandas, whose older versions end in 2262, short of the usual 9999-12-31."""
    local = [label.replace(tzinfo=None) if isinstance(label, datetime.datetime) else label for label in labels]
    offsets = [(isinstance(label, datetime.datetime) and label.utcoffset()) or 0 for label in labels]
    dates: Array = np.array(local, dtype="datetime64[us]") - np.array(offsets, dtype="timedelta64[us]")
    return dates


def _gather(codes: Array, values: Array, known: Array, insist: bool) -> Numbers | None:
    """Each row's value, where `values` are those of the `known` labels and all else is missing."""
    if values.dtype == object:
        # Integers past 64 bits stay apart only as names.
        if not insist:
            return None
        values = np.array([float(Decimal(value)) for value in values])
    by_code = np.zeros(len(known) + 1, dtype=values.dtype)
    by_code[:-1][known] = values
    block = with_gaps(by_code, np.append(~known, True))
    return replace(block, cells=looked_up(block.cells[:, 0], codes)[:, None])
