"""The header of Weka's ARFF, and of KEEL's dialect of it."""

import re

from roughrs._files.declared import QUOTED, STRAY_LINES, Attribute, Header, cut_off, header_lines, malformed, unquoted
from roughrs._files.rows import BLANKS, Dialect

START = re.compile(STRAY_LINES + rb"(?:\s|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)

_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_KEEL_ROLES = re.compile(r"@(input|output)s?\b(.*)", re.IGNORECASE)
_VALUES = re.compile(rf"\{{((?:{QUOTED}|[^}}])*+)\}}\s*(?:%.*)?")
_ITEM = re.compile(rf"{QUOTED}|[^,\s][^,]*")
_WORD = re.compile(rf"{QUOTED}|[^\s%]+")
_JAVA_FIELDS = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "z": "%Z"},
}


def read_header(text: bytes) -> Header:
    attributes: list[Attribute] = []
    roles: dict[str, set[str]] = {}
    lines = header_lines(text, "%")
    for number, line in lines:
        if found := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(unquoted(found[1]), found[2], number, line))
        elif found := _KEEL_ROLES.fullmatch(line):
            names = roles[found[1].lower()] = set(_items(found[2]))
            if not names <= {attribute.name for attribute in attributes}:
                raise malformed(number, line, "a list of attributes declared above it")
        elif re.fullmatch(r"@data\s*(%.*)?", line, re.IGNORECASE):
            break
        elif not line.lower().startswith("@relation"):
            raise malformed(number, line, "@attribute with a name and a type, or @data")
    else:
        raise cut_off(text, "its @data line")

    for attribute in attributes:
        if attribute.name in roles.get("output", ()):
            attribute.role = "decision"
        elif len(roles) == 2 and attribute.name not in roles["input"]:
            attribute.role = "skipped"
    first_row = re.sub(QUOTED, "", next(lines, (0, ""))[1]).partition("%")[0].strip()
    delimiter = "," if "," in first_row or "{" in first_row or not re.search(r"\s", first_row) else BLANKS
    # A sparse row leaves out zeros, and Weka numbers a nominal attribute's values from 0.
    omitted = [item.values[0] if item.values else "0" if item.kind == "numeric" else "?" for item in attributes]
    return Header(attributes, number, Dialect(ord(delimiter), ord("%"), True, omitted), missing=["<null>"])


def _attribute(name: str, declaration: str, number: int, line: str) -> Attribute:
    if found := _VALUES.fullmatch(declaration):
        values = _items(found[1]) if "," in found[1] else list(map(unquoted, _WORD.findall(found[1])))
        return Attribute(name, "nominal", values=values)
    kind = re.split(r"[^a-z]", declaration.lower(), maxsplit=1)[0]
    if kind in ("numeric", "real", "integer"):
        return Attribute(name, "numeric")
    if kind == "string":
        return Attribute(name, "nominal")
    if kind != "date":
        raise malformed(number, line, "an attribute that is numeric, a string, a date or a list of values in braces")
    if pattern := _WORD.match(declaration[len(kind) :].strip()):
        return Attribute(name, "date", date_format=_strptime_format(unquoted(pattern[0])))
    return Attribute(name, "date")


def _items(text: str) -> list[str]:
    return [unquoted(item.strip()) for item in _ITEM.findall(text)]


def _strptime_format(java_pattern: str) -> str:
    def field(found: re.Match[str]) -> str:
        run = found[0]
        return run.strip("'") if run[0] == "'" else _JAVA_FIELDS.get(run) or _JAVA_FIELDS.get(run[0], run)

    return re.sub(r"'[^']*'|([A-Za-z])\1*", field, java_pattern.replace("%", "%%"))
