"""Names, values and classes in JSON. What JSON has no type for is an object with one key, which names its type."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from roughrs._table.sources import is_instance
from roughrs._words import quoted


def to_plain(value: Any) -> Any:
    if isinstance(value, np.datetime64):
        return {"datetime64": [str(value), np.datetime_data(value.dtype)[0]]}
    if isinstance(value, np.timedelta64):
        return {"timedelta64": [int(value.view(np.int64)), np.datetime_data(value.dtype)[0]]}
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple):
        return {"tuple": [to_plain(part) for part in value]}
    if is_instance(value, "pandas", "Interval"):
        return {"interval": [to_plain(value.left), to_plain(value.right), value.closed]}
    if is_instance(value, "pandas", "Timestamp"):
        return {"timestamp": value.isoformat()}
    if is_instance(value, "pandas", "Timedelta"):
        return {"duration": to_plain(value.to_timedelta64())}
    for kind in (datetime.datetime, datetime.date, datetime.time):
        if isinstance(value, kind):
            return {kind.__name__: value.isoformat()}
    if isinstance(value, datetime.timedelta):
        return {"timedelta": [value.days, value.seconds, value.microseconds]}
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    raise TypeError(f"{quoted(value)} is a {type(value).__name__}, which cannot be saved; turn its column into text")


def from_plain(plain: Any) -> Any:
    if plain is None or isinstance(plain, str | int | float):
        return plain
    [(kind, content)] = plain.items()
    return _READERS[kind](content)


def _pandas() -> Any:
    import pandas as pd

    return pd


_READERS: dict[str, Callable[[Any], Any]] = {
    "datetime64": lambda parts: np.datetime64(*parts),
    "timedelta64": lambda parts: np.timedelta64(*parts),
    "float": float,
    "tuple": lambda parts: tuple(map(from_plain, parts)),
    "interval": lambda parts: _pandas().Interval(*map(from_plain, parts)),
    "timestamp": lambda text: _pandas().Timestamp(text),
    "duration": lambda plain: _pandas().Timedelta(from_plain(plain)),
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "timedelta": lambda parts: datetime.timedelta(*parts),
    "decimal": Decimal,
    "bytes": bytes.fromhex,
}
