"""Tableaux and lists as HTML. Text only ever enters as an element's text, so it stays text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement, tostring
from lxml.html.builder import E

from otk.formats.render.table import (
    FULL_SIZE,
    LONGEST_FORM,
    LONGEST_TITLE,
    CellColumn,
    Illustration,
    Piece,
    pages,
)
from otk.notation import Span, spans, typeset

# The colours follow the page's, so a dark notebook works too.
_STYLE = f"""
div.otk {{ font-family: "Charis SIL", "Doulos SIL", "Times New Roman", serif; overflow-x: auto }}
div.otk table {{ border-collapse: collapse; margin: .2em 0; font-size: 1em;
  table-layout: auto; border: 1px solid }}
div.otk figure {{ margin: 1em 0; text-align: left }}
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
div.otk .caps {{ font-variant-caps: small-caps }}
div.otk table.plain {{ border: none; border-top: 1.5px solid; border-bottom: 1.5px solid }}
div.otk table.plain thead {{ border-bottom: 1px solid }}
div.otk table.plain th, div.otk table.plain td {{ border: none }}
div.otk table.plain td {{ vertical-align: top; max-width: {FULL_SIZE}em }}
div.otk p {{ margin: .3em 0; white-space: pre-wrap }}
div.otk figure p {{ margin: .1em 0; font-size: .9em }}
"""


def encode(pieces: Iterable[Piece]) -> bytes:
    head = E.head(E.meta(charset="utf-8"), E.title("otk"))
    page = E.html(head, E.body(_division(pages(pieces))))
    return bytes(tostring(page, doctype="<!DOCTYPE html>", encoding="utf-8"))


def fragment(pieces: Iterable[Piece]) -> str:
    """Return tables and paragraphs as a piece of a page, with their style."""
    return str(tostring(_division(pieces), encoding="unicode"))


def _elements(block: Piece) -> list[HtmlElement]:
    """Return a paragraph, or one table as it stands with its title and notes."""
    if isinstance(block, str):
        return [E.p(*_text(spans(line))) for line in block.splitlines()]
    if isinstance(block, Illustration):
        source = f"data:image/png;base64,{b64encode(block.png).decode()}"
        style = f"width: {block.inches:.2f}in; max-width: 100%"
        return [E.figure(E.img(src=source, alt="A diagram", style=style))]
    titles = [_cell("th", c.heading, c, turned=block.turns(c)) for c in block.columns]
    rows = [
        E.tr(
            *(
                _cell("td", spans(cell.text), column, shaded=cell.shaded, bold=cell.bold)
                for cell, column in zip(row, block.columns, strict=True)
            )
        )
        for row in block.rows
    ]
    head, body = E.thead(E.tr(*titles), *rows[: block.weighted]), E.tbody(*rows[block.weighted :])
    table = E.table(head, body, {"class": "plain" if block.plain else "tableau"})
    above = [E.p(*_text(block.caption))] if block.title else []
    return [E.figure(*above, table, *_elements("\n".join(block.notes)))]


def _division(pieces: Iterable[Piece]) -> HtmlElement:
    body = [element for piece in pieces for element in _elements(piece)]
    # Jupyter would otherwise typeset whatever lies between two dollar signs.
    return E.div(E.style(_STYLE), *body, {"class": "otk tex2jax_ignore mathjax_ignore"})


def _cell(tag: str, text: Sequence[Span], column: CellColumn, **flags: bool) -> HtmlElement:
    classes = [column.align, column.rule, *(name for name, on in flags.items() if on)]
    content = [E.span(*_text(text))] if flags.get("turned") else _text(text)
    return E(tag, *content, {"class": " ".join(classes)})


def _text(text: Sequence[Span]) -> list[str | HtmlElement]:
    return list(map(_span, typeset(text)))


def _span(span: Span) -> str | HtmlElement:
    if span.lowered:
        return E.sub(span.text)
    if span.small:
        return E.small(span.text)
    return E.span(span.text, {"class": "caps"}) if span.capitals else span.text
