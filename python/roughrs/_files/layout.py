"""How delimited text is laid out: from the options where they say, else from its first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from roughrs._files.header import count_title_rows, weigh
from roughrs._files.sample import Row, first_lines, guess_decimal, guess_delimiter, split_rows, usual_length
from roughrs._files.source import ReadOptions
from roughrs._table.limits import check_sides
from roughrs._words import counted, listed

_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[,;\t ]*\n', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal: str
    skip: int
    """Lines above the first row of values."""
    width: int
    names: list[str] | None
    """One for each column, which is empty where the header has none."""
    header_text: str


def find_layout(text: bytes, options: ReadOptions, notes: list[str]) -> Layout:
    hint = _EXCEL_HINT.match(text)
    skip = max(int(options.skip_rows or 0), int(hint is not None))
    lines = first_lines(text, skip)
    if not "".join(lines).strip(" \t\n,;|"):
        raise _empty(options)
    # Rows to predict may have a single column.
    is_one_name = options.expects_header and re.fullmatch(r"\w+", lines[0].strip())
    delimiter = options.delimiter or (hint[1].decode() if hint else "," if is_one_name else guess_delimiter(lines))
    rows = split_rows(lines, delimiter, skip)
    if not rows:
        raise _empty(options)
    check_sides(1, usual_length(rows)[0])
    if options.skip_rows is None and (titles := count_title_rows(rows)):
        rows = rows[titles:]
        notes.append(
            f"Skipped {counted(rows[0].lines.start, 'line')} above the table. If that is wrong, give `skip_rows`."
        )
    has_header = (options.expects_header or _guess_header(rows, notes)) if options.header is None else options.header
    first, body = rows[0], rows[has_header:]
    length = usual_length(body)[0]
    width = max((row.extent for row in body if len(row.cells) == length), default=0)
    names = _names(first, body, width) if has_header else None
    return Layout(
        delimiter=delimiter,
        decimal=options.decimal or guess_decimal(body, delimiter, notes),
        skip=first.lines.stop if has_header else first.lines.start,
        width=width if names is None else len(names),
        names=names,
        header_text="".join(lines[i - skip] for i in first.lines) if has_header else "",
    )


def _empty(options: ReadOptions) -> ValueError:
    if options.skip_rows:
        return ValueError(
            f"the file has nothing below its first {counted(options.skip_rows, 'line')}; lower `skip_rows`"
        )
    return ValueError("the file is empty; check how it was saved")


def _guess_header(rows: Sequence[Row], notes: list[str]) -> bool:
    first, evidence = rows[0], weigh(rows[0], rows[1:])
    line = f"line {first.lines.start + 1} ({listed(first.cells, 3)})"
    if not evidence.is_header:
        notes.append(f"Took {line} for values, so the columns are numbered. If it holds names, give `header=True`.")
    elif evidence.names <= 3 * evidence.values:
        notes.append(f"Took {line} for the names of the columns. If it holds values, give `header=False`.")
    return evidence.is_header


def _names(header: Row, body: Sequence[Row], width: int) -> list[str]:
    names = header.cells[: max(header.extent, width)]
    if len(names) >= width:
        # NumPy writes its header as a comment.
        return [names[0].removeprefix("# "), *names[1:]]
    # R gives no name to the column of row names.
    row_names = [row.cells[0] for row in body if row.cells != header.cells]
    if len(names) == width - 1 and len(set(row_names)) == len(row_names):
        return ["", *names]
    raise ValueError(
        f"line {header.lines.start + 1} has {counted(len(names), 'name')}, but the rows below have {width} cells. "
        "Give each column a name, or give `skip_rows` if that line is no part of the table"
    )
