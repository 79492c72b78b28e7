"""The headers of RSES, Rseslib and LERS."""

import re
from collections.abc import Iterator

from roughrs._files.declared import QUOTED, STRAY_LINES, Attribute, Header, cut_off, header_lines, malformed, unquoted
from roughrs._files.rows import BLANKS, Dialect
from roughrs._words import counted

RSES_START = re.compile(STRAY_LINES + rb"(?:\s|%.*+)*+TABLE\b.*+\s++ATTRIBUTES\s+\d", re.IGNORECASE)
RSESLIB_START = re.compile(STRAY_LINES + rb"(?:\s|#.*+)*+\\beginheader\s")
# A CSV may start with such as [id],[name], so the brackets must be alone in their lines.
LERS_START = re.compile(
    rb"(?:\s|!.*+)*+(?:<[adx\s]*+>(?:\s|!.*+)*+\[|\[[^\],;]*+\][ \t]*+(?:!.*+)?\n(?![^\n!]*[,;]))", re.IGNORECASE
)

_RSES_ATTRIBUTE = re.compile(rf"({QUOTED}|\S++)\s++(?:(symbolic)|numeric(?:\s+\d+)?)", re.IGNORECASE)
_RSESLIB_FEATURES = ("conditional", "decision", "text", "numeric", "nominal", "skip")
_LERS_HEADER = re.compile(r"\s*(?:<([^>]*)>\s*)?\[([^\]]*)\]\s*")


def read_rses_header(text: bytes) -> Header:
    lines, attributes, counts = header_lines(text, "%"), [], {}
    next(lines, None)
    for number, line in lines:
        if found := re.fullmatch(r"(ATTRIBUTES|OBJECTS)\s+([0-9]{1,12})", line, re.IGNORECASE):
            counts[found[1].upper()] = int(found[2])
            if "OBJECTS" in counts:
                break
        elif found := _RSES_ATTRIBUTE.fullmatch(line):
            attributes.append(Attribute(unquoted(found[1]), "nominal" if found[2] else "numeric"))
        else:
            raise malformed(number, line, "a name followed by symbolic or numeric, or OBJECTS and their number")
    else:
        raise cut_off(text, "its OBJECTS line")
    if not attributes or counts.get("ATTRIBUTES") != len(attributes):
        raise ValueError(
            f"the header lists {counted(len(attributes), 'attribute')} above line {number}, which is not what its "
            "ATTRIBUTES line says. Correct one of them"
        )
    attributes[-1].role = "decision"
    return Header(attributes, number, Dialect(_delimiter(lines)), ["MISSING", "NULL"], counts["OBJECTS"])


def read_rseslib_header(text: bytes) -> Header:
    lines, attributes, missing = header_lines(text, "#"), list[Attribute](), list[str]()
    next(lines, None)
    for number, line in lines:
        if line == "\\endheader":
            return Header(attributes, number, Dialect(_delimiter(lines), ord("#")), missing)
        name, *words = re.findall(r"[^\s,]+", re.split(r"[#{]", line)[0]) or [""]
        if name.lower() == "missing_value":
            missing += words
            continue
        # Any start of a keyword stands for it.
        features = [[feature for feature in _RSESLIB_FEATURES if feature.startswith(word.lower())] for word in words]
        if not features or any(len(found) != 1 for found in features):
            raise malformed(number, line, f"a name followed by some of {', '.join(_RSESLIB_FEATURES)}")
        attribute = Attribute(name, "numeric" if ["numeric"] in features else "nominal")
        if ["skip"] in features or ["text"] in features:
            attribute.role = "skipped"
        elif ["decision"] in features:
            attribute.role = "decision"
        attributes.append(attribute)
    raise cut_off(text, "its \\endheader line")


def read_lers_header(text: bytes) -> Header:
    above = []
    for number, line in header_lines(text, "!"):  # noqa: B007
        above.append(line.partition("!")[0])
        if "]" in above[-1]:
            break
    else:
        raise cut_off(text, "the ] that ends its names")
    found = _LERS_HEADER.fullmatch(" ".join(above))
    if found is None or not (names := found[2].split()):
        raise malformed(number, line, "the end of the names, in square brackets")
    roles = ["a"] * (len(names) - 1) + ["d"] if found[1] is None else re.findall("[adx]", found[1].lower())
    if len(roles) != len(names):
        raise malformed(number, line, f"the end of {counted(len(roles), 'name')}, one for each letter between < and >")
    attributes = [
        Attribute(name, role="decision" if role == "d" else "skipped" if role == "x" else "condition")
        for name, role in zip(names, roles, strict=True)
    ]
    return Header(attributes, number, Dialect(ord(BLANKS), ord("!"), wraps=True), missing=["*", "-"])


def _delimiter(rows: Iterator[tuple[int, str]]) -> int:
    return ord("," if "," in re.sub(QUOTED, "", next(rows, (0, ""))[1]).partition("#")[0] else BLANKS)
