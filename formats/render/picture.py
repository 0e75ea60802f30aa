"""Tableaux as pictures for slides. Lengths are in ems, and y runs down the page."""

import io
import logging
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import TextToPath

from otk.formats.render.table import (
    FONTS,
    LONGEST_FORM,
    LONGEST_TITLE,
    PAGE,
    Block,
    CellColumn,
    Rule,
    check_size,
)
from otk.formats.render.text import wrap, wrap_form
from otk.notation import Span, heading, spans, symbols, typeset

MOST_CELLS = 10_000
_POINTS = 14
_ROW, _LINE, _PADDING, _GAP, _DOUBLE = 1.7, 1.25, 0.5, 1.2, 0.16
_MEASURE = TextToPath()

Line = Sequence[Span]
Look = Callable[[str], Line]


def encode(blocks: Sequence[Block], kind: str) -> bytes:
    """Return a PDF with a page for each tableau, or one SVG or PNG with them all."""
    check_size(blocks, MOST_CELLS, "a picture")
    file = io.BytesIO()
    # Letters become outlines in an SVG, so that it looks the same on a machine without the font.
    style = {"text.usetex": False, "pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "0"}
    with rc_context(style), warnings.catch_warnings(record=True) as complaints:  # type: ignore[arg-type]
        panels = [p for b in blocks for p in b.panels(lambda part: sum(_widths(part)) <= PAGE)]
        if kind == "pdf":
            with PdfPages(file) as document:
                for panel in panels:
                    document.savefig(_Sheet([panel]).figure)
        else:
            figure = _Sheet(panels).figure
            dpi = min(200, 20_000 / max(figure.get_size_inches()))
            figure.savefig(file, format=kind, dpi=dpi, metadata={"Date": None})
    if any("missing from" in str(complaint.message) for complaint in complaints):
        logging.getLogger("otk").info("The picture's font lacks some letters; try .docx or .html.")
    return file.getvalue()


class _Sheet:
    """A figure just large enough for these panels, one below the other."""

    def __init__(self, panels: Sequence[Block]) -> None:
        self.figure = Figure()
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.right = self.y = 0.0
        for panel in panels:
            self._paragraph(panel.title, panel, heading)
            self._grid(panel)
            for note in panel.notes:
                self._paragraph(note, panel, spans)
            self.y += _GAP
        width, height = self.right + 0.4, self.y - _GAP + 0.4
        self.axes.set(xlim=(-0.2, width - 0.2), ylim=(height - 0.2, -0.2))
        self.figure.set_size_inches(width * _POINTS / 72, height * _POINTS / 72)

    def _paragraph(self, text: str, panel: Block, look: Look) -> None:
        for line in wrap(text, max(45, int(2.1 * sum(_widths(panel))))) if text else ():
            small = [span._replace(small=True) for span in look(line)]
            self._write(small, 0, self.y + 1.0)
            self.right, self.y = max(self.right, _width(small)), self.y + 1.4

    def _grid(self, panel: Block) -> None:
        columns, rows = panel.columns, panel.rows
        xs = list(accumulate(_widths(panel), initial=0.0))
        titles = [_title(panel, column) for column in columns]
        header = max(
            max(map(_width, title)) + 2 * _PADDING if panel.turns(column) else _height(title)
            for column, title in zip(columns, titles, strict=True)
        )
        heights = [max(_height(_lines(cell.text)) for cell in row) for row in rows]
        ys = list(accumulate([max(_ROW, header), *heights], initial=self.y))
        for c, (column, (left, right)) in enumerate(zip(columns, pairwise(xs), strict=True)):
            if panel.turns(column):
                first = (left + right - _LINE * (len(titles[c]) - 1)) / 2 + 0.3
                for n, line in enumerate(titles[c]):
                    self._write(line, first + n * _LINE, ys[1] - _PADDING, turned=True)
            else:
                self._place(titles[c], False, column.align, left, right, ys[1])
            for row, (top, bottom) in zip(rows, pairwise(ys[1:]), strict=True):
                if row[c].shaded:
                    shade = Rectangle((left, top), right - left, bottom - top, color="0.85", lw=0)
                    self.axes.add_patch(shade)
                self._place(_lines(row[c].text), row[c].bold, column.align, left, right, bottom)
        edges = [(column.rule, x) for column, x in zip(columns, xs[1:], strict=True)]
        solid = [0.0, *(x for rule, x in edges if rule in (Rule.SOLID, Rule.DOUBLE))]
        solid += [x - _DOUBLE for rule, x in edges if rule == Rule.DOUBLE]
        dashed = [x for rule, x in edges if rule == Rule.DASHED]
        self.axes.vlines(solid, ys[0], ys[-1], "black", linewidth=0.8)
        self.axes.vlines(dashed, ys[0], ys[-1], "black", "dashed", linewidth=0.8)
        self.axes.hlines([*ys, ys[1 + panel.weighted] - _DOUBLE], 0, xs[-1], "black", linewidth=0.8)
        self.right, self.y = max(self.right, xs[-1]), ys[-1]

    def _place(
        self, text: list[Line], bold: bool, align: str, left: float, right: float, bottom: float
    ) -> None:
        for n, line in enumerate(reversed(text)):
            spare = right - left - _width(line, bold)
            indent = {"left": _PADDING, "center": spare / 2, "right": spare - _PADDING}[align]
            self._write(line, left + indent, bottom - 0.55 - n * _LINE, bold)

    def _write(
        self, text: Line, x: float, y: float, bold: bool = False, turned: bool = False
    ) -> None:
        for letters, size, drop in _runs(text):
            font = _font(size * _POINTS, bold)
            place = {"rotation": 90 * turned, "rotation_mode": "anchor"}
            at = (x + drop, y) if turned else (x, y + drop)
            self.axes.text(*at, letters, place, fontproperties=font, parse_math=False)
            step = size * _advance(letters, bold)
            x, y = (x, y - step) if turned else (x + step, y)


def _widths(block: Block) -> list[float]:
    widths = []
    for column in block.columns:
        title = _title(block, column)
        head = 1 + _LINE * (len(title) - 1) if block.turns(column) else max(map(_width, title))
        cells = (_width(line, cell.bold) for cell in column.distinct for line in _lines(cell.text))
        widths.append(2 * _PADDING + max([head, *cells]))
    return widths


def _title(block: Block, column: CellColumn) -> list[Line]:
    look = heading if column.align == "center" else spans
    return _lines(column.title, look, LONGEST_TITLE if block.turns(column) else LONGEST_FORM)


@lru_cache(maxsize=4096)
def _lines(text: str, look: Look = spans, room: float = LONGEST_FORM) -> list[Line]:
    """Break text that is wider than the `room` into lines."""
    if (width := _width(look(text))) <= room:
        return [look(text)]
    plain = symbols(text)
    return list(map(look, wrap_form(plain, int(len(plain) * room / width))))


def _height(text: list[Line]) -> float:
    return _ROW + _LINE * (len(text) - 1)


def _runs(text: Line) -> list[tuple[str, float, float]]:
    """Return stretches of one size, with their drop. Small capitals are capitals, made small."""
    runs = []
    for span in typeset(text):
        size, drop = (0.65, 0.2) if span.lowered else (0.8 if span.small else 1.0, 0.0)
        for lower, group in groupby(span.text, lambda c: span.capitals and c.islower()):  # noqa: B023
            letters = "".join(group)
            runs.append((letters.upper(), 0.78 * size, drop) if lower else (letters, size, drop))
    return runs


def _width(text: Line, bold: bool = False) -> float:
    return sum(size * _advance(letters, bold) for letters, size, _ in _runs(text))


@lru_cache(maxsize=4096)
def _advance(letters: str, bold: bool) -> float:
    """Measure between two bars, so that the space around the ink counts too."""
    with_them, alone = (
        _MEASURE.get_text_width_height_descent(f"|{each}|", _font(100, bold), False)[0]
        for each in (letters, "")
    )
    return float(with_them - alone) / 100


def _font(points: float, bold: bool) -> FontProperties:
    return FontProperties(FONTS, weight="bold" if bold else "normal", size=points)
