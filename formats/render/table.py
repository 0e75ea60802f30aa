"""The one layout that every renderer draws, and how it is cut to fit a page."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from otk.notation import spans

STUB = 2  # the columns that every panel repeats: a candidate's label, and its form

# Lengths on paper, in ems.
PAGE = 60.0  # a line of 7.5-point type: a tableau is shrunk so far, and then cut
PADDING = 0.9
LINE = 1.2
LONGEST_FORM = 26.0
LONGEST_TITLE = 18.0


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
class Column:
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
        return max(ems(cell.text) * (1.1 if cell.bold else 1) for cell in self.distinct)


@dataclass(frozen=True)
class Table:
    """A tableau ready to draw. Its `notes` are plain Unicode.

    If it is `weighted`, the first cell of each column is the constraint's weight. If it is
    `turned`, the constraints' names do not lie flat, so that their columns can be narrow.
    """

    columns: Sequence[Column]
    notes: Sequence[str] = ()
    weighted: bool = False
    turned: bool = False

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    def turns(self, column: Column) -> bool:
        return self.turned and column.align == "center"

    def panels(self, fits: Callable[["Table"], bool]) -> list["Table"]:
        """Return the table whole if it `fits`, or else turned and, if need be, in even parts."""
        if fits(self):
            return [self]
        count = len(self.columns) - STUB
        greedy = self._cut(fits, count)
        even = self._cut(fits, math.ceil(count / len(greedy)))
        *first, last = even if len(even) == len(greedy) else greedy
        return [*first, replace(last, notes=self.notes)]

    def _cut(self, fits: Callable[["Table"], bool], most: int) -> list["Table"]:
        def panel(columns: list[Column]) -> Table:
            return replace(self, columns=[*self.columns[:STUB], *columns], notes=(), turned=True)

        parts: list[list[Column]] = []
        for column in self.columns[STUB:]:
            if parts and len(parts[-1]) < most and fits(panel([*parts[-1], column])):
                parts[-1].append(column)
            else:
                parts.append([column])
        return [panel(part) for part in parts]


def pages(tables: Iterable[Table]) -> list[Table]:
    """Return the tables in panels that fit on paper."""
    return [p for table in tables for p in table.panels(lambda panel: sum(widths(panel)) <= PAGE)]


def widths(table: Table) -> list[float]:
    """Estimate the width of each column in ems. Text beyond the longest allowed will wrap."""
    result = []
    for column in table.columns:
        title = ems(column.title)
        if table.turns(column):
            title = LINE * math.ceil(title / LONGEST_TITLE)
        result.append(min(max(title, column.ems), LONGEST_FORM) + PADDING)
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
    if character in "☞✓→∞−+<=>~#%@&mwMW" or east_asian_width(character) == "W":
        return 1
    return 0.78 if character.isupper() else 0.64
