"""Checks on the options that users pass."""

import difflib
import math
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property, wraps
from numbers import Integral, Real
from typing import ParamSpec, TypeVar, cast

import numpy as np

from roughrs._words import listed, quoted

Names = Hashable | Iterable[Hashable]
"""One column name, or several."""
_OF_TABLE = ("categorical", "numeric", "ignore", "weights", "missing_values", "identifiers")
_NO_NAMES = ()
_BOOLEANS = (bool, np.bool_)
_MOST_THREADS = 4 * (os.cpu_count() or 1)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def choice(option: str, value: object, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"`{option}` cannot be {quoted(value)}; choose from {listed(allowed, 20)}")
    return value


def number(option: str, value: object, least: float = -math.inf, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, Real)):
        raise TypeError(f"`{option}` must be a number, not {quoted(value)}")
    try:
        real = float(value)
    except OverflowError:
        real = math.inf
    if not (math.isfinite(real) and least <= real <= most):
        lower = f" of at least {least:g}" if least > -math.inf else ""
        bounds = f"a number from {least:g} to {most:g}" if most < math.inf else f"a finite number{lower}"
        raise ValueError(f"`{option}` must be {bounds}, not {quoted(value)}")
    return real


def whole_number(option: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        raise TypeError(f"`{option}` must be a whole number, not {quoted(value)}")
    if int(value) < least:
        raise ValueError(f"`{option}` must be at least {least}, not {value}")
    return int(value)


def threads(n_jobs: int | None) -> int:
    """The core's count of threads, in which 0 is every core."""
    if n_jobs is None or (isinstance(n_jobs, (int, Integral)) and n_jobs == -1):
        return 0
    return min(whole_number("n_jobs", n_jobs, 1), _MOST_THREADS)


def points_to_table(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Notes and errors suggest options of `Table`, so users try them on the function that they called."""

    @wraps(function)
    def checked(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        for option in options:
            if option in _OF_TABLE:
                raise TypeError(
                    f"`{option}` is an option of the table; pass Table(data, decision, {option}=...) "
                    f"or read_table(file, {option}=...) as the data"
                )
        return function(*arguments, **options)

    return checked


class Lookup:
    """Finds columns by name. `absent` says why a name that users may expect is not among them."""

    def __init__(self, names: Sequence[Hashable], absent: dict[Hashable, str] | None = None) -> None:
        self.names = names
        self.absent = absent or {}

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def __contains__(self, name: object) -> bool:
        if isinstance(self.names, range) and (name is None or isinstance(name, str)):
            return False
        # True equals 1, so a mask would otherwise pass for the names 0 and 1.
        if isinstance(name, _BOOLEANS) and not any(isinstance(own, bool) for own in self.names):
            return False
        try:
            return name in self._positions
        except TypeError:
            return False

    def position(self, option: str, name: object) -> int:
        if name in self:
            return self._positions[name]
        if name in Lookup(list(self.absent)):
            raise ValueError(f"`{option}` names {quoted(name)}, which {self.absent[name]}")
        if isinstance(name, _BOOLEANS):
            raise ValueError(f"`{option}` names {name}, which is not a column. Pass names, not a mask")
        if isinstance(getattr(name, "attributes", None), tuple):
            raise TypeError(f"`{option}` takes names of columns, not a {type(name).__name__}; pass its `attributes`")
        spelled = {str(own): own for own in self.names}
        # A number that is spelled nearly alike, such as 1 for -1, is no better a guess than any other.
        close = difflib.get_close_matches(str(name), spelled, n=1, cutoff=1 if isinstance(name, Real) else 0.6)
        hint = f"Did you mean {quoted(spelled[close[0]])}?" if close else f"There are {listed(self.names)}"
        raise ValueError(f"`{option}` names {quoted(name)}, which is not a column. {hint}")

    def each(self, names: Names | None) -> Iterable[Hashable]:
        if names is None or (isinstance(names, tuple) and not names):
            return _NO_NAMES
        if isinstance(names, np.ndarray):
            return cast(list[Hashable], np.atleast_1d(names).tolist())
        if isinstance(names, Iterable) and not isinstance(names, str | bytes) and names not in self:
            return names
        return [cast(Hashable, names)]

    def positions(self, option: str, names: Names | None) -> list[int]:
        """Each position once, in the order named. The names of a set come in column order."""
        if (each := self.each(names)) is _NO_NAMES:
            return []
        found = list(dict.fromkeys([self.position(option, name) for name in each]))
        return sorted(found) if isinstance(names, set | frozenset) else found
