"""Excel's .xlsx files, through openpyxl."""

import datetime
import io
import logging
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from otk.errors import OtkError
from otk.formats.source import MAX_MARKS, OLD_OFFICE, Source
from otk.formats.tables.grid import Cell, Grid, Rows, unescape

MAX_UNPACKED = 250_000_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_LETTERS = 1_048_576, 16_384, 32_767


def read(source: Source) -> Grid:
    """Read the first visible sheet that has rows and columns."""
    if source.raw.startswith(OLD_OFFICE):
        raise source.error("is an old or protected Office file; save the table as plain .xlsx.")
    try:
        with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
            parts = archive.infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise source.error("is a zip archive, but no Excel workbook; save the table as .xlsx.")
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise source.error(f"unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return _first_table(source)
    except OtkError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file
        raise source.error(f"is a damaged workbook ({error}); save it again as .xlsx.") from None


def _first_table(source: Source) -> Grid:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(source.raw), read_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        grid = Grid.of(source, _rows(source, sheet), None)
        if any(len(grid.cells(row)) > 1 for row in range(len(grid.rows))):
            if len(sheets) > 1:
                logging.getLogger("otk").info(f'{source.name}: read the sheet "{sheet.title}".')
            return grid
    raise source.error("has no sheet with a table; a list of forms goes in a text file.")


def _rows(source: Source, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    from openpyxl import load_workbook

    sheet.reset_dimensions()  # some programs declare them wrongly
    results = None
    size = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        size += len(row) + 1
        if size > MAX_MARKS:
            raise source.error(f"has more than the limit of {MAX_MARKS:,} cells.", line)
        formulas = [column for column, cell in enumerate(row) if cell.data_type == "f"]
        cells = list(row)
        if formulas and results is None:
            # openpyxl gives either formulas or their results, so the results take a second pass.
            twin: Any = load_workbook(io.BytesIO(source.raw), read_only=True, data_only=True)
            computed = twin[sheet.title]
            computed.reset_dimensions()
            results = computed.iter_rows(min_row=line)
        if results is not None:
            cells = next(results)
        for column in formulas:
            if cells[column].value is None and cells[column].data_type == "n":
                raise source.error(
                    f"cell {row[column].coordinate} is a formula with no saved result; open the "
                    "file in a spreadsheet program and save it, or put ' before a name.",
                    line,
                )
        yield line, [_text(source, cell, line) for cell in cells]


def _text(source: Source, cell: Any, line: int) -> str:
    value = cell.value
    if cell.data_type == "e" or isinstance(value, datetime.date | datetime.time):
        raise source.error(
            f"the spreadsheet has turned cell {cell.coordinate} into {value}; type it again, "
            "with ' in front if it is a name.",
            line,
        )
    return "" if value is None else str(value)


def write(sheets: Mapping[str, Rows]) -> bytes:
    """Return a workbook with these sheets. Text must have passed through `grid.escape`."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for rows in sheets.values():
        if len(rows) > _EXCEL_ROWS or max(map(len, rows), default=0) > _EXCEL_COLUMNS:
            raise OtkError("the table is larger than an Excel sheet; save it as .csv.")
        for name in {cell for row in rows for cell in row if isinstance(cell, str)}:
            if len(name) > _EXCEL_LETTERS or ILLEGAL_CHARACTERS_RE.search(name):
                raise OtkError(f"an Excel cell cannot hold {name[:60]!r}; save it as .csv.")
    book, file = Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(re.sub(r"[][:*?/\\]", " ", title)[:31])  # Excel's rules
        for row in rows:
            sheet.append([cell if type(cell) is int else _stored(sheet, cell) for cell in row])
    book.save(file)
    return file.getvalue()


def _stored(sheet: Any, value: Cell) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, float):
        cell = WriteOnlyCell(sheet, repr(float(value)))  # openpyxl would round it to 16 digits
        cell.data_type = "n" if math.isfinite(value) else "s"
    elif isinstance(value, str) and value.startswith(("'", "#")):
        # A workbook keeps a guarding apostrophe as a style, where it does not show.
        bare = value[1:] if unescape(value) == value[1:] == unescape(value[1:]) else value
        cell = WriteOnlyCell(sheet, bare)
        cell.data_type, cell.quotePrefix = "s", True
    else:
        return None if value == "" else value
    return cell
