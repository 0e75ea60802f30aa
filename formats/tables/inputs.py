"""How common each input is: rows of an input and its frequency."""

from otk.formats.source import Source
from otk.formats.tables import numbers
from otk.formats.tables.grid import unescape
from otk.formats.tables.recognition import open_grid
from otk.learning.hearing import InputFrequencies
from otk.model import titles
from otk.model.letters import bare_input

_LAYOUT = "give two columns, an input and its frequency."


def read(source: Source) -> InputFrequencies:
    """A header may be left out."""
    grid = open_grid(source)
    rows, lines = [grid.cells(row) for row in range(len(grid.rows))], grid.lines
    for cells, line in zip(rows, lines, strict=True):
        if len(cells) != 2:
            raise source.error(f"this row does not have two cells; {_LAYOUT}", line)
    if rows and titles.role(rows[0][1]) in ("frequency", "tableau-frequency"):
        rows, lines = rows[1:], lines[1:]
    if not rows:
        raise source.error(f"has no frequencies; {_LAYOUT}")
    frequencies = numbers.parse(grid, {"frequency": [row[1] for row in rows]}, lines)["frequency"]
    found: dict[str, tuple[float, int]] = {}
    for (cell, _), frequency, line in zip(rows, frequencies.tolist(), lines, strict=True):
        if (input := bare_input(unescape(cell))) in found or frequency < 0:
            raise source.error(f'"{cell}" needs exactly one frequency, of 0 or more.', line)
        found[input] = frequency, line
    return InputFrequencies.of(source.name, found)
