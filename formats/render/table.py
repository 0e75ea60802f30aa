"""The one layout that every renderer draws, and how it is cut to fit a page."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from otk.errors import OtkError
from otk.notation import Span, heading, spans

# Lengths on paper, in ems.
PAGE = 60.0  # a line of 7.5-point type: a tableau is shrunk so far, and then cut
FULL_SIZE = 45.0  # a line of 10-point type
PADDING = 0.9
LINE = 1.2
LONGEST_FORM = 26.0
LONGEST_TITLE = 18.0

FONTS = ["DejaVu Serif", "DejaVu Sans"]  # they come with matplotlib, and have the IPA and the hand


class Rule(StrEnum):
    NONE = "none"
    DASHED = "dashed"
    SOLID = "solid"
    DOUBLE = "double"


class Cell(NamedTuple):
    """`text` is in Praat's notation."""

    text: str = ""
    shaded: bool = False
    bold: bool = False


@dataclass(frozen=True)
class CellColumn:
    """`rule` is the line to its right. Constraints are the centred columns."""

    title: str
    cells: Sequence[Cell]
    align: str = "center"
    rule: Rule = Rule.SOLID

    @cached_property
    def distinct(self) -> set[Cell]:
        return set(self.cells)

    @cached_property
    def ems(self) -> float:
        """The width of the widest cell on paper."""
        return max((ems(c.text) * (1.1 if c.bold else 1) for c in self.distinct), default=0)

    @property
    def heading(self) -> tuple[Span, ...]:
        return heading(self.title) if self.align == "center" else spans(self.title)


@dataclass(frozen=True)
class Block:
    """A tableau ready to draw or, if it is `plain`, a table of results, with fewer rules.

    If it is `weighted`, the first cell of each column is the constraint's weight. If it is
    `turned`, the constraints' names do not lie flat, so that their columns can be narrow.
    """

    columns: Sequence[CellColumn]
    notes: Sequence[str] = ()
    weighted: bool = False
    turned: bool = False
    title: str = ""
    plain: bool = False

    @property
    def stub(self) -> int:
        """The columns that every panel repeats: in a tableau, a candidate's label and form."""
        return 1 if self.plain else 2

    @property
    def caption(self) -> tuple[Span, ...]:
        """A tableau's title is a ranking, so it is set like the names of constraints."""
        return spans(self.title) if self.plain else heading(self.title)

    @cached_property
    def longest(self) -> float:
        """The width at which text wraps. A lone column of long text may fill the line."""
        others = sorted(max(c.ems, ems(c.title)) + PADDING for c in self.columns)[:-1]
        room = math.floor(FULL_SIZE - sum(others) - PADDING) if self.plain else 0
        return max(LONGEST_FORM, room)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    def turns(self, column: CellColumn) -> bool:
        return self.turned and column.align == "center"

    def panels(self, fits: Callable[["Block"], bool]) -> list["Block"]:
        """Return the table whole if it `fits`, or else turned and, if need be, in even parts."""
        count = len(self.columns) - self.stub
        if count < 1 or fits(self):
            return [self]
        greedy = self._cut(fits, count)
        even = self._cut(fits, math.ceil(count / len(greedy)))
        *first, last = even if len(even) == len(greedy) else greedy
        head, *rest = [*first, replace(last, notes=self.notes)]
        return [replace(head, title=self.title), *rest]

    def _cut(self, fits: Callable[["Block"], bool], most: int) -> list["Block"]:
        def panel(columns: list[CellColumn]) -> Block:
            columns = [*self.columns[: self.stub], *columns]
            return replace(self, columns=columns, notes=(), turned=True, title="")

        parts: list[list[CellColumn]] = []
        for column in self.columns[self.stub :]:
            if parts and len(parts[-1]) < most and fits(panel([*parts[-1], column])):
                parts[-1].append(column)
            else:
                parts.append([column])
        return [panel(part) for part in parts]


class Illustration(NamedTuple):
    """A diagram within a document, as a picture so many `inches` wide, and as TikZ."""

    png: bytes
    inches: float
    tikz: str


Piece = str | Block | Illustration  # a paragraph, or something to draw


def with_domination(text: str) -> str:
    """Write domination with its own sign, where a terminal has the two that can be typed."""
    return text.replace(" >> ", " ≫ ")


def pages(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Yield the pieces, with each block in panels that fit on paper."""
    for piece in pieces:
        if isinstance(piece, Block):
            yield from piece.panels(lambda panel: sum(widths(panel)) <= PAGE)
        else:
            yield piece


def check_size(pieces: Iterable[Piece], most: int, holder: str) -> None:
    cells = sum(len(c.cells) for p in pieces if isinstance(p, Block) for c in p.columns)
    if cells > most:
        raise OtkError(
            f"these tables have {cells:,} cells, and {holder} may have {most:,}; "
            "choose fewer with --input or --show, or save them as .html."
        )


def widths(table: Block) -> list[float]:
    """Estimate the width of each column in ems. Text beyond the longest allowed will wrap."""
    result = []
    for column in table.columns:
        title = ems(column.title)
        if table.turns(column):
            title = LINE * math.ceil(title / LONGEST_TITLE)
        result.append(min(max(title, column.ems), table.longest) + PADDING)
    return result


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """Estimate the width of `text` in a broad serif font, so that it fits in any."""
    return sum(sum(map(_em, span.text)) * (0.8 if span.small else 1) for span in spans(text))


def _em(character: str) -> float:
    if combining(character):
        return 0
    if character in " !'(),-./:;[]|fijlrtI":
        return 0.38
    if character in "☞✓":  # they come from whichever font has them
        return 1.25
    if character in "→∞−+<=>~#%@&mwMW" or east_asian_width(character) == "W":
        return 1
    return 0.78 if character.isupper() else 0.64
