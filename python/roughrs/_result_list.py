"""Many results at once."""

from collections import Counter
from typing import TypeVar

from roughrs._result import Reduct
from roughrs._words import counted, printable

_MOST_PRINTED = 10
_Item = TypeVar("_Item", bound=Reduct | Exception)


class Results(list[_Item]):
    """A list that prints a line for each of its first results, rather than the whole account of every one."""

    def __repr__(self) -> str:
        if not self:
            return "[]"
        failed = sum(isinstance(item, Exception) for item in self)
        notes = Counter(note for item in self if isinstance(item, Reduct) for note in item.notes)
        lines = [counted(len(self), "result") + (f", of which {failed:,} failed:" if failed else ":")]
        for place, item in enumerate(self[:_MOST_PRINTED]):
            lines.append(f"  [{place}] {item._heading()[0] if isinstance(item, Reduct) else printable(repr(item))}")
        if len(self) > _MOST_PRINTED:
            lines.append(f"  ... {len(self) - _MOST_PRINTED:,} more")
        for note, count in notes.most_common(_MOST_PRINTED):
            lines.append(f"Note: {note}" if count == len(self) else f"Note on {count:,} of them: {note}")
        if len(notes) > _MOST_PRINTED:
            lines.append(f"Their `notes` hold {len(notes) - _MOST_PRINTED:,} more.")
        return "\n".join(lines)
