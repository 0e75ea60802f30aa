"""Tableaux as plain text, which reads the same on a terminal and in a file."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells

from otk.formats.render.table import Block, Cell, CellColumn, Rule
from otk.notation import symbols

UNLIMITED = 10_000
_LINES = {Rule.NONE: "", Rule.DASHED: "┆", Rule.SOLID: "│", Rule.DOUBLE: "║"}
_CROSSINGS = {Rule.NONE: "", Rule.DASHED: "┼", Rule.SOLID: "┼", Rule.DOUBLE: "╫"}
_SHADE = "░"
_LEAST_FOR_NAME = 20  # the room that a long name on a stair gets before it is wrapped


def render(tables: Sequence[Block], width: int = UNLIMITED) -> str:
    """Return the tables in lines of at most `width` characters."""
    blocks = []
    for table in tables:
        for panel in table.panels(lambda part: _Grid(part, width).fits()):
            blocks.append("\n".join(line.rstrip() for line in _Grid(panel, width).lines()))
    return "\n\n".join(blocks)


def encode(tables: Sequence[Block]) -> bytes:
    return f"{render(tables)}\n".encode()


def wrap_form(form: str, width: int) -> list[str]:
    parts = [form] if cell_len(form) <= width else re.split(" (?=→ )", form, maxsplit=1)
    return [line for part in parts for line in wrap(part, width)]


def wrap(text: str, width: int) -> list[str]:
    """Break `text` into lines, at spaces if it can, measured as a terminal does."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, max(width, 2)) or [""]
    return lines


class _Grid:
    """One panel. If it is turned, the names stand on a staircase above narrow columns."""

    def __init__(self, table: Block, room: int) -> None:
        self.table, self.room = table, room
        self.widths = [self._width(column) for column in table.columns]
        self.starts = [0]
        for column, width in zip(table.columns, self.widths, strict=True):
            self.starts.append(self.starts[-1] + width + len(_LINES[column.rule]))
        self.stairs = [
            (start + (width - 1) // 2, symbols(column.title))
            for column, start, width in zip(table.columns, self.starts, self.widths, strict=False)
            if table.turns(column)
        ]

    def _width(self, column: CellColumn) -> int:
        texts = {cell.text for cell in column.distinct}
        if self.table.turns(column):
            return max(2, *(cell_len(text) for text in texts))
        longest = max(cell_len(symbols(text)) for text in (column.title, *texts))
        if column.align == "left" and self.table.turned:
            most = self.room * 2 // 5
            forms = map(symbols, (column.title, *texts))
            longest = max(cell_len(line) for form in forms for line in wrap_form(form, most))
        return longest + (1 if column.rule == Rule.NONE else 2)

    def fits(self) -> bool:
        ends = (x + min(cell_len(name), _LEAST_FOR_NAME) for x, name in self.stairs)
        return max([self.starts[-1], *ends]) <= self.room

    def lines(self) -> Iterator[str]:
        table = self.table
        if table.title:
            yield from wrap(symbols(table.title), self.room)
        stems = ""
        for x, name in self.stairs:
            for line in wrap(name, self.room - x):
                yield stems.ljust(x) + line
            stems = stems.ljust(x) + "┊"
        yield from self._row([Cell("┊" if table.turns(c) else c.title) for c in table.columns])
        rows = table.rows
        if table.weighted:
            yield from self._row(rows.pop(0))
        rules = zip(table.columns, self.widths, strict=True)
        yield "".join("─" * width + _CROSSINGS[column.rule] for column, width in rules)[:-1] + "┤"
        for row in rows:
            yield from self._row(row)
        for note in table.notes:
            yield from wrap(symbols(note), self.room)

    def _row(self, cells: Sequence[Cell]) -> Iterator[str]:
        parts = list(zip(self.table.columns, self.widths, cells, strict=True))
        texts = [
            wrap_form(symbols(cell.text), width - 2)
            if column.align == "left"
            else [symbols(cell.text)]
            for column, width, cell in parts
        ]
        for line in range(max(map(len, texts))):
            yield "".join(
                _padded("".join(text[line : line + 1]), width, column, cell) + _LINES[column.rule]
                for (column, width, cell), text in zip(parts, texts, strict=True)
            )


def _padded(text: str, width: int, column: CellColumn, cell: Cell) -> str:
    spare = width - cell_len(text)
    left = {"left": 1, "center": spare // 2, "right": spare - (column.rule != Rule.NONE)}
    fill = _SHADE if cell.shaded else " "
    return fill * left[column.align] + text + fill * (spare - left[column.align])
