"""Tableaux and lists as HTML. Text only ever enters as an element's text, so it stays text."""

from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement, tostring
from lxml.html.builder import E

from otk.formats.render.table import LONGEST_FORM, LONGEST_TITLE, Cell, Column, Table, pages
from otk.notation import spans

# The colours follow the page's, so a dark notebook works too.
_STYLE = f"""
div.otk {{ font-family: "Charis SIL", "Doulos SIL", "Times New Roman", serif; overflow-x: auto }}
div.otk table {{ border-collapse: collapse; margin: 1em 0 .3em; font-size: 1em;
  table-layout: auto; border: 1px solid }}
div.otk table tbody tr:nth-child(n) {{ background: none }}
div.otk table th, div.otk table td {{ padding: .15em .45em; font-weight: normal; border: none;
  border-top: 1px solid; white-space: pre }}
div.otk table thead {{ border-bottom: 3px double }}
div.otk table th {{ vertical-align: bottom }}
div.otk table .left {{ text-align: left; white-space: pre-wrap; max-width: {LONGEST_FORM}em;
  overflow-wrap: break-word }}
div.otk table .center {{ text-align: center }}
div.otk table .right {{ text-align: right }}
div.otk table .solid {{ border-right: 1px solid }}
div.otk table .dashed {{ border-right: 1px dashed }}
div.otk table .double {{ border-right: 3px double }}
div.otk table .shaded {{ background: #8884; print-color-adjust: exact }}
div.otk table .bold {{ font-weight: bold }}
div.otk table .turned > span {{ display: inline-block; writing-mode: vertical-rl; rotate: 180deg;
  text-orientation: sideways; text-align: left; white-space: pre-wrap; overflow-wrap: anywhere;
  height: max-content; max-height: {LONGEST_TITLE}em; vertical-align: bottom }}
div.otk p {{ margin: .1em 0; font-size: .9em }}
"""


def encode(tables: Sequence[Table]) -> bytes:
    head = E.head(E.meta(charset="utf-8"), E.title("Tableaux"))
    page = E.html(head, E.body(_division(pages(tables))))
    return bytes(tostring(page, doctype="<!DOCTYPE html>", encoding="utf-8", pretty_print=True))


def fragment(parts: Iterable[str | Table]) -> str:
    """Return tables and paragraphs as a piece of a page, with their style."""
    return str(tostring(_division(parts), encoding="unicode"))


def _elements(table: Table) -> list[HtmlElement]:
    """Return one table as it stands, followed by its notes."""
    titles = [_cell("th", Cell(c.title), c, table.turns(c)) for c in table.columns]
    rows = [
        E.tr(*(_cell("td", cell, column) for cell, column in zip(row, table.columns, strict=True)))
        for row in table.rows
    ]
    head = E.thead(E.tr(*titles), *rows[: table.weighted])
    return [E.table(head, E.tbody(*rows[table.weighted :])), *map(E.p, table.notes)]


def _division(parts: Iterable[str | Table]) -> HtmlElement:
    body = [
        e for part in parts for e in ([E.p(part)] if isinstance(part, str) else _elements(part))
    ]
    # Jupyter would otherwise typeset whatever lies between two dollar signs.
    return E.div(E.style(_STYLE), *body, {"class": "otk tex2jax_ignore mathjax_ignore"})


def _cell(tag: str, cell: Cell, column: Column, turned: bool = False) -> HtmlElement:
    flags = {"shaded": cell.shaded, "bold": cell.bold, "turned": turned}
    classes = [column.align, column.rule, *(name for name, on in flags.items() if on)]
    text = [E.small(span.text) if span.small else span.text for span in spans(cell.text)]
    return E(tag, *([E.span(*text)] if turned else text), {"class": " ".join(classes)})
