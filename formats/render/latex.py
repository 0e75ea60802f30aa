"""Tableaux as a LaTeX document for any engine. Each tableau can be pasted into a paper alone.

The paper may load tipa, with any options, or fontspec, whose font then sets the IPA. For a letter
with no LaTeX command, xelatex and lualatex try the paper's font and then DejaVu Sans.
"""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from otk.formats.render import tipa
from otk.formats.render.table import (
    LONGEST_FORM,
    LONGEST_TITLE,
    Block,
    Cell,
    CellColumn,
    Illustration,
    Piece,
    Rule,
    ems,
    pages,
)
from otk.notation import Span, spans, typeset

TIKZ = "\\usepackage{tikz}\n"
_ROWS_ON_A_PAGE = 30
_RULES = {Rule.NONE: "@{~}", Rule.DASHED: ":", Rule.SOLID: "|", Rule.DOUBLE: "||"}
_PACKAGES = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{lmodern}

% To use these tables in a paper, copy the rest of this preamble into its own.
\usepackage{graphicx,pifont,xcolor,colortbl}
\usepackage{arydshln} % after every other package for tables
\makeatletter
\newcommand\otkipa[2]{#2} % a letter in Unicode, and in tipa's commands
\AddToHook{begindocument/before}{% the paper may load tipa itself, with any options
  \@ifpackageloaded{tipa}{}{\usepackage[safe]{tipa}}
  \@ifundefined{tone}{\usepackage{tone}}{}
  \DeclareFontFamilySubstitution{T3}{lmr}{cmr}
  \@ifpackageloaded{fontspec}{\let\otkipa\otk@ownfont}{}}
\newcommand\otk@ownfont[2]{{\@tempswatrue % if the paper's font has every character
  \@tfor\otk@c:=#1\do{\iffontchar\font\expandafter`\otk@c\else\@tempswafalse\fi}%
  \if@tempswa#1\else#2\fi}}
\makeatother
"""
# pdflatex prints a code in place of a character that it lacks; the other engines try a font.
_FALLBACK = r"""\usepackage{iftex}
\newcommand\otkchar[2]{[U+#1]}
\iftutex
  \usepackage{fontspec}
  \IfFontExistsTF{DejaVuSans.ttf}{\newfontface\otkfont{DejaVuSans.ttf}}{\let\otkfont\relax}
  \renewcommand\otkchar[2]{{\iffontchar\font"#1 \else\otkfont\fi
    \iffontchar\font"#1 #2\else[U+#1]\fi}}
\fi
"""


def encode(pieces: Sequence[Piece]) -> bytes:
    body = "\n\n".join(block for panel in pages(pieces) for block in _blocks(panel))
    return document(body, TIKZ * any(isinstance(piece, Illustration) for piece in pieces))


def document(body: str, packages: str = "") -> bytes:
    """Return a whole document, whose preamble has these lines too."""
    if unknown := tipa.unknown(body):
        logging.getLogger("otk").info(
            f"LaTeX has no command for {' '.join(unknown[:10])}. They are printed as codes, "
            "unless you compile with xelatex or lualatex and a font that has them."
        )
    preamble = _PACKAGES + packages + _FALLBACK * bool(unknown)
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n".encode()


def _blocks(panel: Piece) -> Iterator[str]:
    """Yield a panel in pieces no longer than a page, since a tabular cannot break."""
    if isinstance(panel, str):
        yield from (rf"\noindent {escaped(spans(line))}" for line in panel.splitlines())
        return
    if isinstance(panel, Illustration):
        yield panel.tikz
        return
    rows = panel.rows
    head, body = rows[: panel.weighted], rows[panel.weighted :]
    lines = math.ceil(max(column.ems for column in panel.columns) / panel.longest)
    step = max(1, _ROWS_ON_A_PAGE // max(1, lines))
    for start in range(0, len(body) or 1, step):
        notes = panel.notes if start + step >= len(body) else ()
        part = replace(panel, notes=notes, title="" if start else panel.title)
        yield "\n".join(_block(part, head, body[start : start + step]))


def _block(
    block: Block, head: Sequence[Sequence[Cell]], body: Sequence[Sequence[Cell]]
) -> Iterator[str]:
    edge, end = ("", r" \\") if block.plain else ("|", r" \\ \hline")
    columns = "".join(
        _column(c, block.longest) + _RULES[c.rule] * bool(edge) for c in block.columns
    )
    yield r"\begin{flushleft}\small\frenchspacing"
    yield r"\setlength\tabcolsep{.4em}\renewcommand\arraystretch{1.3}"
    yield r"\setlength\dashlinedash{2pt}\setlength\dashlinegap{2pt}\setlength\arrayrulewidth{.5pt}"
    if block.title:
        yield rf"{{{escaped(block.caption)}}}\\*[.5ex]"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{edge}{columns}}} \hline"
    yield _row(_title(block, column) for column in block.columns) + end
    for row in head:
        yield _row(map(_cell, row)) + end
    yield r"\hline"
    for row in body:
        yield _row(map(_cell, row)) + end
    yield r"\hline" * block.plain + r"\end{tabular}}"
    for place, note in enumerate(block.notes):
        yield (r"\\*[.5ex]" if place == 0 else r"\\*") + f"{{{escaped(spans(note))}}}"
    yield r"\end{flushleft}"


def _column(column: CellColumn, longest: float) -> str:
    wraps = column.align == "left" and max(ems(column.title), column.ems) > longest
    ragged = rf">{{\raggedright\let\\\tabularnewline}}p{{{longest:g}em}}"
    return ragged if wraps else column.align[0]


def _row(cells: Iterable[str]) -> str:
    row = " & ".join(cells)
    return "{}" * row.startswith(("*", "[")) + row  # or the last row's \\ would take it


def _title(table: Block, column: CellColumn) -> str:
    latex = escaped(column.heading)
    if table.turns(column) and ems(column.title) > LONGEST_TITLE:
        latex = rf"\parbox[b]{{{LONGEST_TITLE:g}em}}{{\raggedright {latex}}}"
    elif ems(column.title) > LONGEST_FORM and column.align == "center":
        latex = rf"\parbox[b]{{{LONGEST_FORM:g}em}}{{\centering {latex}}}"
    return rf"\rotatebox{{90}}{{{latex}\,}}" if table.turns(column) else latex


@lru_cache(maxsize=4096)
def _cell(cell: Cell) -> str:
    latex = escaped(spans(cell.text))
    return r"\cellcolor{black!15}" * cell.shaded + (rf"\textbf{{{latex}}}" if cell.bold else latex)


def escaped(text: Sequence[Span]) -> str:
    parts = []
    unbroken = 0
    for span in typeset(text):
        latex = ""
        for command in tipa.commands(span.text, unicode=True):
            unbroken = 0 if command == " " else unbroken + 1
            latex += command + r"\allowbreak{}" * (unbroken >= 20 and unbroken % 5 == 0)
        latex = rf"\textsc{{{latex}}}" if span.capitals else latex
        latex = rf"\textsubscript{{{latex}}}" if span.lowered else latex
        parts.append(rf"\scalebox{{.8}}{{{latex}}}" if span.small else latex)
    return "".join(parts)
