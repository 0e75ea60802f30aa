"""Numbers as people type them: 2, 0.5, 0,5, 45%, 1e-3, and for violations **! too."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from otk.formats.hints import Decimal
from otk.formats.tables.grid import HANDS, POINTERS, SPOILED, Grid
from otk.model.grammar import Floats

_NUMBER = re.compile(r"([-+−–]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?) ?(%?)!?")
_STARS = re.compile(r"\*[*! ]*")
_THOUSANDS = re.compile(r"[-+−–]?[1-9]\d{0,2}([.,])\d{3}")
_PLAIN = str.maketrans(",−–", ".--")
_SIGNS: dict[str, str] = {Decimal.POINT: ".", Decimal.COMMA: ","}
DASHES = set("-–—−")
_WINS = {*POINTERS, "->", ">", "✓", "✔", "√", "x", "true", "yes", "y", "w", "winner"}
_LOSES = DASHES | {"", "0", "false", "no", "n", "l", "loser"}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_mark(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _STARS.fullmatch(cell))


def meanings(grid: Grid, cells: Collection[str]) -> dict[str, float | None]:
    """Return the number in each of a table's cells, if there is one. An empty cell is 0."""
    said = grid.source.hints.decimal
    points = {_SIGNS[said]} if said else _decimal_points(map(str.strip, cells), grid.separator)
    return {cell: _value(cell.strip(), points, bool(said)) for cell in cells}


def winners(cells: Collection[str]) -> dict[str, float]:
    """Return 1 or 0 for signs such as ☞ or FALSE, if the column has just one sign for winners."""
    signs = {cell: cell.strip().lower().rstrip("\ufe0e\ufe0f") for cell in cells}
    if len(set(signs.values()) - _LOSES) != 1:
        return dict.fromkeys((cell for cell in cells if signs[cell] in _LOSES), 0)
    return {cell: sign in _WINS for cell, sign in signs.items() if sign in _WINS | _LOSES}


def marks_winners(cells: Collection[str]) -> bool:
    """Whether cells, none of them empty, can mean nothing else."""
    signs = {cell.lower() for cell in cells}
    return signs == {"w", "l"} or (bool(signs) and signs <= {*HANDS, "winner", "loser"})


def maybe_thousands(grid: Grid, cells: Collection[str]) -> list[str]:
    """Return cells such as 1.200 that stand among large whole numbers and no sure fraction."""
    pointed = [cell for cell in cells if "." in cell]
    large = any(len(cell) > 1 and cell.isdigit() for cell in cells)
    unsure = large and grid.separator and not grid.source.hints.decimal
    return pointed if unsure and all(map(_THOUSANDS.fullmatch, pointed)) else []


def frequencies(
    grid: Grid, cells: Collection[str], values: Mapping[str, float | None]
) -> dict[str, float | None]:
    """Return what cells with these `values` mean as frequencies, or None where that is unsure."""
    found = {cell: None if "*" in cell else values[cell] for cell in cells}  # ungrammatical, not 1
    return found | winners(cells) | dict.fromkeys(maybe_thousands(grid, cells))


def parse(
    grid: Grid, columns: Mapping[str, Sequence[str]], lines: Sequence[int]
) -> dict[str, Floats]:
    """Turn columns of cells into numbers. The keys name the columns in messages."""
    values = meanings(grid, set[str]().union(*columns.values()))
    for title, cells in columns.items():
        for cell, line in zip(cells, lines, strict=True):
            if values[cell] is None:
                raise grid.source.error(f"{complaint(cell.strip(), title)}.", line)
    return {title: np.array([values[c] for c in cells], float) for title, cells in columns.items()}


def refuse_spoiled(grid: Grid, cells: Sequence[str], lines: Sequence[int]) -> None:
    if grid.separator is None and SPOILED in "".join(cells):
        row = next(row for row, cell in enumerate(cells) if SPOILED in cell)
        raise grid.source.error(cells[row].removeprefix(SPOILED), lines[row])


def _decimal_points(cells: Iterable[str], separator: str | None) -> set[str]:
    """Return the signs that surely mark decimals in this file, and not thousands as in 1,500."""
    sure = [cell for cell in cells if is_number(cell) and not _THOUSANDS.fullmatch(cell)]
    seen = {point for point in ".," if any(point in cell for cell in sure)}
    if separator is None:
        return {"."}  # a workbook stores its numbers with a point
    if not seen and separator != ";":
        return {"."}
    return seen if len(seen) == 1 else set()


def _value(cell: str, points: set[str], said: bool) -> float | None:
    if not cell or cell in DASHES or _STARS.fullmatch(cell):
        return cell.count("*")
    if said:  # the other sign then groups thousands
        cell = re.sub(rf"(?<=\d)[{'.' if ',' in points else ','}](?=\d{{3}}(?!\d))", "", cell)
    number, grouped = _NUMBER.fullmatch(cell), _THOUSANDS.fullmatch(cell)
    if not number or (grouped and grouped[1] not in points):
        return None
    value = float(number[1].translate(_PLAIN)) / (100 if number[2] else 1)
    return value if math.isfinite(value) else None


def complaint(cell: str, title: str) -> str:
    if cell.startswith(SPOILED):
        return cell[1:].removesuffix(".")
    if grouped := _THOUSANDS.fullmatch(cell):
        whole = cell.replace(grouped[1], "")
        own, other = ("point", "comma") if grouped[1] == "." else ("comma", "point")
        cause = f'"{cell}" under {title} could be {whole} or a fraction.'
        return f"{cause} Add --decimal {other} for {whole}, or else --decimal {own}"
    return f'"{cell[:60]}" under {title} is not a number; write one, or leave the cell empty for 0'


def plain_rows(table: Floats) -> list[list[float]]:
    """Return the rows with whole numbers as integers, which are written without a point."""
    whole = (table % 1 == 0) & (abs(table) < 1e15)
    cells = table.astype(object)
    cells[whole] = table[whole].astype(np.int64)
    rows: list[list[float]] = cells.tolist()
    return rows
