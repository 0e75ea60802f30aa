"""Tableaux that set each loser against the winner, with W and L."""

import math
from collections.abc import Sequence
from functools import cached_property

from otk.formats.render.layout import Violations, count
from otk.formats.render.table import Cell


class Comparative(Violations):
    """A comparative tableau (Prince 2002): one candidate's marks, and the others against them.

    That candidate is the one that should win. But if the grammar errs and the observed form has
    several parses, it is the error, and each parse is set against it as the winner (Jou 2023).
    """

    depth = math.inf  # every W and L belongs to the ranking argument

    @cached_property
    def against_error(self) -> bool:
        return self.standings.loser is not None and len(self.standings.observed) > 1

    @cached_property
    def rows(self) -> Sequence[int]:
        standings = self.standings
        seen = [row for row in self.shown if row in standings.observed]
        if standings.loser is not None and (self.against_error or not seen):
            return [standings.loser, *seen]
        first = min(seen or self.shown, key=standings.places.__getitem__)
        alike = next((parses for parses in standings.parses if first in parses), [first])
        return [first, *(row for row in self.shown if row not in alike)]

    def pair(self, row: int) -> tuple[int, int]:
        """Return the winner and the loser that a row compares."""
        return (row, self.rows[0]) if self.against_error else (self.rows[0], row)

    def label(self, row: int) -> str:
        if row == self.rows[0]:
            return super().label(row)
        own = super().label(row).rstrip(".")
        return " ~ ".join(own if r == row else self.letters[r] for r in self.pair(row)) + "."

    def cell(self, row: int, k: int) -> Cell:
        if row == self.rows[0]:
            return Cell(self.text(row, k, starred=False, zero=True))
        return Cell(self.preference(row, k) or "e")

    def preference(self, row: int, k: int) -> str:
        marks, (winner, loser) = self.standings.tableau.marks, self.pair(row)
        margin = marks[loser, k] - marks[winner, k]
        size = "" if self.ranked or abs(margin) == 1 else count(abs(margin))
        return f"{size}{'W' if margin > 0 else 'L'}" if margin else ""


class Combination(Comparative):
    """McCarthy's combination format: every candidate's marks, with W and L in the losers' rows."""

    against_error = measured = False

    def label(self, row: int) -> str:
        return Violations.label(self, row)

    def cell(self, row: int, k: int) -> Cell:
        marks = self.text(row, k, self.starred, self.numbers)
        return Cell(
            f"{marks}{'' if marks.endswith('*') else ' '}{self.preference(row, k)[-1:]}".strip()
        )
