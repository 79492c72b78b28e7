"""Workbooks. A sheet is laid out as freely as a CSV, so it is read as one."""

import csv
import datetime
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughrs._files.delimited import DelimitedSource
from roughrs._files.packed import check_zip
from roughrs._files.source import ReadOptions, damaged
from roughrs._table.cells import Labels, objects
from roughrs._words import listed, quoted


class ExcelSource(DelimitedSource):
    is_typed = True

    def __init__(self, content: bytes, options: ReadOptions, notes: list[str]) -> None:
        with damaged("an Excel workbook"):
            if content.startswith(b"PK"):
                check_zip(content)
            name, others, self._cells = _open_sheet(content, options.sheet)
        if name is None:
            raise ValueError(f"`sheet` cannot be {quoted(options.sheet)}; the workbook has {listed(others, 20)}")
        if not self._cells:
            raise ValueError(f"the sheet {quoted(name)} is empty; name another as `sheet`: {listed(others, 20)}")
        if others and options.sheet is None:
            notes.append(f"Read the sheet {quoted(name)}. For another, give `sheet`: {listed(others)}.")
        decimal, text = options.decimal or ".", io.StringIO()
        rows = ([_spelled(cell, decimal) for cell in row] for row in self._cells)
        csv.writer(text, lineterminator="\n").writerows(rows)
        super().__init__(text.getvalue().encode(), replace(options, delimiter=",", decimal=decimal), notes)

    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        assert self.lines is not None
        rows = [self._cells[line - 1] for line in self.lines.tolist()]
        return [
            Labels(np.arange(self.rows), objects([_exact(row[self._places[i]]) for row in rows])) for i in positions
        ]


def _open_sheet(content: bytes, wanted: str | int | None) -> tuple[str | None, list[str], list[list[Any]]]:
    """Its name if there is such a sheet, the names of the others, and its cells."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        chosen = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    else:
        chosen = [name for name in names if name == str(wanted)]
        chosen = chosen or [name for i, name in enumerate(names, 1) if str(i) == str(wanted)]
    if not chosen:
        return None, names, []
    for name in chosen:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        if sheet.width > 1 and sheet.height > 1:
            break
    cells = sheet.to_python(skip_empty_area=False) if sheet.start is not None else []
    # A cell merged down a column shows its value beside every row, but holds it only in the first.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in cells[top + 1 : bottom + 1] if left == right and cells and left < len(cells[0]) else ():
            row[left] = cells[top][left] if any(cell != "" for cell in row) else ""
    margin = 0 if sheet.start is None else sheet.start[1]
    return name, [other for other in names if other != name], [row[margin:] for row in cells] if margin else cells


def _exact(cell: Any) -> Any:
    """A workbook has only floats, but shows whole ones as integers."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


def _spelled(cell: Any, decimal: str) -> Any:
    if type(cell) is str:
        # A row to a line, so that messages count as the sheet does.
        return cell.replace("\r", "").replace("\n", " ").replace("\0", "")
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    return repr(_exact(cell)).replace(".", decimal) if type(cell) is float else cell
