"""From a contest to a table: which rows and columns there are, and what each cell says."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase

from otk.formats.render.contest import Contest, lw_distance
from otk.formats.render.table import Cell, Column, Rule, Table
from otk.model.evaluation import weights
from otk.model.framework import Framework
from otk.notation import symbols

FEW_CONSTRAINTS = 16  # beyond this, those that decide nothing are left out
MOST_STARS = 5  # beyond this, marks are written as numbers
HAND, TICK = "☞", "✓"


def figures(values: Iterable[float], decimals: int = 2) -> list[str]:
    """Write numbers alike, to at most `decimals` unless more are needed to tell them apart."""
    exact = [round(float(value), 6) for value in values]
    distinct = {0.0, *filter(math.isfinite, exact)}
    for places in range(7):
        rounded = {round(value, places) for value in distinct}
        if rounded == distinct or (places >= decimals and len(rounded) == len(distinct)):
            break
    style = f"z.{places}f" if max(map(abs, distinct)) < 1e15 else "z.4g"
    return ["" if math.isnan(value) else f"{value:{style}}".replace("-", "−") for value in exact]


def count(mark: float) -> str:
    return f"{mark:z.10g}".replace("-", "−").replace("inf", "∞")


def letter(place: int) -> str:
    """Return a, b, ... z, aa, ab and so on."""
    return (letter(place // 26 - 1) if place >= 26 else "") + ascii_lowercase[place % 26]


@dataclass(frozen=True)
class Violations:
    """The usual tableau: the `shown` rows of a contest, with their marks."""

    contest: Contest
    shown: Sequence[int]
    numbers: bool = False
    every_constraint: bool = False

    def table(self) -> Table:
        grammar, tableau = self.contest.grammar, self.contest.tableau
        forms = [Cell(tableau.candidates[r], bold=r in self.contest.observed) for r in self.rows]
        columns = [
            Column("", [Cell(self.label(row)) for row in self.rows], "right", Rule.NONE),
            Column(tableau.input, forms, "left", Rule.DOUBLE),
        ]
        for k, following in zip(self.constraints, [*self.constraints[1:], None], strict=True):
            tied = following is not None and self.stratum[k] == self.stratum[following]
            rule = Rule.DASHED if tied and self.ranked else Rule.SOLID
            cells = [self.cell(row, k) for row in self.rows]
            columns.append(Column(grammar.names[k], cells, rule=rule))
        if totals := dict(self.totals()):
            columns[-1] = replace(columns[-1], rule=Rule.DOUBLE)
            columns += [
                Column(name, [*map(Cell, texts)], "right") for name, texts in totals.items()
            ]
        if not self.ranked:
            values = figures(weights(grammar.rankings, grammar.framework)[self.constraints])
            above = ["", "weight", *values, *[""] * len(totals)]
            columns = [
                replace(column, cells=[Cell(text), *column.cells])
                for column, text in zip(columns, above, strict=True)
            ]
        return Table(columns, list(self.notes()), weighted=not self.ranked)

    @property
    def ranked(self) -> bool:
        return self.contest.grammar.framework == Framework.OT

    @cached_property
    def rows(self) -> Sequence[int]:
        return self.shown

    @cached_property
    def letters(self) -> dict[int, str]:
        return {row: letter(place) for place, row in enumerate(self.shown)}

    @cached_property
    def stratum(self) -> dict[int, int]:
        """Each constraint's stratum, from the highest constraint down."""
        return {int(k): s for s, stratum in enumerate(self.contest.strata) for k in stratum}

    @cached_property
    def constraints(self) -> list[int]:
        every = list(self.stratum)
        if self.every_constraint or len(every) <= FEW_CONSTRAINTS:
            return every
        marks = self.contest.tableau.marks[self.rows]
        return [k for k in every if self.stratum[k] <= self.depth and marks[:, k].any()] or every[
            :1
        ]

    @cached_property
    def depth(self) -> float:
        """The lowest stratum that the reader needs. After an error, the remedy may lie anywhere."""
        return max(self.decided.values()) if self.contest.loser is None else math.inf

    @cached_property
    def starred(self) -> bool:
        marks = set(self.contest.tableau.marks[self.rows].flat)
        return self.ranked and not self.numbers and marks <= set(range(MOST_STARS + 1))

    @cached_property
    def fatal(self) -> dict[int, int]:
        """For each row that loses in a ranking, the constraint that rules it out."""
        contest, marks = self.contest, self.contest.tableau.marks
        return {
            row: next(
                int(k) for k in contest.strata[s] if marks[row, k] > marks[contest.winners[0], k]
            )
            for row in self.rows
            if self.ranked and (s := contest.fatal_stratum(row)) < len(contest.strata)
        }

    @cached_property
    def decided(self) -> dict[int, float]:
        """For each row, the last stratum that matters: a sole winner's is its last rival's."""
        last: dict[int, float] = {row: self.stratum[k] for row, k in self.fatal.items()}
        sole = len(self.contest.winners) == 1
        winner = max(last.values(), default=math.inf) if sole else math.inf
        return {row: last.get(row, winner) for row in self.rows}

    def signs(self, row: int) -> str:
        return HAND * (row in self.contest.winners) + TICK * (row in self.contest.observed)

    def label(self, row: int) -> str:
        return f"{self.signs(row)} {self.letters[row]}.".lstrip()

    def cell(self, row: int, k: int) -> Cell:
        marks = self.contest.tableau.marks
        fatal = self.fatal.get(row) == k
        if self.starred:
            text = "*" * int(marks[row, k])
            if fatal:
                excess = int(marks[self.contest.winners[0], k]) + 1
                text = f"{text[:excess]}!{text[excess:]}"
        else:
            text = (
                count(marks[row, k]) if marks[row, k] or self.numbers or fatal else ""
            ) + "!" * fatal
        return Cell(text, shaded=self.stratum[k] > self.decided[row])

    def totals(self) -> Iterator[tuple[str, list[str]]]:
        """Yield the columns that follow the constraints."""
        contest, maxent = self.contest, self.contest.grammar.framework.is_maxent
        if not self.ranked:
            yield "H", figures(contest.harmonies[self.rows])
        if maxent:
            yield "p", [f"{p:.3f}" for p in contest.probabilities[self.rows]]
        if len(contest.words) > 1 or (maxent and contest.words):
            shares = dict.fromkeys(contest.observed, 0.0)
            for word, parses in zip(contest.words, contest.parses, strict=True):
                shares[parses[0]] += word.weight / sum(word.weight for word in contest.words)
            yield "Obs.", [f"{shares[row]:.3f}" if shares.get(row) else "" for row in self.rows]
        if self.ranked and contest.loser is not None:
            yield "LW", [self.distance(row, contest.loser) for row in self.rows]

    def distance(self, row: int, loser: int) -> str:
        if row not in self.contest.observed:
            return ""
        marks = self.contest.tableau.marks
        return count(lw_distance(marks[loser] - marks[row], self.contest.grammar.rankings))

    def notes(self) -> Iterator[str]:
        contest = self.contest
        if contest.words:
            yield self._observed_note()
        if contest.loser is not None:
            loser = self.letters[contest.loser]
            distances = f" LW: how far the highest W is below the highest L, against {loser}."
            yield f"The winner {loser} is not observed.{distances * self.ranked}"
        if self._ties_conflict():
            yield "Constraints divided by dashes disagree here, and their marks are added up."
        if missing := set(range(len(contest.places))) - set(self.rows):
            kinds = {"optimal": set(contest.winners), "observed": contest.observed}
            among = [f"{n:,} {kind}" for kind, rows in kinds.items() if (n := len(rows & missing))]
            detail = f" ({', '.join(among)})" if among else ""
            yield f"{len(missing):,} of {len(contest.places):,} candidates left out{detail}."
        if idle := len(self.stratum) - len(self.constraints):
            yield f"{idle} of {len(self.stratum)} constraints left out: they decide nothing here."

    def _observed_note(self) -> str:
        contest = self.contest
        if all(len(parses) == 1 for parses in contest.parses):
            return f"{TICK} observed."
        forms = []
        for word, parses in zip(contest.words, contest.parses, strict=True):
            facts = [f"best: {self.letters[parses[0]]}"] if parses[0] in self.letters else []
            if contest.grammar.framework.is_maxent:
                facts.append(f"p = {contest.probabilities[parses].sum():.3f} in all")
            forms.append(symbols(word.output) + (f" ({'; '.join(facts)})" if facts else ""))
        return f"{TICK} parses of the observed {', '.join(forms)}."

    def _ties_conflict(self) -> bool:
        """Whether some order of the unranked constraints would treat a row differently."""
        contest, marks = self.contest, self.contest.tableau.marks
        for row in self.rows if self.ranked else ():
            for stratum in contest.strata[: contest.fatal_stratum(row) + 1]:
                if (marks[row, stratum] < marks[contest.winners[0], stratum]).any():
                    return True
        return False


class Comparisons(Violations):
    """A comparative tableau (Prince 2002): one candidate's marks, and the others against them.

    That candidate is the one that should win. But if the grammar errs and the observed form has
    several parses, it is the error, and each parse is set against it as the winner (Jou 2023).
    """

    depth = math.inf  # every W and L belongs to the ranking argument

    @cached_property
    def against_error(self) -> bool:
        return self.contest.loser is not None and len(self.contest.observed) > 1

    @cached_property
    def rows(self) -> Sequence[int]:
        contest = self.contest
        seen = [row for row in self.shown if row in contest.observed]
        if contest.loser is not None and (self.against_error or not seen):
            return [contest.loser, *seen]
        first = min(seen or self.shown, key=contest.places.__getitem__)
        alike = next((parses for parses in contest.parses if first in parses), [first])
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
        marks = self.contest.tableau.marks
        if row == self.rows[0]:
            return Cell(count(marks[row, k]))
        winner, loser = self.pair(row)
        margin = marks[loser, k] - marks[winner, k]
        size = "" if self.ranked or abs(margin) == 1 else count(abs(margin))
        return Cell(f"{size}{'W' if margin > 0 else 'L'}", bold=True) if margin else Cell("e")
