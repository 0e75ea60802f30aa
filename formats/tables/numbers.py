"""Numbers as people type them: 2, 0.5, 0,5, 45%, 1e-3, and for violations **! too."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from otk.formats.tables.grid import Grid
from otk.model.grammar import Floats

_NUMBER = re.compile(r"([-+−–]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?) ?(%?)!?")
_STARS = re.compile(r"\*[*! ]*")
_THOUSANDS = re.compile(r"[-+−–]?[1-9]\d{0,2}([.,])\d{3}")
_PLAIN = str.maketrans(",−–", ".--")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_mark(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _STARS.fullmatch(cell))


def parse(
    grid: Grid,
    columns: Mapping[str, Sequence[str]],
    lines: Sequence[int],
    counts: str | None = None,
) -> dict[str, Floats]:
    """Turn columns of cells into numbers; an empty cell is 0. The keys name columns in messages.

    The column `counts` holds frequencies, where a star would mean ungrammatical, not 1.
    """
    distinct = {title: set(cells) for title, cells in columns.items()}
    everything = set[str]().union(*distinct.values())
    points = _decimal_points(map(str.strip, everything), grid.separator)
    values = {cell: _value(cell.strip(), points) for cell in everything}
    for title, cells in columns.items():
        bad = {c for c in distinct[title] if values[c] is None or (title == counts and "*" in c)}
        if bad:
            row = next(row for row, cell in enumerate(cells) if cell in bad)
            raise grid.source.error(_complaint(cells[row].strip(), title), lines[row])
    return {
        title: np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))
        for title, cells in columns.items()
    }


def _decimal_points(cells: Iterable[str], separator: str | None) -> set[str]:
    """Return the signs that surely mark decimals in this file, and not thousands as in 1,500."""
    sure = [cell for cell in cells if is_number(cell) and not _THOUSANDS.fullmatch(cell)]
    seen = {point for point in ".," if any(point in cell for cell in sure)}
    if separator is None:
        return {"."}  # a workbook stores its numbers with a point
    if not seen and separator != ";":
        return {"."}
    return seen if len(seen) == 1 else set()


def _value(cell: str, points: set[str]) -> float | None:
    if not cell or _STARS.fullmatch(cell):
        return cell.count("*")
    number, grouped = _NUMBER.fullmatch(cell), _THOUSANDS.fullmatch(cell)
    if not number or (grouped and grouped[1] not in points):
        return None
    value = float(number[1].translate(_PLAIN)) / (100 if number[2] else 1)
    return value if math.isfinite(value) else None


def _complaint(cell: str, title: str) -> str:
    if grouped := _THOUSANDS.fullmatch(cell):
        whole = cell.replace(grouped[1], "")
        return f'"{cell}" under {title} could be {whole} or a fraction; write {whole} or {cell}0.'
    return f'"{cell[:60]}" under {title} is not a number; write one, or leave the cell empty for 0.'


def plain_rows(table: Floats) -> list[list[float]]:
    """Return the rows with whole numbers as integers, which are written without a point."""
    whole = (table % 1 == 0) & (abs(table) < 1e15)
    cells = table.astype(object)
    cells[whole] = table[whole].astype(np.int64)
    rows: list[list[float]] = cells.tolist()
    return rows
