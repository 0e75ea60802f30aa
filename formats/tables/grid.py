"""A table as rows of cells, whatever file it came from, and names kept intact in cells."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from otk.formats.source import Source, as_name
from otk.spreadsheets import as_text, from_text

Cell = str | float
Rows = list[list[Cell]]  # a table to write: names as text, and everything else as numbers

SPOILED = "\0"  # begins a workbook's cell that holds no value, but says why
ROW_LABEL = re.compile(r"(?i)((grand |sub-?)?(totals?|sums?)|means?|averages?|weights?) ?[:=]?")
HANDS = "☞☛👉\uf046"  # the last is the hand in the font Wingdings
POINTERS = HANDS + "→⇒"  # which may stand before a winner
_TABLEAU = re.compile(r" \[tableau [0-9]+\]\Z")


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
            if any(map(str.strip, row)):
                rows.append(row if separator else list(map(as_name, row)))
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
    """Return a cell that is no formula, and that is read back as just this name."""
    return f"'{name}'" if _needs_guarding(name) else as_text(name)


def numbered(cell: str, tableau: int) -> str:
    """Set a form apart from its namesakes, for programs that would merge them."""
    return f"{cell} [tableau {tableau + 1}]"


def unescape(cell: str) -> str:
    if cell[-1:] == "]":
        cell = _TABLEAU.sub("", cell)
    if cell[:1] != "'":
        return cell
    if len(cell) > 1 and cell.endswith("'") and _needs_guarding(cell[1:-1]):
        return cell[1:-1]
    return from_text(cell)


def _needs_guarding(name: str) -> bool:
    core = name.strip("'")
    if not core or core != core.strip() or core[0] == core[-1] == '"' or core[0] in POINTERS:
        return True
    return bool(ROW_LABEL.fullmatch(core) or _TABLEAU.search(core))
