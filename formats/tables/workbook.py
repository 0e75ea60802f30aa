"""Excel's .xlsx files, through openpyxl."""

import datetime
import io
import math
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from otk.errors import OtkError
from otk.formats.source import MAX_MARKS, OLD_OFFICE, Source
from otk.formats.tables.grid import SPOILED, Cell, Grid, Rows, unescape

SHEET = "Tableaux"  # the one that otk writes
MAX_UNPACKED = 250_000_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_LETTERS = 1_048_576, 16_384, 32_767
_STRICT = re.compile(rb"http://purl.oclc.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def read(source: Source) -> dict[str, Grid]:
    """Return by name the sheet that was asked for, or else all that are visible."""
    if source.raw.startswith(OLD_OFFICE):
        raise source.error("is an old or protected Office file; save the table as plain .xlsx.")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return _sheets(replace(source, raw=_checked(source)))
    except OtkError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file
        raise source.error(f"is a damaged workbook ({error}); save it again as .xlsx.") from None


def _checked(source: Source) -> bytes:
    """Return the workbook, with the usual names for the parts of a Strict Open XML one."""
    with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
        names = archive.namelist()
        if not any(name.startswith("xl/") for name in names):
            raise source.error("is a zip archive, but no Excel workbook; save the table as .xlsx.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise source.error(f"unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        if "xl/workbook.xml" not in names or not _STRICT.search(archive.read("xl/workbook.xml")):
            return source.raw
        with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
            for name in names:
                copy.writestr(name, _STRICT.sub(_TRANSITIONAL, archive.read(name)))
        return file.getvalue()


def _sheets(source: Source) -> dict[str, Grid]:
    from openpyxl import load_workbook

    book, wanted = load_workbook(io.BytesIO(source.raw), read_only=True), source.hints.sheet
    sheets = [sheet for sheet in book.worksheets if sheet.title == wanted]
    source.hints.met.update(sheet.title for sheet in sheets)
    sheets = sheets or [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return {sheet.title: Grid.of(source, _rows(source, sheet), None) for sheet in sheets}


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
        texts = list(map(_text, cells))
        for column in formulas:
            if cells[column].value is None and cells[column].data_type == "n":
                texts[column] = (
                    f"{SPOILED}cell {row[column].coordinate} is a formula with no saved result; "
                    "open the file in a spreadsheet program and save it, or put ' before a name."
                )
        yield line, texts


def _text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e" or isinstance(value, datetime.date | datetime.time):
        return (
            f"{SPOILED}the spreadsheet has turned cell {cell.coordinate} into {value}; type it "
            "again, with ' in front if it is a name."
        )
    return "" if value is None else str(value)


def write(sheets: Mapping[str, Rows]) -> bytes:
    """Return a workbook with these sheets. Text must have passed through `grid.escape`."""
    from lxml.etree import LxmlError
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    for rows in sheets.values():
        if len(rows) > _EXCEL_ROWS or max(map(len, rows), default=0) > _EXCEL_COLUMNS:
            raise OtkError("the table is larger than an Excel sheet; save it as .csv.")
        for name in {cell for row in rows for cell in row if isinstance(cell, str)}:
            if len(name) > _EXCEL_LETTERS or ILLEGAL_CHARACTERS_RE.search(name):
                raise OtkError(f"an Excel cell cannot hold {name[:60]!r}; save it as .csv.")
    book, file = Workbook(write_only=True), io.BytesIO()
    try:
        for title, rows in sheets.items():
            sheet = book.create_sheet(re.sub(r"[][:*?/\\]", " ", title)[:31])  # Excel's rules
            for n, column in enumerate(zip_longest(*rows[:100]), 1):
                letters = max(len(cell) if isinstance(cell, str) else 0 for cell in column)
                sheet.column_dimensions[get_column_letter(n)].width = min(max(letters + 2, 9), 60)
            for row in rows:
                sheet.append([cell if type(cell) is int else _stored(sheet, cell) for cell in row])
        book.save(file)
    except (OSError, LxmlError) as error:  # openpyxl drafts each sheet in a temporary file
        for sheet in book.worksheets:
            with suppress(Exception):
                sheet.close()
        cause = f"cannot be written: there is no room for its draft in {tempfile.gettempdir()}."
        raise OtkError(cause) from error
    return file.getvalue()


def _stored(sheet: Any, value: Cell) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, float):
        cell = WriteOnlyCell(sheet, repr(float(value)))  # openpyxl would round it to 16 digits
        cell.data_type = "n" if math.isfinite(value) else "s"
    elif isinstance(value, str) and value.startswith(("'", "#")):
        # A workbook keeps a guarding apostrophe as a style, where it does not show.
        guard = unescape(value) == value[1:] == unescape(value[1:]) and not value.endswith("'")
        bare = value[1:] if guard else value
        cell = WriteOnlyCell(sheet, bare)
        cell.data_type, cell.quotePrefix = "s", True
    else:
        return None if value == "" else value
    return cell
