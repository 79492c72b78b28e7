"""From bytes to text."""

from roughrs._words import quoted

_UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32"]
# A table holds too little prose to choose well among more.
_CODE_PAGES = ["cp1252", "gb18030", "cp1251"]
_WAY_OUT = "Save it as CSV, or give its `encoding`"


def decode(content: bytes | str, encoding: str | None, notes: list[str]) -> str:
    """The text, with no byte-order marks and with a line feed at the end of each line."""
    if isinstance(content, bytes):
        content = _guess(content, notes) if encoding is None else _decode_as(content, encoding)
    if (first_nul := content.find("\0")) >= 0:
        line = content.count("\n", 0, first_nul) + 1
        raise ValueError(f"the file is not text, or is damaged: line {line} holds a NUL character. {_WAY_OUT}")
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined have a mark at each seam.
    return content.replace("\ufeff", "")


def _guess(content: bytes, notes: list[str]) -> str:
    from charset_normalizer import from_bytes

    # Short cells with many accents look like noise to it, so no amount of that rules an encoding out.
    match = from_bytes(content, threshold=1.0, cp_isolation=_UNICODE + _CODE_PAGES, preemptive_behaviour=False).best()
    if match is None:
        raise ValueError(f"the file is not text, or is in an unusual encoding. {_WAY_OUT}")
    if match.encoding not in _UNICODE:
        notes.append(f"Read the file as {match.encoding}. If its letters look wrong, give its `encoding`.")
    return str(match)


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode("utf-8" if encoding is None else encoding)
    except LookupError:
        raise ValueError(f"`encoding` cannot be {quoted(encoding)}; try such as 'utf-8', 'gbk' or 'cp1252'") from None


def _decode_as(content: bytes, encoding: str) -> str:
    check_encoding(encoding)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not valid {encoding}; give another `encoding`, or leave it out") from None
