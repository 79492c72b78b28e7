"""Saving some of a file's columns, with the values that the file has."""

import csv
import datetime
import io
import math
import os
import re
import secrets
import shutil
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from roughrs._extras import require
from roughrs._files.parquet import ParquetSource
from roughrs._files.source import FileSource
from roughrs._table.cells import Array, Labels, objects
from roughrs._table.spelling import is_no_number
from roughrs._words import listed, quoted

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_SHEET_DIGITS = 15
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30}|(?=\.[0-9]))(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?")
_FORMULA = re.compile(r"\s*(?:[=@].|[-+].*[(!|])", re.DOTALL)
_ROWS_AT_A_TIME = 10_000


@dataclass(frozen=True)
class _Selection:
    source: FileSource
    positions: Sequence[int]
    names: Sequence[str]
    nominal: Sequence[bool]
    notes: list[str]

    def typed(self) -> Iterator[Labels]:
        """A format of text does not tell numbers from names, so its columns of plain numbers become numbers."""
        for column, is_nominal in zip(self.source.as_saved(self.positions), self.nominal, strict=True):
            if self.source.is_typed:
                yield column
                continue
            texts = column.labels.tolist()
            numbers = [_number(text.strip(), self.source.decimal or ".") for text in texts]
            fit = all(number is not None or is_no_number(text) for number, text in zip(numbers, texts, strict=True))
            yield Labels(column.codes, objects(numbers if fit and not is_nominal else [text or None for text in texts]))


def check_destination(path: str, read_from: str | int) -> None:
    """`read_from` is the input's path or descriptor."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in _WRITERS:
        raise ValueError(f"`output` must end in one of {', '.join(_WRITERS)}, which {quoted(path)} does not")
    if target.suffix.lower() == ".parquet":
        require("pyarrow.parquet", "parquet", "Writing Parquet")
    if not Path(os.path.realpath(target)).parent.is_dir():
        raise ValueError(f"`output` is in a folder that does not exist, {quoted(str(target.parent))}; make it first")
    if target.exists() and not target.is_file():
        raise ValueError(f"`output` is {quoted(path)}, which is a folder or a device; name a file")
    if target.exists() and os.path.samestat(target.stat(), os.stat(read_from)):
        raise ValueError(f"`output` is {quoted(path)}, the file that is being read; name another")


def write_columns(source: FileSource, names: Sequence[Hashable], nominal: Collection[Hashable], path: str) -> list[str]:
    """Writes every row, to a `path` that has passed `check_destination`. Returns notes."""
    position_of, target = {name: i for i, name in enumerate(source.names)}, Path(path).expanduser()
    # Bare numbers would not be known for a header.
    titles = [name if isinstance(name, str) else f"column {name!r}" for name in names]
    selection = _Selection(source, [position_of[name] for name in names], titles, [n in nominal for n in names], [])
    with replacing(Path(os.path.realpath(target))) as file:
        _WRITERS[target.suffix.lower()](selection, file)
    return selection.notes


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `target` only once it is whole."""
    draft = target.with_name(f".roughrs-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        draft.unlink(missing_ok=True)


def _number(text: str, decimal: str) -> int | float | None:
    """Only if nothing is lost by it: 007 is a code, and a float holds at most 17 digits."""
    found = _NUMBER.fullmatch(text if decimal == "." else text.translate(str.maketrans(",.", ".,")))
    if found is None:
        return None
    if not (found[1] or found[2]):
        return int(text) if abs(int(text)) < 2**63 else None
    number = float(found[0])
    return number if math.isfinite(number) and (abs(number) < 2**53 or found[2]) else None


def _rows(columns: Sequence[Labels]) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(columns[0].codes), _ROWS_AT_A_TIME):
        batch = (column.labels[column.codes[start : start + _ROWS_AT_A_TIME]].tolist() for column in columns)
        yield from zip(*batch, strict=True)


def _write_text(selection: _Selection, file: IO[bytes], delimiter: str) -> None:
    columns = selection.source.as_saved(selection.positions)
    texts = [[cell for cell in column.labels.tolist() if type(cell) is str] for column in columns]
    texts = [[name, *cells] for name, cells in zip(selection.names, texts, strict=True)]
    if risky := [cells[0] for cells in texts if any(map(_FORMULA.match, cells))]:
        selection.notes.append(
            f"A spreadsheet would run some text in {listed(risky)} as a formula. To open it in one, write .xlsx."
        )
    if delimiter == "," and selection.source.decimal == "," and not selection.source.is_typed:
        delimiter = ";"
    # Without a byte-order mark, Excel garbles other letters.
    encoding = "utf-8" if all("".join(cells).isascii() for cells in texts) else "utf-8-sig"
    stream = io.TextIOWrapper(file, encoding, newline="")
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(selection.names)
    writer.writerows(_rows(columns))
    stream.detach()


def _write_parquet(selection: _Selection, file: IO[bytes]) -> None:
    arrow, parquet = (require(module, "parquet", "Writing Parquet") for module in ("pyarrow", "pyarrow.parquet"))
    if isinstance(selection.source, ParquetSource):
        columns = [selection.source.arrow.column(i) for i in selection.positions]
    else:
        columns = [arrow.array(_of_one_type(column.labels)).take(column.codes) for column in selection.typed()]
    parquet.write_table(arrow.table(columns, names=selection.names), file)


def _of_one_type(labels: Array) -> list[Any]:
    cells = [None if cell == "" else cell for cell in labels.tolist()]
    types = set(map(type, cells)) - {type(None)}
    if types == {datetime.date, datetime.datetime}:
        return [
            datetime.datetime.combine(cell, datetime.time()) if type(cell) is datetime.date else cell for cell in cells
        ]
    if len(types) < 2 or (types == {int, float} and all(abs(cell) < 2**53 for cell in cells if type(cell) is int)):
        return cells
    return [None if cell is None else str(cell) for cell in cells]


def _write_workbook(selection: _Selection, file: IO[bytes]) -> None:
    import xlsxwriter

    rows, width = selection.source.rows, len(selection.names)
    if rows >= _SHEET_ROWS or width > _SHEET_COLUMNS:
        raise ValueError(f"a sheet cannot hold {rows:,} rows of {width:,} cells; give a .csv or .parquet `output`")
    columns = [Labels(column.codes, objects(list(map(_for_a_sheet, column.labels)))) for column in selection.typed()]
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        days, moments = (book.add_format({"num_format": f"yyyy-mm-dd{time}"}) for time in ("", " hh:mm:ss"))
        formats = {datetime.date: days, datetime.datetime: moments}
        # By itself, `write` would make formulas and links of some text.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, list(map(_for_a_sheet, selection.names)))
        for row, cells in enumerate(_rows(columns), 1):
            for place, cell in enumerate(cells):
                sheet.write(row, place, cell, formats.get(type(cell)))
    file.write(content.getbuffer())


class _WholeFloat(float):
    """XlsxWriter asks for 16 digits, one short of what a float can need."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def _for_a_sheet(cell: Any) -> Any:
    """What a sheet would round, or cannot hold, goes in as text."""
    if cell is None or cell == "" or cell != cell:
        return None
    if isinstance(cell, int | Decimal) and len(Decimal(cell).as_tuple().digits) <= _SHEET_DIGITS:
        return cell
    if isinstance(cell, float) and math.isfinite(cell):
        return _WholeFloat(cell)
    if isinstance(cell, datetime.date) and cell.year > 1900 and getattr(cell, "tzinfo", None) is None:
        if type(cell) is datetime.date:
            return cell
        if (moment := datetime.datetime(*cell.timetuple()[:6])) == cell:
            return moment
    if len(text := str(cell)) > _CELL_CHARACTERS:
        raise ValueError(f"a sheet cannot hold a text as long as {quoted(text)}; give a .csv or .parquet `output`")
    return text


_WRITERS: dict[str, Callable[[_Selection, IO[bytes]], None]] = {
    ".csv": lambda selection, file: _write_text(selection, file, ","),
    ".tsv": lambda selection, file: _write_text(selection, file, "\t"),
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
}
