"""The JSON lines that `roughrs batch` writes, which are also all that it needs in order to resume."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from roughrs._cli.output import as_json
from roughrs._words import quoted

_START = b'{"options": "'


class Journal:
    """`options` is a digest of all that bears on a result, besides the file."""

    def __init__(self, stream: IO[str], options: str, earlier: dict[str, dict[str, Any]]) -> None:
        self.stream, self._options, self._earlier = stream, options, earlier

    def finished_digest(self, file: str) -> str | None:
        """Of the file's content when it was last reduced, unless that failed."""
        line = self._earlier.get(os.path.realpath(file), {})
        return None if line.get("error") else line.get("sha256")

    def write(self, file: str, sha256: str | None, fields: dict[str, Any]) -> None:
        if self._earlier.get(os.path.realpath(file)) != {"sha256": sha256, "error": fields["error"]}:
            self.stream.write(as_json({"options": self._options, "file": file, "sha256": sha256, **fields}) + "\n")
            self.stream.flush()


@contextmanager
def appending(path: str, options: str) -> Iterator[Journal]:
    earlier = _resume(path, options) if os.path.isfile(path) else {}
    with open(path, "a", encoding="ascii", newline="\n") as stream:
        yield Journal(stream, options, earlier)


def _resume(path: str, options: str) -> dict[str, dict[str, Any]]:
    """The last word on each file. A line that was cut short is removed, once all others have proved to be ours."""
    earlier, start, length = {}, _START + options.encode() + b'"', 0
    with open(path, "r+b") as stream:
        for number, text in enumerate(stream, 1):
            if not text.endswith(b"\n") and start.startswith(text[: len(start)]):
                stream.truncate(length)
                break
            try:
                line = json.loads(text)
                file, its_options = os.path.realpath(line["file"]), line["options"]
                earlier[file] = {"sha256": line["sha256"], "error": line["error"]}
            except (ValueError, TypeError, KeyError):
                raise ValueError(
                    f"--output {quoted(path)} exists, and its line {number:,} is not a result of roughrs batch; "
                    "name a new file"
                ) from None
            if its_options != options or not text.endswith(b"\n"):
                raise ValueError(
                    f"--output {quoted(path)} holds results of other options, or of another version of roughrs; "
                    "repeat those options to resume, or name a new file"
                )
            length += len(text)
    return earlier
