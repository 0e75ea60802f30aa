"""OTSoft's a priori rankings: a square table in which 1 puts the row above the column."""

from otk.errors import OtkError, nearest
from otk.formats.source import Source
from otk.formats.tables import delimited
from otk.formats.tables.grid import Grid, Rows, escape, unescape
from otk.formats.tables.recognition import open_grid
from otk.model.data import Data
from otk.model.grammar import Grammar


def with_apriori(grammar: Grammar, source: Source) -> Grammar:
    """Return the grammar with the rankings in `source` added to its fixed rankings."""
    grid = open_grid(source)
    top = next((row for row in range(len(grid.rows)) if len(grid.cells(row)) > 1), None)
    if top is None:
        raise source.error("is no table of a priori rankings, with constraints along both sides.")
    lower = [constraint_at(grammar, grid, top, name) for name in grid.cells(top)[1:]]
    pairs = []
    for row in range(top + 1, len(grid.rows)):
        name, *cells = grid.cells(row)
        higher = constraint_at(grammar, grid, row, name)
        if len(cells) > len(lower) or set(cells) - {"", "0", "1"}:
            cause = f'the row of "{name}" may hold only a 1 under each constraint it outranks.'
            raise source.error(cause, grid.lines[row])
        pairs += [(higher, low) for low, cell in zip(lower, cells, strict=False) if cell == "1"]
    try:
        return grammar.with_a_priori(pairs)
    except OtkError as error:
        raise source.error(error.cause) from None


def constraint_at(grammar: Grammar, grid: Grid, row: int, cell: str) -> int:
    """Return the position of the constraint that a side file calls by abbreviation or name."""
    name, short = unescape(cell), _abbreviations(grammar)
    for names in (short, grammar.names):
        if name in names:
            return names.index(name)
    cause = f'no constraint is called "{name}"; the nearest are {nearest(name, short)}.'
    raise grid.source.error(cause, grid.lines[row])


def write(content: Grammar | Data) -> bytes:
    if not isinstance(content, Grammar):
        raise OtkError("a priori rankings come from a grammar, and there are only data.")
    names, fixed = list(map(escape, _abbreviations(content))), set(content.fixed_rankings)
    rows: Rows = [["", *names]]
    for higher, name in enumerate(names):
        rows.append([name, *(1 if (higher, low) in fixed else "" for low in range(len(names)))])
    return delimited.write(rows, "\t")


def _abbreviations(grammar: Grammar) -> tuple[str, ...]:
    short = tuple(constraint.abbreviation for constraint in grammar.constraints)
    return short if len(set(short)) == len(short) else grammar.names
