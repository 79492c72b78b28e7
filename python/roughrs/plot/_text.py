"""Users' text in a picture: never mathematics, and in a font that has its characters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from roughrs._words import printable

_LONGEST = 32


def label(value: object, most: int = _LONGEST) -> str:
    """A long one loses its middle, since names tend to differ at an end."""
    from wcwidth import wcswidth

    text = " ".join(str(value).split())
    text = printable(text if len(text) <= 2 * most else text[:most] + text[-most:])
    if wcswidth(text) <= most:
        return text
    shorter = (f"{text[: 2 * part]}…{text[-part:]}" for part in range(most // 3, 0, -1))
    return next(short for short in shorter if wcswidth(short) <= most)


def column_label(name: Hashable, most: int = _LONGEST) -> str:
    return f"column {name}" if isinstance(name, int) else label(name, most)


def literal(*texts: str) -> dict[str, Any]:
    """The properties of a matplotlib text that shows these as they are."""
    from matplotlib import font_manager, rcParams

    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = frozenset(char for char in set("".join(texts)) if not font.get_char_index(ord(char)))
    families = [*rcParams["font.family"], *(_families_with(lacking) if lacking else ())]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


@cache
def _families_with(characters: frozenset[str]) -> tuple[str, ...]:
    """As few as will do, so that one word is not set in several."""
    from matplotlib.ft2font import FT2Font

    has = {}
    for family, path in _installed().items():
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            has[family] = {char for char in characters if font.get_char_index(ord(char))}
    chosen, lacking = [], set(characters)
    while has and has[best := max(has, key=lambda family: len(has[family] & lacking))] & lacking:
        chosen.append(best)
        lacking -= has[best]
    return tuple(chosen)


@cache
def _installed() -> dict[str, str]:
    """The file of each family's regular face, with sans-serif ones first."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib keeps its list on disk, and so misses fonts that were installed after its first run.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    fonts: Iterable[Any] = sorted(
        fontManager.ttflist,
        key=lambda font: (font.weight != 400, font.style != "normal", "Sans" not in font.name, font.name),
    )
    files: dict[str, str] = {}
    for font in fonts:
        # That font has a box for every character.
        if not font.name.replace(" ", "").lstrip(".").startswith("LastResort"):
            files.setdefault(font.name, font.fname)
    return files
