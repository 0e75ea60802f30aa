"""How grammars, data and results look in Jupyter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from numbers import Real
from typing import Any

from otk.errors import OtkError
from otk.formats.render.drawing import Drawing, draw
from otk.formats.render.layout import count, figures
from otk.formats.render.table import Cell, Column, Table, pages
from otk.learning.result import Result
from otk.model.data import Data
from otk.model.grammar import Grammar, Tableau
from otk.notation import symbols

MOST_ROWS = 100
MOST_TABLEAUX = 3

Part = str | Table  # a paragraph, or a table that is ready to draw


def to_html(thing: object) -> str:
    """Return a piece of HTML that shows a grammar, tableaux, data, or any result."""
    from otk.formats.render import html

    return html.fragment(_parts(thing))


def _parts(thing: object) -> Iterable[Part]:
    match thing:
        case Drawing():
            return pages(thing.tables)
        case Grammar():
            return _grammar(thing)
        case Tableau():  # alone, it has neither names for its constraints nor a winner
            header = [thing.input, *(str(k + 1) for k in range(thing.marks.shape[1]))]
            rows = zip(thing.candidates, thing.marks[:MOST_ROWS], strict=False)
            marks = [[form, *map(count, row)] for form, row in rows]
            return [_listing(header, marks, len(thing.candidates))]
        case Data():
            return [_data(column) for column in thing.columns]
        case Result():
            return _result(thing)
    if not hasattr(thing, "to_frame"):
        raise OtkError(
            f"cannot show this {type(thing).__name__}; give a grammar, data or a result."
        )
    frame = thing.to_frame()
    records = list(frame.head(MOST_ROWS).itertuples(index=False))
    return [_summary(thing), _listing([*map(str, frame.columns)], records, len(frame))]


def _grammar(grammar: Grammar) -> Iterator[Part]:
    yield _summary(grammar)
    yield _values(grammar)
    inputs = dict.fromkeys(tableau.input for tableau in grammar.tableaux[:MOST_TABLEAUX])
    try:
        drawing = draw(grammar, input=inputs)
    except OtkError as error:  # data that do not fit must not hide the grammar
        yield symbols(f"The data are not shown: {error}")
        drawing = draw(replace(grammar, data=None), input=inputs)
    tables = drawing.tables[:MOST_TABLEAUX]
    yield from pages(tables)
    if more := len(grammar.tableaux) - len(tables):
        yield f"{more:,} of {len(grammar.tableaux):,} tableaux left out; otk.draw shows any."


def _result(result: Result) -> Iterator[Part]:
    verdict = {
        True: "Every word is learned",
        False: f"Words still wrong: {len(result.wrong_words):,} of {len(result.language.words):,}",
        None: "Learned from data with free variation",
    }[result.success]
    yield f"{verdict} (errors: {result.errors:,}; seed: {result.settings.seed})."
    yield _values(result.grammar)
    if result.success is False:
        mistakes = [astuple(mistake) for mistake in result.mistakes]
        yield _listing(["input", "expected", "produced", "parse"], mistakes)


def _values(grammar: Grammar) -> Table:
    return _listing(["constraint", "value"], list(grammar.values.items()))


def _data(data: Data) -> Table:
    rows = [(datum.input, datum.output, datum.weight) for datum in data.rows]
    table = _listing(["input", "output", "frequency"], rows)
    overt = all(datum.input is None for datum in data.rows)
    return replace(table, columns=table.columns[overt:])


def _summary(thing: object) -> str:
    return symbols(repr(thing).removeprefix("<").removesuffix(">"))


def _listing(header: Sequence[str], rows: Sequence[Sequence[Any]], total: int = 0) -> Table:
    """Lay out the first rows of a plain table that has `total` in all."""
    shown, total = rows[:MOST_ROWS], total or len(rows)
    columns = [_column(title, [row[c] for row in shown]) for c, title in enumerate(header)]
    return Table(
        columns, [f"{total - len(shown):,} of {total:,} rows left out."] * (total > len(shown))
    )


def _column(title: str, values: Sequence[Any]) -> Column:
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        return Column(title, [*map(Cell, figures(values, decimals=3))], "right")
    return Column(title, [Cell(_text(value)) for value in values], "left")


def _text(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return figures([value], decimals=3)[0]
    return "" if value is None else str(value)
