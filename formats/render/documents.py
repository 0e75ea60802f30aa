"""Saving tableaux and results: the file's extension chooses the writer."""

import importlib
import logging
import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path

from otk.errors import OtkError
from otk.files import PICTURES, TABLES, AnyPath, check_suffix, replacing
from otk.formats.render.table import Block, Cell, CellColumn, Piece, Rule, with_domination
from otk.formats.tables import delimited, workbook
from otk.formats.tables.grid import Rows
from otk.notation import symbols
from otk.results import ALL, Part, Presentable, Table, is_detail, tables_in
from otk.spreadsheets import as_text

RENDERERS = {".tex": "latex", ".docx": "word", ".html": "html", ".htm": "html", ".txt": "text"}
DRAWINGS = (*RENDERERS, *PICTURES)


def save(pieces: Sequence[Piece], path: AnyPath) -> None:
    check_suffix(path, DRAWINGS)
    suffix = Path(path).suffix.lower()
    renderer = importlib.import_module(f"{__package__}.{RENDERERS.get(suffix, 'picture')}")
    with replacing(path) as scratch:
        kind = [suffix[1:]] if suffix in PICTURES else []
        scratch.write_bytes(renderer.encode(pieces, *kind))


def write_table(result: Presentable, path: AnyPath, show: str | Iterable[str] = ()) -> None:
    """Save a result's tables as `.csv`, `.xlsx`, `.tex`, `.docx` or `.html`.

    `show` names the tables to save, or is "all". By default they are those that the command
    prints, in full; but a CSV file holds one table, by default the main one. Documents are for a
    paper, so they leave out advice on options, and print a small p as "< .001".
    """
    check_suffix(path, TABLES)
    if not isinstance(result, Presentable):
        raise OtkError("only a result has tables; to save a grammar or data, use otk.write.")
    suffix, names = Path(path).suffix.lower(), [show] if isinstance(show, str) else list(show)
    parts = result.for_paper() if suffix in RENDERERS else list(result.parts())
    if not names:
        parts = [part for part in parts if not is_detail(part)]
    elif ALL not in names:
        parts = list(tables_in(parts, names))
    parts += result.provisos()
    tables = tables_in(parts, [ALL])
    if suffix in RENDERERS:
        save(laid_out(parts), path)
        return
    if suffix == ".xlsx":
        content = workbook.write({t.name: _cells(t) for t in tables} | _summary(parts))
    else:
        rows = _cells(_only(tables, bool(names)))
        texts = [[str(c).upper() if isinstance(c, bool) else c for c in row] for row in rows]
        content = delimited.for_excel(delimited.write(texts, ","))
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def laid_out(parts: Iterable[Part]) -> list[Piece]:
    return [part if isinstance(part, str) else block(part) for part in parts]


def block(table: Table, most: int | None = None) -> Block:
    """Lay out the first rows of a table of results."""
    rows = table.shown(most)
    columns = [
        CellColumn(
            column.title,
            [
                Cell(row[c].replace("-", "−") if column.style else with_domination(row[c]))
                for row in rows
            ],
            "right" if column.style else "left",
            Rule.NONE,
        )
        for c, column in enumerate(table.columns)
    ]
    left = len(table.rows) - len(rows)
    notes = [f"{left:,} of {len(table.rows):,} rows left out."] if left else []
    return Block(columns, notes, title=table.title, plain=True)


def _only(tables: Sequence[Table], asked: bool) -> Table:
    if not tables or (asked and len(tables) > 1):
        raise OtkError(f"a CSV file holds one table, and there are {len(tables)}; save as .xlsx.")
    if others := [table.name for table in tables[1:]]:
        logging.getLogger("otk").info(
            f"A CSV file holds one table, here {tables[0].name}. For {' or '.join(others)}, "
            "name it with --show, or save as .xlsx."
        )
    return tables[0]


def _summary(parts: Sequence[Part]) -> dict[str, Rows]:
    lines = [line for part in parts if isinstance(part, str) for line in part.splitlines()]
    return {"in words": [[_cell(line)] for line in lines]} if lines else {}


def _cells(table: Table) -> Rows:
    titles = [column.title for column in table.columns]
    return [[_cell(cell) for cell in row] for row in (titles, *table.rows)]


def _cell(cell: object) -> str | int | float:
    """Numbers keep all their digits, yes and no are Excel's own, and text is never a formula."""
    if isinstance(cell, bool):
        return cell
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Real) and math.isfinite(cell):
        return float(cell)
    return "" if cell is None or cell != cell else as_text(symbols(str(cell)))
