"""Columns as the command line names them: by name, or by position counted from 1."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from roughrs._options import Lookup
from roughrs._words import counted


class ColumnNumber(int):
    """A headerless file's column. It equals the library's name, counted from 0, but prints as users count."""

    @property
    def from_one(self) -> int:
        return self + 1

    def __repr__(self) -> str:
        return str(self.from_one)


class Columns:
    def __init__(self, names: Sequence[Hashable]) -> None:
        self._lookup = Lookup(names)

    def one(self, option: str, text: str) -> Hashable:
        """A name wins over a position."""
        names, text = self._lookup.names, text.strip()
        if text not in self._lookup and text.isdecimal():
            if not 1 <= int(text) <= len(names):
                raise ValueError(
                    f"`{option}` cannot be {text}: the file has {counted(len(names), 'column')}, counted from 1"
                )
            return names[int(text) - 1]
        if text not in self._lookup and isinstance(names[0], ColumnNumber):
            raise ValueError(
                f"`{option}` names {text!r}, but the file was read as having no header. Give a position from 1 to "
                f"{len(names)}, or `header=True` if its first row holds names"
            )
        return names[self._lookup.position(option, text)]

    def several(self, option: str, lists: Iterable[str]) -> list[Hashable]:
        return [self.one(option, text) for names in lists for text in self._split(names)]

    def _split(self, names: str) -> Iterator[str]:
        """At each comma that is not within a column's name."""
        parts, most = names.split(","), 1 + max((str(name).count(",") for name in self._lookup.names), default=0)
        while parts:
            length = next((n for n in range(most, 1, -1) if ",".join(parts[:n]).strip() in self._lookup), 1)
            if name := ",".join(parts[:length]).strip():
                yield name
            del parts[:length]
