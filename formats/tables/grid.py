"""A table as rows of cells, whatever file it came from, and names kept intact in cells."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from otk.formats.source import Source
from otk.spreadsheets import as_text, from_text

Cell = str | float
Rows = list[list[Cell]]  # a table to write: names as text, and everything else as numbers


@dataclass(frozen=True)
class Grid:
    """The `rows` that are not empty, with their `lines` in the file. Cells may be padded."""

    source: Source
    rows: list[list[str]]
    lines: list[int]
    separator: str | None  # None in a workbook

    @classmethod
    def of(
        cls, source: Source, numbered: Iterable[tuple[int, list[str]]], separator: str | None
    ) -> Self:
        rows, lines = [], []
        for line, row in numbered:
            if "".join(row).strip():
                rows.append(row)
                lines.append(line)
        margin = 0
        while rows and not any("".join(row[margin : margin + 1]).strip() for row in rows):
            margin += 1
        return cls(source, [row[margin:] for row in rows] if margin else rows, lines, separator)

    def cells(self, row: int, width: int = 0) -> list[str]:
        """Return a row without padding, and with empty cells at its end only up to `width`."""
        cells = [cell.strip() for cell in self.rows[row]]
        while cells and not cells[-1]:
            cells.pop()
        return cells + [""] * (width - len(cells))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some would take half of a large table's time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def escape(name: str) -> str:
    """Return a cell that is no formula, and that keeps its name though padding is trimmed."""
    return f"'{name}'" if _would_be_trimmed(name) else as_text(name)


def unescape(cell: str) -> str:
    if not cell.startswith("'"):
        return cell
    if len(cell) > 1 and cell.endswith("'") and _would_be_trimmed(cell[1:-1]):
        return cell[1:-1]
    return from_text(cell)


def _would_be_trimmed(name: str) -> bool:
    core = name.strip("'")
    return not core or core != core.strip()
