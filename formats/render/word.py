"""Tableaux as editable Word tables.

Cells are built as XML, which is many times faster than python-docx's own way to each cell.
"""

import io
import math
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import nsmap, qn
from docx.shared import Inches, Pt
from lxml import etree

from otk.formats.render.table import (
    FULL_SIZE,
    LONGEST_TITLE,
    PADDING,
    Block,
    Cell,
    Illustration,
    Piece,
    Rule,
    check_size,
    ems,
    pages,
    widths,
)
from otk.notation import Span, spans, typeset

MOST_CELLS = 150_000  # some 400 pages, and a gigabyte while they are built
_POINTS = 10
_ROWS_ON_A_PAGE = 30  # a shorter table is kept in one piece
_LINE_POINTS = _POINTS * FULL_SIZE  # fits between the margins of A4 and of US Letter
_BORDERS = {Rule.NONE: "nil", Rule.DASHED: "dashed", Rule.SOLID: "single", Rule.DOUBLE: "double"}


def encode(pieces: Sequence[Piece]) -> bytes:
    check_size(pieces, MOST_CELLS, "a Word file")
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    # A style of its own keeps the look when a tableau is pasted into a paper.
    style: Any = document.styles.add_style("Tableau", WD_STYLE_TYPE.PARAGRAPH)
    style.font.name, style.font.size = "Times New Roman", Pt(_POINTS)
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1)
    style.paragraph_format.line_spacing = 1
    end = document.element.body[-1]
    for panel in pages(pieces):
        if isinstance(panel, str):
            elements = _paragraphs(panel)
        elif isinstance(panel, Illustration):
            document.add_picture(io.BytesIO(panel.png), Inches(min(panel.inches, 6.5)))
            elements = []
        else:
            title = [_paragraph(panel.caption)] if panel.title else []
            elements = [*title, _table(panel), *_paragraphs("\n".join(panel.notes))]
        for element in [*elements, _paragraph([], keep=False)]:
            end.addprevious(element)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _w(tag: str, *children: etree._Element, **attributes: object) -> etree._Element:
    named = {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    element = etree.Element(qn(f"w:{tag}"), named, {"w": nsmap["w"]})
    element.extend(children)
    return element


def _table(table: Block) -> etree._Element:
    points = min(_POINTS, math.floor(2 * _LINE_POINTS / sum(widths(table))) / 2)
    em = 20 * points  # Word measures in twentieths of a point
    sizes = [round(width * em) for width in widths(table)]
    margins = [_w(side, w=round(PADDING * em * 0.4), type="dxa") for side in ("left", "right")]
    sides = ("top", "bottom") if table.plain else ("top", "left", "bottom", "insideH")
    element = _w(
        "tbl",
        _w(
            "tblPr",
            _w("tblW", w=sum(sizes), type="dxa"),
            _w("tblBorders", *map(_border, sides)),
            _w("tblLayout", type="fixed"),
            _w("tblCellMar", *margins),
        ),
        _w("tblGrid", *(_w("gridCol", w=size) for size in sizes)),
    )
    rows = [[Cell()] * len(sizes), *table.rows]
    for place, row in enumerate(rows):
        properties = _w("trPr", _w("cantSplit"))
        if place == 0 and table.turned:
            longest = max((ems(c.title) for c in table.columns if table.turns(c)), default=0)
            properties.append(_w("trHeight", val=round((min(longest, LONGEST_TITLE) + 1) * em)))
        if place <= table.weighted:
            properties.append(_w("tblHeader"))
        cells = [
            deepcopy(
                _cell(
                    spans(cell.text) if place else c.heading,
                    cell._replace(text=""),
                    "turned" if place == 0 and table.turns(c) else c.align,
                    "bottom" if place == 0 else "top" if table.plain else "center",
                    c.rule,
                    size,
                    points,
                    keep=len(rows) <= _ROWS_ON_A_PAGE,
                )
            )
            for cell, c, size in zip(row, table.columns, sizes, strict=True)
        ]
        element.append(_w("tr", properties, *cells))
    for borders in element.findall(qn("w:tr"))[table.weighted].iter(qn("w:tcBorders")):
        borders.insert(0, _border("bottom", Rule.SOLID if table.plain else Rule.DOUBLE))
    return element


@lru_cache(maxsize=1024)
def _cell(
    text: Sequence[Span],
    cell: Cell,
    align: str,
    level: str,
    rule: Rule,
    size: int,
    points: float,
    keep: bool,
) -> etree._Element:
    turned = align == "turned"
    borders = _w("tcBorders", _border("right", rule))
    properties = _w("tcPr", _w("tcW", w=size, type="dxa"), borders)
    if cell.shaded:
        properties.append(_w("shd", val="clear", color="auto", fill="D9D9D9"))
    if turned:
        properties.append(_w("textDirection", val="btLr"))
    properties.append(_w("vAlign", val="center" if turned else level))
    align = "left" if turned else align
    return _w("tc", properties, _paragraph(text, align, cell.bold, points, keep))


def _border(side: str, rule: Rule = Rule.SOLID) -> etree._Element:
    return _w(side, val=_BORDERS[rule], sz=4, color="auto")


def _paragraphs(text: str) -> list[etree._Element]:
    return [_paragraph(spans(line)) for line in text.splitlines()]


def _paragraph(
    text: Sequence[Span],
    align: str = "left",
    bold: bool = False,
    points: float = _POINTS,
    keep: bool = True,
) -> etree._Element:
    """`keep` holds it on one page with what follows."""
    properties = _w("pStyle", val="Tableau"), _w("keepNext", val=int(keep)), _w("jc", val=align)
    element = _w("p", _w("pPr", *properties))
    for span in typeset(text):
        look = [_w("b")] if bold else []
        look += [_w("smallCaps")] if span.capitals else []
        look.append(_w("sz", val=round(2 * points * (0.8 if span.small else 1))))
        look += [_w("vertAlign", val="subscript")] if span.lowered else []
        letters = _w("t")
        letters.text = span.text
        letters.set(qn("xml:space"), "preserve")
        element.append(_w("r", _w("rPr", *look), letters))
    return element
