"""From bytes in any encoding to the UTF-8 that the core reads."""

import math

from roughrs._words import quoted

_UTF_8 = ["ascii", "utf_8"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# A table holds too little prose to choose well among more.
_CODE_PAGES = ["cp1252", "gb18030", "cp1251"]
_WAY_OUT = "Save it as CSV, or give its `encoding`"


def to_utf8(content: bytes | str, encoding: str | None, notes: list[str]) -> bytes:
    """The text, with no byte-order marks and with line feeds between its lines."""
    is_plain = isinstance(content, bytes) and encoding is None and content.isascii() and b"\0" not in content
    if isinstance(content, str):
        content = _encode(content)
    elif not is_plain:
        content = _guess(content, notes) if encoding is None else _encode(_decode_as(content, encoding))
    if not is_plain:
        if (first_nul := content.find(b"\0")) >= 0:
            line = content.count(b"\n", 0, first_nul) + 1
            raise ValueError(f"the file is not text, or is damaged: line {line} holds a NUL character. {_WAY_OUT}")
        # Files that were joined have a mark at each seam.
        content = content.replace("\ufeff".encode(), b"")
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # DOS ended its files with Ctrl-Z.
    return content.removesuffix(b"\x1a")


def _guess(content: bytes, notes: list[str]) -> bytes:
    from charset_normalizer import from_bytes

    # Wide encodings have a NUL in every line end. A few strays show damage instead.
    is_wide = b"\0" in content and content.count(b"\0") >= content.count(b"\n") / 2
    # Short cells with many accents look like noise to it, so no amount of that rules an encoding out.
    matches = from_bytes(
        content,
        threshold=math.inf,
        cp_isolation=_WIDE if is_wide else _UTF_8 + _CODE_PAGES,
        preemptive_behaviour=False,
    )
    # Other encodings are hardly ever valid UTF-8 by chance, however much better their letters may look.
    if any(name in _UTF_8 for match in matches for name in match.could_be_from_charset):
        return content
    if (match := matches.best()) is None:
        raise ValueError(f"the file is not text, or is in an unusual encoding. {_WAY_OUT}")
    if is_wide and not match.bom:
        match = max(matches, key=lambda match: str(match).count("\n"))
    if not is_wide:
        notes.append(f"Read the file as {match.encoding}. If its letters look wrong, give its `encoding`.")
    return _encode(str(match))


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


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise ValueError(f"line {line} holds a broken character; open the file as bytes, or give its path") from None
