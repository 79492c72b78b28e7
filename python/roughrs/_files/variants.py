"""Values in one column that differ only in case, padding or the curl of an apostrophe."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from roughrs._files.source import FileSource
from roughrs._table.cells import Labels, objects
from roughrs._table.spelling import NO_NUMBER, plain_number
from roughrs._words import listed, quoted

_WORD = re.compile(r"[^\W\d_]{3}|\b(?:no|ok|on|up|ja|s[ií]|да)\b")
_GENOTYPE = re.compile(r"(?:([a-z])/?\1[ ;]?)+")
_COLUMNS_NOTED = 5


def merge_variants(source: FileSource, exact: Collection[int], ignored: Collection[int], missing: set[str]) -> None:
    """Gives each value its commonest spelling. Columns in `exact` lose only their padding."""
    merged: list[str] = []
    apart: list[str] = []
    cleared: set[tuple[str, ...]] = set()  # A wide table's columns mostly have the same few labels.
    for position, column in enumerate(source.columns):
        if position in ignored or not isinstance(column, Labels):
            continue
        if (texts := tuple(column.labels.tolist())) in cleared or not (groups := _lookalikes(texts)):
            cleared.add(texts)
            continue
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.labels))
        labels, joined, kept = column.labels.tolist(), [], []
        for codes in groups:
            # A spelling that the user calls missing takes the others with it.
            codes.sort(key=lambda code: (labels[code].strip() not in missing, -counts[code], labels[code]))
            spellings = [labels[code] for code in codes]
            key = str.strip if position in exact else _tidy if _case_matters(map(_tidy, spellings)) else _folded
            alike = defaultdict(list)
            for code in codes:
                alike[key(labels[code])].append(code)
            for first, *others in alike.values():
                for other in others:
                    joined.append(f"{quoted(labels[other])} as {quoted(labels[first])}")
                    labels[other] = labels[first]
            if len(alike) > 1 and _folded(spellings[0]) not in NO_NUMBER:
                kept.append(" and ".join(quoted(labels[same[0]]) for same in alike.values()))
        source.columns[position] = Labels(column.codes, objects(labels), column.is_category)
        for found, examples in ((merged, joined), (apart, kept)):
            if examples:
                found.append(f"{_some(sorted(examples), 3, ', ')} in {listed([source.names[position]])}")
    if merged:
        advice = "To keep apart what differs in more than padding, name the column in `categorical`."
        source.notes = [*source.notes, f"Read {_some(merged, _COLUMNS_NOTED, '; ')}. {advice}"]
    if apart:
        advice = "If they mean the same, spell them alike in the file."
        source.notes = [*source.notes, f"Kept apart {_some(apart, _COLUMNS_NOTED, '; ')}. {advice}"]


def has_no_variants(labels: Sequence[object]) -> bool:
    texts = {_folded(label) for label in labels if isinstance(label, str)}
    return len(texts) == len(labels)


def respelled(labels: Iterable[object], known: Iterable[object]) -> list[object]:
    """Each label as `known` spells it, if a file that had both would merge them."""
    spelling_of = {_folded(text): text for text in known if isinstance(text, str)}

    def respell(label: str) -> str:
        own = spelling_of.get(_folded(label), label)
        return own if _tidy(own) == _tidy(label) or not _case_matters([_tidy(own), _tidy(label)]) else label

    return [respell(label) if isinstance(label, str) else label for label in labels]


def _some(parts: Sequence[str], most: int, between: str) -> str:
    return between.join(parts[:most]) + (f" and {len(parts) - most:,} more" if len(parts) > most else "")


def _lookalikes(labels: Sequence[str]) -> list[list[int]]:
    """Groups of codes."""
    if set(map(type, labels)) != {str}:
        return []
    keys = _folded("\0".join(labels)).replace(" \0", "\0").replace("\0 ", "\0").split("\0")
    if len(keys) != len(labels) or len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for code, key in enumerate(keys):
        groups[key].append(code)
    return [codes for key, codes in groups.items() if len(codes) > 1 and key not in ("", "?") and not plain_number(key)]


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u2019", "'").replace("\u2018", "'").split())


def _folded(text: str) -> str:
    return _tidy(text).lower()


def _case_matters(spellings: Iterable[str]) -> bool:
    """As in codes, units and genotypes, but not in words."""
    distinct = set(spellings)
    lower = min(distinct).lower()
    if not _WORD.search(lower) or _GENOTYPE.fullmatch(lower):
        return True
    # A name such as McKay has one odd spelling. Two, or MBps beside Mbps, are different things.
    mixed = distinct - {lower, lower.upper()}
    odd = mixed - {lower.title(), lower.capitalize(), " ".join(word.capitalize() for word in lower.split())}
    return bool(odd) and (len(mixed) > 1 or len(lower) <= 3)
