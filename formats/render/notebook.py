"""How grammars, data and results look in Jupyter."""

from collections.abc import Iterable, Iterator

from otk.errors import OtkError
from otk.formats.render.derivations import derivations
from otk.formats.render.documents import block
from otk.formats.render.drawing import Drawing, Style, tableaux
from otk.formats.render.layout import can_be_stars, letter, written
from otk.formats.render.table import Block, Cell, CellColumn, Piece, Rule, pages
from otk.model.data import Data
from otk.model.grammar import Grammar, Tableau
from otk.results import Column, Presentable, Table, is_detail
from otk.serial.steps import SerialGrammar

MOST_ROWS = 30
MOST_TABLEAUX = 3


def to_html(thing: object) -> str:
    """Return a piece of HTML that shows a grammar, tableaux, data, or any result."""
    from otk.formats.render import html

    return html.fragment(_pieces(thing))


def _pieces(thing: object) -> Iterable[Piece]:
    match thing:
        case Drawing():
            return pages(thing.tables)
        case SerialGrammar():
            return _serial(thing)
        case Grammar():
            return _grammar(thing)
        case Tableau():
            return pages([_tableau(thing)])
        case Data():
            return map(_data, thing.columns)
        case Presentable():
            parts = (p for p in thing.parts() if not is_detail(p))
            return [part if isinstance(part, str) else block(part, MOST_ROWS) for part in parts]
    raise OtkError(f"cannot show this {type(thing).__name__}; give a grammar, data or a result.")


def _values(grammar: Grammar) -> Block:
    titles = Column("Constraint"), Column("Value", "z.3f")
    return block(Table("values", repr(grammar)[1:-1], titles, grammar.values.items()), MOST_ROWS)


def _serial(grammar: SerialGrammar) -> Iterator[Piece]:
    yield _values(grammar)
    first, *others = grammar.derivations.starts
    try:
        yield from pages(derivations(grammar.derivations, grammar.data, Style((first,))).tables)
    except OtkError as error:  # a derivation that does not end must not hide the grammar
        yield f"No derivation is shown: {error}"
    if others:
        yield f"{len(others):,} of {len(others) + 1:,} derivations left out; otk.draw shows any."


def _grammar(grammar: Grammar) -> Iterator[Piece]:
    yield _values(grammar)
    first = Style(input=tuple(dict.fromkeys(t.input for t in grammar.tableaux[:MOST_TABLEAUX])))
    try:
        drawn: list[Block] = list(tableaux(grammar, grammar.data, first).tables[:MOST_TABLEAUX])
    except OtkError as error:  # data that do not fit must not hide the grammar
        yield f"The tableaux are shown without winners: {error}"
        drawn = list(map(_tableau, grammar.tableaux[:MOST_TABLEAUX]))
    yield from pages(drawn)
    if more := len(grammar.tableaux) - len(drawn):
        yield f"{more:,} of {len(grammar.tableaux):,} tableaux left out; otk.draw shows any."


def _tableau(tableau: Tableau) -> Block:
    """Alone it has no winner, and it has names for its columns only if it came from a grammar."""
    forms, marks = tableau.candidates[:MOST_ROWS], tableau.marks[:MOST_ROWS]
    names = tableau.constraints or [str(k + 1) for k in range(marks.shape[1])]
    starred = can_be_stars(marks)
    cells = [[Cell(written(number, starred)) for number in own] for own in marks.T]
    columns = [
        CellColumn("", [Cell(f"{letter(row)}.") for row in range(len(forms))], "right", Rule.NONE),
        CellColumn(tableau.input, [*map(Cell, forms)], "left", Rule.DOUBLE),
        *map(CellColumn, names, cells),
    ]
    left = len(tableau.candidates) - len(forms)
    return Block(columns, [f"{left:,} of {left + len(forms):,} candidates left out."] * (left > 0))


def _data(data: Data) -> Block:
    overt = all(datum.input is None for datum in data.rows)
    titles = [Column("Input"), Column("Output"), Column("Frequency", ",.10g")][overt:]
    rows = ((datum.input, datum.output, datum.weight)[overt:] for datum in data.rows)
    return block(Table("data", data.label, titles, rows), MOST_ROWS)
